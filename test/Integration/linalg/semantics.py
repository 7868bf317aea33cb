# RUN: %python %s
"""Ops that upstream lowers wrongly give the values that MLIR defines."""

import ml_dtypes
import numpy as np

import logos


def kernels(text, targets=("cpu", "reference"), **options):
    return [logos.compile(text, target, **options) for target in targets]


def check(text, *calls):
    """Each call is some arguments, and then the result."""
    for kernel in kernels(text):
        for *arguments, wanted in calls:
            np.testing.assert_array_equal(kernel(*arguments), wanted, text)


X = np.arange(1, 5, dtype=np.int32)
HEAD = """
!t = tensor<4xi32>
func.func private @twice(%x: !t) -> (!t, !t) attributes {no_inline} {
  %y = arith.addi %x, %x : !t
  return %y, %y : !t, !t
}
func.func @main(%x: !t, %n: index) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant 77 : i32
"""
WRITE_ONE = "%w = tensor.insert %k into %r#0[%c1] : !t\nreturn %w, %r#1 : !t, !t }"

# Two values that are one tensor stay apart when one is written.
for source in (
    """scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %x) -> (!t, !t) {
      %y = arith.addi %a, %b : !t
      scf.yield %y, %y : !t, !t
    }""",
    """scf.while (%a = %x) : (!t) -> (!t, !t) {
      %y = arith.addi %a, %a : !t
      %again = arith.cmpi eq, %n, %c0 : index
      scf.condition(%again) %y, %y : !t, !t
    } do {
    ^bb0(%a: !t, %b: !t):
      scf.yield %a : !t
    }""",
    "func.call @twice(%x) : (!t) -> (!t, !t)",
):
    check(f"{HEAD}%r:2 = {source}\n{WRITE_ONE}", (X, 1, [[2, 77, 6, 8], 2 * X]))

# A loop of blocks carries tensors too.
check(
    HEAD
    + """cf.br ^test(%c0, %x, %x : index, !t, !t)
    ^test(%i: index, %a: !t, %b: !t):
      %more = arith.cmpi ult, %i, %n : index
      cf.cond_br %more, ^body, ^end
    ^body:
      %next = arith.addi %i, %c1 : index
      %c = tensor.insert %k into %a[%i] : !t
      cf.br ^test(%next, %c, %a : index, !t, !t)
    ^end:
      return %a, %b : !t, !t }""",
    (X, 0, [X, X]),
    (X, 3, [[77, 77, 77, 4], [77, 77, 3, 4]]),
)

# So do a switch of blocks, and a region with several exits.
check(
    HEAD
    + """%flag = arith.index_cast %n : index to i32
    %y = arith.addi %x, %x : !t
    %chosen = scf.execute_region -> !t {
      cf.switch %flag : i32, [default: ^plain(%x : !t), -1: ^plain(%y : !t), 2: ^written]
    ^plain(%a: !t):
      scf.yield %a : !t
    ^written:
      %b = tensor.insert %k into %y[%c0] : !t
      scf.yield %b : !t
    }
    return %chosen, %y : !t, !t }""",
    *((X, 0, [X, 2 * X]), (X, -1, [2 * X, 2 * X]), (X, 2, [[77, 4, 6, 8], 2 * X])),
)

# A tensor as a destination is a value too, whether an argument or a kernel's result.
check(
    HEAD
    + """%y = arith.addi %x, %x : !t
    %a = bufferization.materialize_in_destination %x in %y : (!t, !t) -> !t
    %b = bufferization.materialize_in_destination %y in %x : (!t, !t) -> !t
    return %a, %b : !t, !t }""",
    (X, 0, [X, 2 * X]),
)

# Nothing overflows on the way to a result that does not.
check(
    """func.func @main(%re: f32, %im: f32) -> (f32, f32) {
      %z = complex.create %re, %im : complex<f32>
      %one = complex.div %z, %z : complex<f32>
      %a = complex.re %one : complex<f32>
      %b = complex.abs %z : complex<f32>
      return %a, %b : f32, f32
    }""",
    (3 * 2.0**100, 4 * 2.0**100, [1, 5 * 2.0**100]),
)
check(
    """func.func @main(%i: index) -> index {
      %r = affine.apply affine_map<(d) -> (d ceildiv 2)>(%i)
      return %r : index
    }""",
    *((-(2**63), -(2**62)), (-3, -1), (3, 2)),
)

