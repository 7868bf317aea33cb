# RUN: %python %s
"""A hand-written launch that no driver could make is a located error."""

import gpu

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
    ("constant 1 :", "constant 0 :", "with a product from 1 to 2147483647"),
    ("args(%x", "args(%data", "may write a constant"),
    ("@k(", '@"k*/"(', "must be named by a C identifier"),
    ("    return", "memref.copy %data, %x : memref<4xi32> to memref<4xi32>\nreturn", "among the"),
]:
    text = PROGRAM.replace(old, new)
    if "k*/" in new:
        text = text.replace("::@k ", '::@"k*/" ')
    found = gpu.failure(lambda t=text: gpu.build(t))
    assert found.startswith("<string>:") and message in found, found
