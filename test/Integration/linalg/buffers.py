# RUN: %python %s
"""Tensors mixed with buffers and branches have one meaning, on the CPU and in the reference."""

import numpy as np

import logos

X = np.arange(1, 17, dtype=np.float32).reshape(4, 4)
HEAD = """
!t = tensor<4x4xf32>
!m = memref<4x4xf32>
func.func @main(%x: !t, %flag: i1) -> !t {
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : !t
"""
LOAD = """
  %m = memref.alloc() : !m
  bufferization.materialize_in_destination %x in writable %m : (!t, !m) -> ()
  %t = bufferization.to_tensor %m restrict : !m to !t
"""
CLEAR = "linalg.fill ins(%zero : f32) outs(%m : !m)"


def check(body, if_true, if_false=None):
    for target in ("reference", "cpu"):
        kernel = logos.compile(HEAD + body + "}", target=target)
        for flag, wanted in ((True, if_true), (False, if_false)):
            if wanted is not None:
                np.testing.assert_array_equal(kernel(X, np.array(flag)), wanted, target + body)


# A tensor keeps the value that its buffer had, wherever fusion moves the read.
ADD = "%b = arith.addf %a, %a : !t\nreturn %b : !t"
for first, wanted in (
    ("%a = arith.mulf %t, %t : !t", X * X),
    ("%a = linalg.matmul ins(%t, %t : !t, !t) outs(%zeros : !t) -> !t", X @ X),
    ("%a = linalg.transpose ins(%t : !t) outs(%zeros : !t) permutation = [1, 0]", X.T),
):
    check(f"{LOAD}{first}\n{CLEAR}\nmemref.dealloc %m : !m\n{ADD}", 2 * wanted)
check(f"{LOAD}scf.if %flag {{ {CLEAR} }}\nreturn %t : !t", X, X)

# One buffer escapes its block, beside one of a constant size.
check(
    """
  %four = arith.constant 4 : index
  %m = memref.alloc(%four) : memref<?x4xf32>
  linalg.fill ins(%zero : f32) outs(%m : memref<?x4xf32>)
  %one = arith.constant 1 : index
  %read = memref.load %m[%one, %one] : memref<?x4xf32>
  %r = scf.if %flag -> !t {
    %cleared = tensor.insert %read into %x[%one, %one] : !t
    scf.yield %cleared : !t
  } else {
    scf.yield %x : !t
  }
  return %r : !t""",
    np.where(X[1, 1] == X, 0, X),
    X,
)

# The program frees a buffer that has escaped.
check(
    """
  %m = scf.if %flag -> !m {
    %a = memref.alloc() : !m
    bufferization.materialize_in_destination %x in writable %a : (!t, !m) -> ()
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    linalg.fill ins(%zero : f32) outs(%b : !m)
    scf.yield %b : !m
  }
  %t = bufferization.to_tensor %m restrict : !m to !t
  %r = arith.addf %t, %x : !t
  memref.dealloc %m : !m
  return %r : !t""",
    2 * X,
    X,
)

# Both edges of a branch reach one block.
SQUARE = "%y = arith.mulf %x, %x : !t\n"
JOIN = "\n^join(%a: !t):\n" + ADD
check(f"{SQUARE}cf.cond_br %flag, ^join(%x : !t), ^join(%y : !t){JOIN}", 2 * X, 2 * X * X)

# No stack holds this buffer.
check(
    """
  %m = memref.alloca() : memref<4x16777216xf32>
  %corner = memref.subview %m[0, 0] [4, 4] [1, 1]
      : memref<4x16777216xf32> to memref<4x4xf32, strided<[16777216, 1]>>
  %from = bufferization.to_buffer %x read_only : !t to !m
  memref.copy %from, %corner : !m to memref<4x4xf32, strided<[16777216, 1]>>
  %to = memref.alloc() : !m
  memref.copy %corner, %to : memref<4x4xf32, strided<[16777216, 1]>> to !m
  %t = bufferization.to_tensor %to restrict : !m to !t
  return %t : !t""",
    X,
)

# The bytes of a buffer would wrap around to a few.
sized = logos.compile("""
func.func @main(%count: index, %x: f32) -> f32 {
  %one = arith.constant 1 : index
  %last = arith.subi %count, %one : index
  %m = memref.alloc(%count) : memref<?xf32>
  memref.store %x, %m[%last] : memref<?xf32>
  %y = memref.load %m[%last] : memref<?xf32>
  return %y : f32
}""")
assert sized(np.int64(5), np.float32(7)) == 7
for count in (2**62 + 1, -1):
    with np.testing.assert_raises_regex(logos.Error, "is negative|too large to address"):
        sized(np.int64(count), np.float32(7))

# An indirect call, and a buffer that grows.
kernels = """
!m = memref<4xi32>
func.func private @copy(%from: !m, %to: !m) {
  memref.copy %from, %to : !m to !m
  return
}
func.func @indirect(%x: i32) -> i32 {
  %last = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %from = memref.alloc() : !m
  %to = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%from : !m)
  linalg.fill ins(%zero : i32) outs(%to : !m)
  %copy = func.constant @copy : (!m, !m) -> ()
  func.call_indirect %copy(%from, %to) : (!m, !m) -> ()
  %y = memref.load %to[%last] : !m
  return %y : i32
}
func.func @grown(%x: i32) -> i32 {
  %last = arith.constant 3 : index
  %small = memref.alloc() : !m
  memref.store %x, %small[%last] : !m
  %large = memref.realloc %small : !m to memref<8xi32>
  %y = memref.load %large[%last] : memref<8xi32>
  return %y : i32
}
// Together, the iterations' buffers are larger than a stack.
func.func @stacked(%x: i32) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 20000 : index
  %y = scf.for %i = %zero to %count step %one iter_args(%held = %x) -> i32 {
    %m = memref.alloca() : memref<1024xi32>
    linalg.fill ins(%held : i32) outs(%m : memref<1024xi32>)
    %at = arith.index_cast %held : i32 to index
    %next = memref.load %m[%at] : memref<1024xi32>
    scf.yield %next : i32
  }
  return %y : i32
}"""
for target in ("reference", "cpu"):
    for entry in ("indirect", "grown", "stacked"):
        assert logos.compile(kernels, entry=entry, target=target)(np.int32(7)) == 7, (target, entry)