# An op that writes some elements keeps the others, though its body never reads them.
for place, wanted in (
    ("3 - i, 0", [[9, 9], [9, 9], [2, 9], [1, 9]]),
    ("i, i", [[1, 9], [9, 2], [9, 9], [9, 9]]),
    ("2 * i + 1, 1", [[9, 9], [9, 1], [9, 9], [9, 2]]),
):
    text = f"""func.func @main(%x: tensor<2xi32>, %y: tensor<4x2xi32>) -> tensor<4x2xi32> {{
      %r = linalg.generic {{iterator_types = ["parallel"],
          indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ({place})>]}}
          ins(%x : tensor<2xi32>) outs(%y : tensor<4x2xi32>) {{
      ^bb0(%a: i32, %old: i32):
        linalg.yield %a : i32
      }} -> tensor<4x2xi32>
      return %r : tensor<4x2xi32>
    }}"""
    if "i, i" not in place:
        check(text, (X[:2], np.full((4, 2), 9, np.int32), wanted))
    else:
        check(text.replace("4x2", "2x2"), (X[:2], np.full((2, 2), 9, np.int32), wanted[:2]))

# Negative padding cuts, whether its amount is a number or a value, and whatever the source's type.
PAD = """func.func @main(%x: tensor<{0}xi32>, %low: index, %high: index) -> tensor<3xi32> {{
  %zero = arith.constant 0 : i32
  %r = tensor.pad %x low[{1}] high[{2}] {{
  ^bb0(%i: index):
    tensor.yield %zero : i32
  }} : tensor<{0}xi32> to tensor<3xi32>
  return %r : tensor<3xi32>
}}"""
for low, high, wanted in (-2, 1, [3, 4, 0]), (1, -2, [0, 1, 2]), (-6, 5, [0] * 3), (5, -6, [0] * 3):
    for extent, amounts in (4, [low, high]), ("?", [low, high]), (4, ["%low", "%high"]):
        check(PAD.format(extent, *amounts), (X, low, high, wanted))

# Every rounding mode, at and around each number of the narrow type.
DTYPES = {"f64": np.float64, "f32": np.float32, "f16": np.float16, "bf16": ml_dtypes.bfloat16}
DTYPES |= {"f8E5M2": ml_dtypes.float8_e5m2}
MODES = ["toward_zero", "upward", "downward", "to_nearest_away"]
rng = np.random.default_rng(0)
for wide, narrow in ("f64", "f32"), ("f32", "bf16"), ("f64", "f16"), ("f16", "f8E5M2"):
    dtype = np.dtype(DTYPES[narrow])
    unsigned = f"u{dtype.itemsize}"
    end = int(np.array(np.inf, dtype).view(unsigned))
    codes = np.array([0, 1, end - 1, *rng.integers(end - 1, size=61)], unsigned)
    below, above = (c.view(dtype).astype(np.float64) for c in (codes, codes + 1))
    step = np.where(np.isinf(above), below - (codes - 1).view(dtype).astype(float), above - below)
    part = np.array([0, 0.25, 0.5, 0.75])[:, None]
    size = below + part * step
    inwards, outwards = below + 0 * part, np.where(part == 0, below, above)
    nearest = np.where(part < 0.5, inwards, outwards)
    wanted = [[inwards, -inwards], [outwards, -inwards], [inwards, -outwards], [nearest, -nearest]]
    source, result = f"tensor<2x4x64x{wide}>", f"tensor<2x4x64x{narrow}>"
    casts = "\n".join(f"%{m} = arith.truncf %x {m} : {source} to {result}" for m in MODES)
    types = ", ".join([result] * len(MODES))
    text = f"""func.func @main(%x: {source}) -> ({types}) {{
      {casts}
      return {", ".join("%" + mode for mode in MODES)} : {types}
    }}"""
    for kernel in kernels(text, ["cpu", "reference"] + ["cuda-emulated"] * (wide != "f64")):
        found = kernel(np.array([size, -size], DTYPES[wide]))
        np.testing.assert_array_equal(np.array(found).astype(float), wanted, text)
        special = np.resize(np.array([np.inf, -np.inf, np.nan], DTYPES[wide]), (2, 4, 64))
        for rounded in kernel(special):
            np.testing.assert_array_equal(rounded.astype(float), special, text)

