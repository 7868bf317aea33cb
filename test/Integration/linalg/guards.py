# RUN: %python %s
"""Each division and access is checked, in every dialect that is accepted and in every function."""

import numpy as np

import logos

X = np.arange(10, 22, dtype=np.int32)
BOUNDS, EXTENTS = "out-of-bounds|out of bounds", "extents disagree|size mismatch"
FRAME = """
!m = memref<12xi32>
!t = tensor<12xi32>
!v = vector<4xi32>
!mask = vector<4xi1>
func.func private @inner(%t: !t, %m: !m, %i: index, %n: index) -> i32 attributes {{no_inline}} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : !v
  {}
  return %r : i32
}}
func.func @main(%t: !t, %m: !m, %i: index, %n: index) -> i32 {{
  %r = call @inner(%t, %m, %i, %n) : (!t, !m, index, index) -> i32
  return %r : i32
}}"""
NARROW = "\n%r = arith.index_cast %q : index to i32"
SUM = "\n%r = vector.reduction <add>, %v : !v into i32"
MASK = "%mask = vector.create_mask %n : !mask\n"
ALL = "%mask = arith.constant dense<true> : !mask\n"
SLICE = "%s = tensor.extract_slice %t[0] [{0}] [1] : !t to tensor<?xi32>\n"
OTHER = SLICE.replace("%s", "%u").format("%n")
SLICE = SLICE.format("%i")


def check(body, good, *bad, message=BOUNDS):
    """`good` is %i, %n and the result. Each of `bad` is an %i and an %n that must fail."""
    for target in ("cpu", "reference"):
        kernel = logos.compile(FRAME.format(body), target)
        for i, n in bad:
            with np.testing.assert_raises_regex(logos.Error, f"assertion failed at .*({message})"):
                kernel(X, X.copy(), i, n)
        assert kernel(X, X.copy(), *good[:2]) == good[2], body


LEAST = -(2**63)
for op, wanted in {"arith.remui": 3, "index.divu": 1, "index.ceildivs": 2, "index.rems": 3}.items():
    text = f"%q = {op} %i, %n" + " : index" * op.startswith("arith")
    check(text + NARROW, (7, 4, wanted), (7, 0), message="division by zero")
check("%q = index.floordivs %i, %n" + NARROW, (-7, 2, -4), (LEAST, -1), message="overflows")
check("%q = arith.remsi %i, %n : index" + NARROW, (LEAST, -1, 0), (1, 0), message="by zero")
for text, wanted in (
    ("%q = affine.apply affine_map<(d)[s] -> (d mod s)>(%i)[%n]", 1),
    ("%q = affine.max affine_map<(d)[s] -> (d ceildiv s, d)>(%i)[%n]", -1),
    ("%p, %q = affine.delinearize_index %i into (%n) : index, index", 1),
):
    check(text + NARROW, (-3, 2, wanted), (1, 0), (1, -2), message="divisor is not positive")
check(
    """%r = scf.for %j = %c0 to %i step %n iter_args(%a = %zero) -> i32 {
      %b = arith.index_cast %j : index to i32
      scf.yield %b : i32
    }""",
    *((10, 4, 8), (10, 0), (10, -1)),
    message="step is not positive",
)

# Single elements.
for text in (
    "%r = tensor.extract %t[%i] : !t",
    "%r = affine.load %m[symbol(%i)] : !m",
    "%r = memref.atomic_rmw addi %zero, %m[%i] : (i32, !m) -> i32",
    """%r = memref.generic_atomic_rmw %m[%i] : !m {
    ^bb0(%old: i32):
      memref.atomic_yield %old : i32
    }""",
    """%v = vector.load %m[%c0] : !m, vector<12xi32>
    %r = vector.extract %v[%i] : i32 from vector<12xi32>""",
):
    check(text, (11, 0, 21), (12, 0), (-1, 0), (2**40, 0))
check("%q = tensor.dim %t, %i : !t" + NARROW, (0, 0, 12), (1, 0), message="no such dimension")

# Vectors. A lane that is masked, or that is padding, touches nothing.
check("%v = vector.load %m[%i] : !m, !v" + SUM, (8, 0, 78), (9, 0), (-1, 0))
check("%v = vector.load %m[%i] {alignment = 16} : !m, !v" + SUM, (1, 0, 50))
check("vector.store %zeros, %m[%i] : !m, !v\n%r = memref.load %m[%i] : !m", (8, 0, 0), (9, 0))
check("%v = vector.transfer_read %t[%i], %zero : !t, !v" + SUM, (10, 0, 41), (-1, 0))
check("%v = vector.transfer_read %t[%i], %zero : !t, !v" + SUM, (2**32 + 1, 0, 0))
for text in (
    "%v = vector.maskedload %m[%i], %mask, %zeros : !m, !mask, !v into !v",
    "%v = vector.expandload %m[%i], %mask, %zeros : !m, !mask, !v into !v",
    "%v = vector.transfer_read %m[%i], %zero, %mask {in_bounds = [true]} : !m, !v",
    """%steps = arith.constant dense<[0, 1, 2, 3]> : !v
    %v = vector.gather %m[%i] [%steps], %mask, %zeros : !m, !v, !mask, !v into !v""",
):
    check(MASK + text + SUM, (10, 2, 41), (10, 3), (-1, 1))
