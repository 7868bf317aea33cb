# RUN: %python %s
"""Every op of the math dialect lowers, and needs nothing beyond libm."""

import math

import lanewise
import numpy as np
from aot import Library

SAME_IN_NUMPY = (
    "acos asin asinh atan atanh cbrt ceil cos cosh exp exp2 expm1 floor log log10 log1p log2 "
    "sin sinh sqrt tan tanh trunc"
)
x = np.float32([1e-9, 0.25, 0.5, 0.875])
n = np.int32([3, 1, 2, 4])
UNARY = {name: getattr(np, name) for name in SAME_IN_NUMPY.split()} | {
    "absf": np.abs,
    "erf": np.vectorize(math.erf),
    "erfc": np.vectorize(math.erfc),
    "round": lambda v: np.floor(v + 0.5),
    "roundeven": np.round,
    "rsqrt": lambda v: v**-0.5,
}
CASES = [
    *((f"math.{op} %v0 : {{x}}", [x], np.float32(f(x))) for op, f in UNARY.items()),
    ("math.acosh %v0 : {x}", [x + 1], np.acosh(x + 1)),
    ("math.atan2 %v0, %v1 : {x}", [x, -x], np.atan2(x, -x)),
    ("math.copysign %v0, %v1 : {x}", [x, -x], -x),
    ("math.powf %v0, %v0 : {x}", [x], x**x),
    ("math.fma %v0, %v0, %v0 : {x}", [x], x * x + x),
    ("math.clampf %v0 to [%v1, %v2] : {x}", [x, x * 2, x * 3], x * 2),
    ("math.fpowi %v0, %v1 : {x}, vector<4xi32>", [x, n], np.float32(x**n)),
    ("math.ipowi %v0, %v0 : {x}", [n], n**n),
    ("math.absi %v0 : {x}", [-n], n),
    ("math.ctlz %v0 : {x}", [n], np.int32([30, 31, 30, 29])),
    ("math.cttz %v0 : {x}", [n], np.int32([0, 0, 1, 2])),
    ("math.ctpop %v0 : {x}", [n], np.int32(np.bitwise_count(n))),
    ("arith.ceildivsi %v0, %v1 : {x}", [n + 4, n], -(-(n + 4) // n)),
    ("arith.remf %v0, %v1 : {x}", [x + 2, x + 1], np.fmod(x + 2, x + 1)),
]


def element(array):
    return f"{array.dtype.kind}32"


functions = [
    lanewise.function(f"f{i}", op, [element(a) for a in inputs], element(expected), 4, 4)
    for i, (op, inputs, expected) in enumerate(CASES)
]
functions.append("""
  func.func @rest(%x: f32) -> (f32, f32, i1, i1, i1, i1) {
    %sin, %cos = math.sincos %x : f32
    %0 = math.isfinite %x : f32
    %1 = math.isinf %x : f32
    %2 = math.isnan %x : f32
    %3 = math.isnormal %x : f32
    return %sin, %cos, %0, %1, %2, %3 : f32, f32, i1, i1, i1, i1
  }""")
library = Library(lanewise.module(functions), "--logos-to-cpu=tier=scalar")
for i, (op, inputs, expected) in enumerate(CASES):
    actual = library(f"f{i}", *inputs, like=expected)
    np.testing.assert_allclose(actual, expected, rtol=1e-6, err_msg=op)

results = [np.empty((), dtype) for dtype in [np.float32] * 2 + [np.bool_] * 4]
assert library.status("rest", np.array(1, np.float32), *results) == 0
np.testing.assert_allclose(results, [math.sin(1), math.cos(1), 1, 0, 0, 1], rtol=1e-6)