# A switch compares all 64 bits.
check(
    """func.func @main(%i: index) -> index {
      %r = scf.index_switch %i -> index
      case 5 { %a = arith.constant 1 : index
        scf.yield %a : index }
      case 4294967301 { %b = arith.constant 2 : index
        scf.yield %b : index }
      default { %c = arith.constant 3 : index
        scf.yield %c : index }
      return %r : index
    }""",
    *((5, 1), (2**32 + 5, 2), (2**33 + 5, 3), (0, 3), (1, 3)),
)

# A loop ends, though the step after its last turn would wrap around.
check(
    """func.func @main(%first: i8, %end: i8, %step: i8) -> i8 {
      %zero = arith.constant 0 : i8
      %last = scf.for %i = %first to %end step %step iter_args(%j = %zero) -> i8 : i8 {
        scf.yield %i : i8
      }
      return %last : i8
    }""",
    *((1, 127, 100, 101), (-128, 127, 127, 126), (5, 5, 1, 0)),
)

# Any byte but zero is true, in a kernel, in plain loops and on its own.
BOOLS = """func.func @main(%x: tensor<40xi1>, %flag: i1) -> tensor<40xi8> {
  %ones = arith.extui %x : tensor<40xi1> to tensor<40xi8>
  %zeros = arith.constant dense<0> : tensor<40xi8>
  %r = arith.select %flag, %ones, %zeros : tensor<40xi8>
  return %r : tensor<40xi8>
}"""
odd = np.arange(40, dtype=np.uint8) * 6 % 60
for kernel in kernels(BOOLS, ["cpu", "reference", "cuda-emulated"]):
    np.testing.assert_array_equal(kernel(odd.view(bool), np.array(4, "u1").view(bool)), odd != 0)

# A tensor keeps its value when the caller's array is also a memref, whole or in part.
SHARED = """!t = tensor<4xi32>
func.func @main(%m: memref<4xi32>, %t: !t, %other: memref<4xi32>) -> !t {
  %u = bufferization.to_tensor %other restrict : memref<4xi32> to !t
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%m : memref<4xi32>)
  %r = arith.addi %t, %u : !t
  return %r : !t
}"""
for kernel in kernels(SHARED):
    for shift in (0, 3, 4):
        whole = np.arange(8, dtype=np.int32)
        wanted = whole[shift : shift + 4] + whole[:4]
        np.testing.assert_array_equal(
            kernel(whole[:4], whole[shift : shift + 4], whole[:4]), wanted
        )
        assert not whole[:4].any()

# Work on bound weights stays in its branch if it can fail there, and is otherwise done once.
BRANCH = """!t = tensor<8x8xi32>
func.func @main(%x: !t, %w: !t, %d: !t, %flag: i1) -> !t {{
  %r = scf.if %flag -> !t {{
    %v = arith.{} %w, %d : !t
    %y = linalg.matmul ins(%x, %v : !t, !t) outs(%x : !t) -> !t
    scf.yield %y : !t
  }} else {{
    scf.yield %x : !t
  }}
  return %r : !t
}}"""
ones = np.ones((8, 8), np.int32)
for op in ("remui", "addi"):
    kernel = logos.compile(BRANCH.format(op), bind={1: ones, 2: 0 * ones})
    np.testing.assert_array_equal(kernel(ones, False), ones)
    main = kernel.ir("logos-hoist-packing").split("func.func @main(")[1].split("func.func")[0]
    assert ("call @logos.pack" in main) == (op == "remui"), main

# The entry may lie in a module within the module.
NESTED = """module { module @outer { module @inner {
  func.func @main(%x: tensor<32x32xf32>) -> tensor<32x32xf32> {
    %y = arith.addf %x, %x : tensor<32x32xf32>
    return %y : tensor<32x32xf32>
  }
} } }"""
for kernel in kernels(NESTED, ["cpu", "reference", "tensix", "cuda-emulated"]):
    assert (kernel(np.ones((32, 32), np.float32)) == 2).all()
