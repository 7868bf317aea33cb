# RUN: %python %s
"""Random host programs, whose buffers have several writers and readers between them, keep their
results through both passes, on the CPU and on the GPU."""

import re

import gpu
import numpy as np
from numpy.testing import assert_array_equal

import logos

rng = np.random.default_rng(0)
constant, w, x = rng.integers(0, 100, (3, 4), np.int32)
TYPES = "!t = tensor<4xi32>\n!m = memref<4xi32>\n"
# The elements that each kernel writes. Those that write a part also read it.
PARTS = {"copy": range(4), "pack": range(4), "low": range(2), "high": range(2, 4), "add": range(4)}


def make_launches(count):
    """Each is a kernel, its target and its source. `add` reads a packing into the result."""
    launches, buffers = [("copy", "y", "x")], []
    for i in range(count):
        source = rng.choice(["c", "w", "x"], p=[0.5, 0.4, 0.1])
        if buffers and rng.random() < 0.3:
            source = rng.choice(buffers[-3:])
        others = [buffer for buffer in buffers[-2:] if buffer != source]
        if buffers and rng.random() < 0.3:
            launches += [("pack", f"p{i}", rng.choice(buffers[-2:])), ("add", "y", f"p{i}")]
        elif others and rng.random() < 0.5:
            launches.append((rng.choice(["low", "high"]), rng.choice(others), source))
        else:
            buffers.append(f"b{i}")
            launches.append(("copy", buffers[-1], source))
    return launches


def evaluate(launches):
    values = {"c": constant, "w": w, "x": x}
    for kernel, target, source in launches:
        if kernel in ("copy", "pack"):
            values[target] = values[source].copy()
        else:
            part = list(PARTS[kernel])
            values[target][part] = values[target][part] * 3 + values[source][part]
    return values["y"]


def write_body(kernel):
    lines = ["%three = arith.constant 3 : i32"]
    for i in PARTS[kernel]:
        lines += [f"%i{i} = arith.constant {i} : index", f"%a{i} = memref.load %from[%i{i}] : !m"]
        if kernel not in ("copy", "pack"):
            lines.append(f"%old{i} = memref.load %to[%i{i}] : !m")
            lines.append(f"%scaled{i} = arith.muli %old{i}, %three : i32")
            lines.append(f"%sum{i} = arith.addi %scaled{i}, %a{i} : i32")
        value = "a" if kernel in ("copy", "pack") else "sum"
        lines.append(f"memref.store %{value}{i}, %to[%i{i}] : !m")
    return "\n".join(lines)


def write_host(launches, launch):
    return "\n".join(
        f"%{target} = memref.alloc() : !m\n" * (kernel in ("copy", "pack") and target != "y")
        + launch(kernel, target, source)
        for kernel, target, source in launches
    )


def run_on_cpu(launches):
    """Returns the result, and the phases before the run that have work."""

    def launch(kernel, target, source):
        if kernel == "copy" and source in "cwx":
            copy = "bufferization.materialize_in_destination"
            return f"{copy} %t{source} in writable %{target} : (!t, !m) -> ()"
        return f"call @logos.{kernel}(%{source}, %{target}) : (!m, !m) -> ()"

    kernels = "\n".join(
        f"func.func private @logos.{kernel}(%from: !m, %to: !m) attributes "
        f"{{no_inline{', logos.packs' * (kernel == 'pack')}}} {{ {write_body(kernel)}\nreturn }}"
        for kernel in PARTS
    )
    views = "\n".join(f"%{v} = bufferization.to_buffer %t{v} read_only : !t to !m" for v in "cwx")
    text = f"""{TYPES}{kernels}
    func.func @f(%tw: !t {{logos.stationary}}, %tx: !t, %y: !m) {{
      %tc = arith.constant dense<{constant.tolist()}> : !t
      {views}
      {write_host(launches, launch)}
      return
    }}"""
    hoisted = gpu.opt(text, "--logos-hoist-packing")
    packed = re.search(r"memref<\d+xi8>", hoisted)[0]
    initializers = re.findall(r"@[\w.]+\(\)(?= attributes {logos.initializer})", hoisted)
    # A program may not use the names of generated code, so the phases become plain calls.
    main = f"""func.func @main(%w: !t, %x: !t, %y: !m) {{
      {"".join(f"call {initializer} : () -> () " for initializer in initializers)}
      %packed = memref.alloc() : {packed}
      call @f_prepare(%w, %packed) : (!t, {packed}) -> ()
      call @f(%packed, %x, %y) : ({packed}, !t, !m) -> ()
      return
    }}"""
    plain = hoisted.replace("{logos.initializer}", "{}").rstrip().removesuffix("}")
    y = np.zeros(4, np.int32)
    program = f"{TYPES}{plain}{main}}}".replace("@logos.", "@k.")
    logos.compile(program, "reference", entry="main")(w, x, y)
    prepare = hoisted.split("@f_prepare")[1].split("return")[0]
    return y, {"load" for _ in initializers} | {"prepare" for _ in re.findall("call", prepare)}


def run_on_gpu(launches):
    """A memref cannot be stationary, so here `w` is a constant too."""

    def launch(kernel, target, source):
        sizes = "blocks in (%1, %1, %1) threads in (%1, %1, %1)"
        return f"gpu.launch_func @k::@{kernel} {sizes} args(%{source} : !m, %{target} : !m)"

    kernels = "\n".join(
        f"gpu.func @{kernel}(%from: !m {{llvm.readonly}}, %to: !m) kernel "
        f"{{ {write_body(kernel)}\ngpu.return }}"
        for kernel in PARTS
    )
    kernel = gpu.build(f"""{TYPES}module attributes {{gpu.container_module}} {{
      gpu.module @k {{ {kernels} }}
      memref.global constant @c : !m = dense<{constant.tolist()}>
      memref.global constant @w : !m = dense<{w.tolist()}>
      func.func @main(%x: !m, %y: !m) {{
        %1 = arith.constant 1 : index
        %c = memref.get_global @c : !m
        %w = memref.get_global @w : !m
        {write_host(launches, launch)}
        return
      }}
    }}""")
    y = np.zeros(4, np.int32)
    kernel(x.copy(), y)
    return y, set(re.findall(r"^  (load|prepare) ", kernel.explain(), re.M))


for run, wanted in [(run_on_cpu, {"load", "prepare"}), (run_on_gpu, {"load"})]:
    seen = set()
    for _ in range(12):
        launches = make_launches(20)
        found, phases = run(launches)
        assert_array_equal(found, evaluate(launches), err_msg=str(launches))
        seen |= phases
    assert seen == wanted, seen
