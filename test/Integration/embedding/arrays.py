# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %build %sanitize
"""Kernels take a host's strided and dynamic arrays, its tiles and its constants."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from hosts import Host
from numpy.testing import assert_allclose, assert_array_equal

ALL, MARKED = "--logos-kernels-to-cpu", "--logos-kernels-to-cpu=only=offload"
C = "attributes {llvm.emit_c_interface}"
rng = np.random.default_rng(0)


def draw(*shape, dtype="f4"):
    return rng.integers(-4, 5, shape).astype(dtype)


def count_kernels(host):
    return sum(b"define" in line and b".adapter(" in line for line in host.ir.splitlines())


def on_tensors(body, *shapes, inputs="xyz"):
    """A function of strided memrefs, whose last is %init and receives %result."""
    arguments, lines = [], []
    for name, shape in zip([*inputs[: len(shapes) - 1], "init"], shapes, strict=True):
        strides = ", ".join("?" * shape.count("x"))
        memref = f"memref<{shape}, strided<[{strides}], offset: ?>>"
        arguments.append(f"%{name}_: {memref}")
        lines.append(
            f"%{name} = bufferization.to_tensor %{name}_ restrict writable"
            f" : {memref} to tensor<{shape}>"
        )
    store = f"""%buffer = bufferization.to_buffer %result read_only : tensor<{shape}> to {memref}
      linalg.copy ins(%buffer : {memref}) outs(%init_ : {memref})"""
    head = "\n".join(lines)
    return f"func.func @f({', '.join(arguments)}) {C} {{\n{head}\n{body}\n{store}\nreturn\n}}"


def matmul(a, b, c, mark="{offload}"):
    body = f"""%result = linalg.matmul {mark} ins(%x, %y : tensor<{a}>, tensor<{b}>)
      outs(%init : tensor<{c}>) -> tensor<{c}>"""
    return on_tensors(body, a, b, c)


def check_product(host, m, k, n, types=("f4", "f4")):
    """Dense, and then with rows apart, transposed, and backwards."""
    a, b, c = (
        draw(m, k + 3, dtype=types[0]),
        draw(n, k, dtype=types[0]),
        draw(2 * m, n, dtype=types[1]),
    )
    for x, y, z in (a[:, 3:].copy(), b.T.copy(), c[:m].copy()), (a[:, 3:], b.T, c[::-2]):
        right, others = z + x.astype(z.dtype) @ y, c[::2].copy()
        host("f", x, y, z)
        assert_array_equal(z, right)
        assert_array_equal(c[::2], others)


def memrefs():
    view = "memref<?x?xf32, strided<[?, ?], offset: ?>>"
    text = f"""
    func.func @f(%a: {view}, %b: {view}, %c: {view}) {C} {{
      linalg.matmul {{offload}} ins(%a, %b : {view}, {view}) outs(%c : {view})
      return
    }}
    func.func @logos_kernel_0(%a: memref<?x8xf32>, %b: memref<f32>) {C} {{
      %scale = memref.load %b[] : memref<f32>
      linalg.map ins(%a : memref<?x8xf32>) outs(%a : memref<?x8xf32>) {{offload}}
          (%x: f32, %old: f32) {{
        %row = linalg.index 0 : index
        %i = arith.index_cast %row : index to i32
        %f = arith.sitofp %i : i32 to f32
        %y = math.fma %x, %scale, %f : f32
        linalg.yield %y : f32
      }}
      return
    }}"""
    for flag in MARKED, ALL:
        host = Host(text, flag)
        assert count_kernels(host) == 2
        for shape in (1, 1, 1), (7, 33, 20), (0, 3, 3), (3, 0, 3), (515, 530, 3):
            check_product(host, *shape)
        x = draw(2500, 8)
        right = x * 3 + np.arange(2500)[:, None]
        host("logos_kernel_0", x, np.array(3, "f4"))
        assert_array_equal(x, right)


def tensors():
    check_product(Host(matmul("?x70xi8", "70x?xi8", "?x?xi32"), MARKED), 600, 70, 9, ("i1", "i4"))
    check_product(Host(matmul("5x?xf32", "7x9xf32", "?x9xf32"), MARKED), 5, 7, 9)
    # An op that is marked runs even as plain loops.
    check_product(Host(matmul("?x7xf64", "7x9xf64", "?x9xf64"), MARKED), 5, 7, 9, ("f8", "f8"))
    runtime = [f"{sys.argv[1]}/lib/libLogosCPURuntime.a", *sys.argv[2:]]
    host = Host(
        matmul("200x300xf32", "300x400xf32", "200x400xf32"), MARKED + " threads=2", link=runtime
    )
    assert b"logosShareWork" in host.ir
    check_product(host, 200, 300, 400)


def tiles():
    for tiling in (
        "tile_using_for %op tile_sizes [16, 0, 32]",
        "tile_using_for %op tile_sizes [8, 25, 0]",
    ):
        script = f"""
        module attributes {{transform.with_named_sequence}} {{
          transform.named_sequence @__transform_main(%root: !transform.any_op) {{
            %op = transform.structured.match ops{{["linalg.matmul"]}} in %root
              : (!transform.any_op) -> !transform.any_op
            %tile, %loops:2 = transform.structured.{tiling}
              : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
            %call = transform.logos.compile %tile with {{tier = "scalar"}}
              : (!transform.any_op) -> !transform.any_op
            transform.yield
          }}
        }}"""
        Path("script.mlir").write_text(script)
        flags = (
            "--transform-preload-library=transform-library-paths=script.mlir",
            "--transform-interpreter",
        )
        host = Host(matmul("40x70xf32", "70x50xf32", "40x50xf32"), *flags)
        assert count_kernels(host) == 1 and b"avx" not in host.ir
        check_product(host, 40, 70, 50)


def layers():
    """Neighbours fuse, and constant weights are packed once, or quantised."""
    w = draw(64, 24)
    body = f"""
      %w = arith.constant dense<"0x{w.tobytes().hex()}"> : tensor<64x24xf32>
      %zero = arith.constant dense<0.0> : tensor<6x24xf32>
      %p = linalg.matmul ins(%x, %w : tensor<6x64xf32>, tensor<64x24xf32>)
        outs(%zero : tensor<6x24xf32>) -> tensor<6x24xf32>
      %r = arith.maximumf %p, %zero : tensor<6x24xf32>
      %flat = tensor.collapse_shape %r [[0, 1]] : tensor<6x24xf32> into tensor<144xf32>
      %result = linalg.add ins(%flat, %init : tensor<144xf32>, tensor<144xf32>)
        outs(%init : tensor<144xf32>) -> tensor<144xf32>"""
    for knobs, tolerance in ("", 0), ("=weights=i8", 1.5):
        host = Host(on_tensors(body, "6x64xf32", "144xf32"), ALL + knobs)
        x, out = draw(6, 64), np.ones(144, "f4")
        host("f", x, out)
        right = np.maximum(x @ w, 0).ravel() + 1
        assert_allclose(out, right, 0, tolerance)
        assert b"global_ctors" in host.ir and np.array_equal(out, right) == (not knobs)


def loops():
    """What a loop carries stays in its buffer, through reshapes and ops with no destination."""
    body = """
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %first = math.absf %init : tensor<4x6xf32>
      %result = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %first) -> tensor<4x6xf32> {
        %next = arith.addf %sum, %x : tensor<4x6xf32>
        %flat = tensor.collapse_shape %next [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
        %abs = math.absf %flat : tensor<24xf32>
        %back = tensor.expand_shape %abs [[0, 1]] output_shape [4, 6]
          : tensor<24xf32> into tensor<4x6xf32>
        scf.yield %back : tensor<4x6xf32>
      }"""
    x, out = draw(2, 4, 6)
    right = abs(abs(abs(abs(out) + x) + x) + x)
    Host(on_tensors(body, "4x6xf32", "4x6xf32"), ALL)("f", x, out)
    assert_array_equal(out, right)


def assertions():
    body = """%result = linalg.div {offload} ins(%x, %y : tensor<4xi32>, tensor<4xi32>)
      outs(%init : tensor<4xi32>) -> tensor<4xi32>"""
    host = Host(on_tensors(body, "4xi32", "4xi32", "4xi32"), MARKED)
    x = np.arange(1, 5, dtype="i4")
    host("f", 2 * x, x, out := x.copy())
    assert (out == 2).all()
    script = f"""import ctypes, hosts, numpy as np
host = object.__new__(hosts.Host); host.library = ctypes.CDLL({str(host.library._name)!r})
host("f", *np.zeros((3, 4), "i4"))"""
    done = subprocess.run([sys.executable, "-u", "-c", script], capture_output=True, text=True)
    assert done.returncode < 0 and "division by zero" in done.stdout, done


memrefs()
tensors()
tiles()
layers()
loops()
assertions()