check(
    ALL + "vector.scatter %m[%i] [%zeros], %mask, %zeros : !m, !v, !mask, !v\n"
    "%r = memref.load %m[%n] : !m",
    *((3, 3, 0), (12, 0)),
)

# Views, whose last element is then read.
STRIDED = "memref<3xi32, strided<[?], offset: ?>>"
LAST = f"\n%c2 = arith.constant 2 : index\n%r = memref.load %s[%c2] : {STRIDED}"
for text in (
    f"%s = memref.subview %m[%i] [3] [%n] : !m to {STRIDED}",
    f"%s = memref.reinterpret_cast %m to offset: [%i], sizes: [3], strides: [%n] : !m to {STRIDED}",
):
    check(text + LAST, (1, 5, 21), (2, 5), (-1, 1), (1, -1), (0, LEAST))
check(
    """%bytes = memref.alloc() : memref<16xi8>
    %s = memref.view %bytes[%i][%n] : memref<16xi8> to memref<?xi32>
    linalg.fill ins(%zero : i32) outs(%s : memref<?xi32>)
    %r = memref.load %s[%c0] : memref<?xi32>""",
    *((4, 3, 0), (8, 3), (-4, 1), (0, 2**62)),
)
for text in (
    SLICE + "%e = tensor.expand_shape %s [[0, 1]] output_shape [%n, 3]"
    " : tensor<?xi32> into tensor<?x3xi32>\n%r = tensor.extract %e[%c1, %c1] : tensor<?x3xi32>",
    SLICE + "%three = arith.constant 3 : index\n"
    "%shape = tensor.from_elements %n, %three : tensor<2xindex>\n"
    "%e = tensor.reshape %s(%shape) : (tensor<?xi32>, tensor<2xindex>) -> tensor<?x?xi32>\n"
    "%r = tensor.extract %e[%c1, %c1] : tensor<?x?xi32>",
):
    check(text, (6, 2, 14), (6, 1000), (6, 2 + 2**64 // 4), message="number of elements")

check(
    """%rows = memref.reinterpret_cast %m to offset: [0], sizes: [2, 3], strides: [%i, %n]
        : !m to memref<2x3xi32, strided<[?, ?]>>
    %s = memref.collapse_shape %rows [[0, 1]]
        : memref<2x3xi32, strided<[?, ?]>> into memref<6xi32, strided<[?]>>
    %c5 = arith.constant 5 : index
    %r = memref.load %s[%c5] : memref<6xi32, strided<[?]>>""",
    *((6, 2, 20), (1, 4)),
    message="not contiguous",
)

# Nothing is freed twice, too early, or because the caller owns it.
check(
    """%b = memref.alloc() : !m
    memref.copy %m, %b : !m to !m
    memref.dealloc %b : !m
    memref.dealloc %b : !m
    memref.dealloc %m : !m
    %r = memref.load %b[%i] : !m""",
    (0, 0, 10),
)

# Extents that come from run time must agree.
SECOND = "\n%r = tensor.extract %y[%c1] : tensor<?xi32>"
for text, wanted in (
    ("%y = arith.addi %s, %u : tensor<?xi32>", 22),
    ("%y = linalg.copy ins(%s : tensor<?xi32>) outs(%u : tensor<?xi32>) -> tensor<?xi32>", 11),
    ("%y = tensor.insert_slice %s into %u[0] [%n] [1] : tensor<?xi32> into tensor<?xi32>", 11),
):
    check(SLICE + OTHER + text + SECOND, (3, 3, wanted), (3, 4), (4, 3), message=EXTENTS)
for text in (
    "%y = tensor.concat dim(0) %s, %u : (tensor<?xi32>, tensor<?xi32>) -> tensor<6xi32>",
    """%y = tensor.pad %s low[0] high[%n] {
    ^bb0(%j: index):
      tensor.yield %zero : i32
    } : tensor<?xi32> to tensor<6xi32>""",
):
    text += SECOND.replace("?", "6")
    check(SLICE + OTHER + text, (2, 4, 11), (2, 3), (4, 4), message=EXTENTS)

# A cast is checked even where a buffer that leaves its branch has others folded.
check(
    SLICE
    + """%fixed = tensor.cast %s : tensor<?xi32> to tensor<3xi32>
    %same = arith.cmpi eq, %i, %n : index
    %y = scf.if %same -> !t {
      %z = tensor.insert %zero into %t[%c0] : !t
      scf.yield %z : !t
    } else {
      scf.yield %t : !t
    }
    %a = tensor.extract %fixed[%c1] : tensor<3xi32>
    %b = tensor.extract %y[%c0] : !t
    %r = arith.addi %a, %b : i32""",
    *((3, 3, 11), (2, 2)),
    message=EXTENTS,
)

# The verifier looks only at the first and the last iteration, which are both in bounds.
WINDOW = """%three = tensor.extract_slice %t[0] [3] [1] : !t to tensor<3xi32>
%start = arith.constant dense<0> : tensor<i32>
%sum = linalg.generic {{iterator_types = ["reduction", "reduction"], indexing_maps = [
    affine_map<(i, j) -> ({})>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>,
    affine_map<(i, j) -> ()>]}}
    ins(%t, %three, %three : !t, tensor<3xi32>, tensor<3xi32>) outs(%start : tensor<i32>) {{
^bb0(%a: i32, %b: i32, %c: i32, %d: i32):
  %e = arith.addi %a, %d : i32
  linalg.yield %e : i32
}} -> tensor<i32>
%r = tensor.extract %sum[] : tensor<i32>"""
check(WINDOW.format("i - j + 2"), (0, 0, 108))
for index in ("i - j", "(i * 7) mod 14 + j * 3"):
    with np.testing.assert_raises_regex(logos.Error, BOUNDS):
        logos.compile(FRAME.format(WINDOW.format(index)))(X, X.copy(), 0, 0)

# Recursion ends in an error, not in the end of the stack.
count = logos.compile("""func.func @main(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> index {
    scf.yield %c0 : index
  } else {
    %less = arith.subi %n, %c1 : index
    %rest = func.call @main(%less) : (index) -> index
    %more = arith.addi %rest, %c1 : index
    scf.yield %more : index
  }
  return %r : index
}""")
assert count(4000) == 4000
with np.testing.assert_raises_regex(logos.Error, "calls nest more than 4096 deep"):
    count(10**9)

# A GPU kernel traps, which its emulator reports.
REMAINDER = """func.func @main(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %r = arith.remsi %x, %y : tensor<4xi32>
  return %r : tensor<4xi32>
}"""
least = np.full(4, -(2**31), np.int32)
for target in ("cpu", "cuda-emulated"):
    kernel = logos.compile(REMAINDER, target)
    assert kernel(least, np.int32([-1, 1, 3, -3])).tolist() == [0, 0, -2, -2]
    with np.testing.assert_raises_regex(logos.Error, "by zero"):
        kernel(least, np.int32([1, 1, 0, 1]))
assert "trap;" in kernel.assembly()

# What cannot be checked is refused by name.
for text, message in (
    ("%r = llvm.sdiv %zero, %zero : i32", "'llvm.sdiv' op is not supported.*'llvm' dialect"),
    (
        "%b = builtin.unrealized_conversion_cast %i : index to !m\n%r = memref.load %b[%c0] : !m",
        "may change only the signedness",
    ),
    (
        "%b = vector.type_cast %m : !m to memref<vector<12xi32>>\n%r = memref.load %m[%c0] : !m",
        "'vector.type_cast' op is not supported",
    ),
    (
        "%b = memref.alloc() : memref<8xi1>\n%v = vector.load %b[%i] : memref<8xi1>, !mask\n"
        "%one = vector.extract %v[0] : i1 from !mask\n%r = arith.extui %one : i1 to i32",
        "'vector.load' op is not supported on elements of 'i1'",
    ),
    (
        "%b = bufferization.to_buffer %t read_only : !t to !m\n"
        "%r = memref.atomic_rmw addi %zero, %b[%c0] : (i32, !m) -> i32",
        "writes to a buffer that is read-only",
    ),
    (
        """%b = bufferization.to_buffer %t read_only : !t to !m
        %last = scf.for %j = %c0 to %n step %c1 iter_args(%a = %m) -> !m { scf.yield %b : !m }
        %r = func.call @inner(%t, %last, %i, %n) : (!t, !m, index, index) -> i32
        memref.store %r, %m[%c0] : !m""",
        "writes to a buffer that is read-only",
    ),
    (
        "%b = memref.alloc() : memref<1x!m>\n%r = memref.load %m[%c0] : !m",
        "the buffers in it could not be followed",
    ),
):
    for target in ("cpu", "reference"):
        with np.testing.assert_raises_regex(logos.Error, f"<string>:.*{message}"):
            logos.compile(FRAME.format(text), target)
