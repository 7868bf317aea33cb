# RUN: %python %s
"""A hand-written launch that no driver could make is a located error."""

import gpu
from runs import refusal

PROGRAM = """
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k(%x: memref<4xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      gpu.return
    }
  }
  memref.global constant @data : memref<4xi32> = dense<1>
  func.func @main(%x: memref<4xi32>) {
    %one = arith.constant 1 : index
    %threads = arith.constant 32 : index
    %data = memref.get_global @data : memref<4xi32>
    gpu.launch_func @kernels::@k blocks in (%one, %one, %one) threads in (%threads, %one, %one)
        args(%x : memref<4xi32>)
    return
  }
}"""

gpu.build(PROGRAM)
for old, new, message in [
    ("constant 32", "constant 64", "needs constant sizes that its kernel expects"),
    ("args(%x", "args(%data", "may write a constant"),
    ("@k(", '@"k*/"(', "must be named by a C identifier"),
    ("    return", "memref.copy %data, %x : memref<4xi32> to memref<4xi32>\nreturn", "among the"),
]:
    text = PROGRAM.replace(old, new)
    if "k*/" in new:
        text = text.replace("::@k ", '::@"k*/" ')
    found = refusal(lambda t=text: gpu.build(t))
    assert found.startswith("<string>:") and message in found, found


def launch(grid=(1, 1, 1), block=(1, 1, 1), shared=0, table=0, dynamic=None, arguments=1):
    """The kernel has `shared` words of its own, and reaches `table` more through a call."""
    sizes = "\n".join(f"%s{i} = arith.constant {n} : index" for i, n in enumerate(grid + block))
    space = "#gpu.address_space<workgroup>"
    words, buffer = f"memref<{table or 1}xi32, {space}>", "memref<4xi32>"
    return f"""
    module attributes {{gpu.container_module}} {{
      gpu.module @kernels {{
        memref.global "private" @table : {words} = uninitialized
        func.func @touch() attributes {{no_inline}} {{
          %table = memref.get_global @table : {words}
          %first = arith.constant 0 : index
          %word = arith.constant 1 : i32
          memref.store %word, %table[%first] : {words}
          return
        }}
        gpu.func @k({", ".join(f"%x{i}: {buffer}" for i in range(arguments))})
            workgroup(%own : memref<{shared or 1}xi32, {space}>) kernel {{
          {"func.call @touch() : () -> ()" if table else ""}
          gpu.return
        }}
      }}
      func.func @main(%x: {buffer}) {{
        {sizes}
        %bytes = arith.constant {dynamic or 0} : i32
        gpu.launch_func @kernels::@k blocks in (%s0, %s1, %s2) threads in (%s3, %s4, %s5)
            {"dynamic_shared_memory_size %bytes" if dynamic else ""}
            args({", ".join([f"%x : {buffer}"] * arguments)})
        return
      }}
    }}"""


for sizes in [
    {"grid": (2**31 - 1, 65535, 65535)},
    {"block": (1024, 1, 1)},
    {"block": (1, 1024, 1)},
    {"block": (4, 4, 64)},
    {"shared": 12288},
    {"shared": 288, "table": 12000},
    {"arguments": 512},
]:
    gpu.build(launch(**sizes))

for sizes, message in [
    ({"grid": (0, 1, 1)}, "grid of 0 along x"),
    ({"grid": (2**31, 1, 1)}, "grid of 2147483648 along x, but CUDA allows 1 to 2147483647"),
    ({"grid": (2**32 + 1, 1, 1)}, "grid of 4294967297 along x"),
    ({"grid": (1, 65536, 1)}, "grid of 65536 along y, but CUDA allows 1 to 65535"),
    ({"grid": (1, 1, 65536)}, "grid of 65536 along z, but CUDA allows 1 to 65535"),
    ({"block": (1025, 1, 1)}, "block of 1025 along x, but CUDA allows 1 to 1024"),
    ({"block": (1, -1, 1)}, "block of -1 along y"),
    ({"block": (1, 1, 65)}, "block of 65 along z, but CUDA allows 1 to 64"),
    ({"block": (33, 32, 1)}, "has 1056 threads in a block, but CUDA allows 1024"),
    ({"shared": 12289}, "needs 49156 bytes of static shared memory, but CUDA allows 49152"),
    ({"shared": 289, "table": 12000}, "needs 49156 bytes of static shared memory"),
    ({"dynamic": 64}, "asks for 64 bytes of dynamic shared memory"),
    ({"arguments": 513}, "passes 513 arguments"),
]:
    found = refusal(lambda s=sizes: gpu.build(launch(**s)))
    assert found.startswith("<string>:") and message in found, found
