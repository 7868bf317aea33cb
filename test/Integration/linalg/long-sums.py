# RUN: %python %s
"""Long float sums do not drift, in any kind of kernel or in plain loops."""

import math

import numpy as np
from generics import Function
from ml_dtypes import bfloat16

import logos

# One f32 accumulator errs by 1e-4 after some thousands of these, and by 1e-2 after a million.
TERM = np.float32(0.1)
LENGTH = 300_007
rng = np.random.default_rng(0)


def summed(spec, shape, element="f32", start=0.0):
    f = Function()
    return f.finish(f.reduce("addf", spec, f.argument(shape, element), start))


def check(found, count, tolerance=5e-6):
    np.testing.assert_allclose(found, count * float(TERM), tolerance)


for spec, shape, start in (
    ("ij->j", [LENGTH, 3], 0.0),
    ("ij->j", [LENGTH // 8, 40], 0.0),
    ("ij->i", [2, LENGTH], 0.0),
    # This one is a row kernel.
    ("ij->i", [2, LENGTH], -0.0),
    ("ijk->j", [LENGTH // 10, 2, 10], 0.0),
):
    x = np.full(shape, TERM)
    for target in ("cpu", "reference", "cuda-emulated"):
        found = logos.compile(summed(spec, shape, start=start), target)(x)
        check(found, x.size // found.size)

# A step may add several terms, or none.
for body, copies in (
    ("%s = arith.addf %out, %a : f32; %r = arith.addf %a, %s : f32", 2),
    (
        "%s = arith.addf %out, %a : f32; %c = arith.cmpf ord, %a, %a : f32;"
        "%r = arith.select %c, %s, %out : f32",
        1,
    ),
):
    f = Function()
    text = f.finish(f.generic("i->", [f.argument([LENGTH])], "f32", body, 0.0))
    for target in ("cpu", "reference"):
        check(logos.compile(text, target)(np.full(LENGTH, TERM)), copies * LENGTH)

# In f64, as a cascade and by Kahan's summation.
x = np.full((LENGTH, 2), 0.1)
for target, tolerance in (("cpu", 1e-14), ("reference", 1e-15)):
    found = logos.compile(summed("ij->j", x.shape, "f64"), target)(x)
    np.testing.assert_allclose(found, math.fsum(x[:, 0]), tolerance)
    x[5], x[7, 1] = np.inf, -np.inf
    found = logos.compile(summed("ij->j", x.shape, "f64"), target)(x)
    np.testing.assert_array_equal(found, [np.inf, np.nan])
    x[:] = 0.1

# A narrow sum is taken in f32 on buffers too. In bf16 it would stop at 256.
halves = np.ones((2, 60), bfloat16)
total = np.full(2, 256, bfloat16)
logos.compile("""func.func @f(%x: memref<2x60xbf16>, %y: memref<2xbf16>) {
  linalg.reduce { arith.addf } ins(%x : memref<2x60xbf16>) outs(%y : memref<2xbf16>)
    dimensions = [1]
  return
}""")(halves, total)
assert total.tolist() == [316, 316]

# The order is fixed by position: zeros at the end, the kind of kernel and threads change no bit.
row = rng.standard_normal((2, 70_001)).astype(np.float32)
padded = np.pad(row, [(0, 0), (0, 200_000)])
sums = [
    logos.compile(summed("ij->i", x.shape, start=start), threads=threads)(x)
    for x, start, threads in ((row, 0.0, 1), (row, -0.0, 1), (padded, 0.0, 2))
]
np.testing.assert_array_equal(sums, [sums[0]] * 3)


def product(m, n, k):
    f = Function()
    return f.finish(f.contract("ik,kj->ij", f.argument([m, k]), f.argument([k, n])))


# A contraction adds spans of 65,536. Once one accumulator holds 2^24, it would drop each one.
K = 3 * 65_536 + 77
for m, n in (1, 2), (1, 70), (9, 20):
    x, w = np.ones((m, K), np.float32), np.ones((K, n), np.float32)
    x[:, :65_536] = 256
    for options in ({}, {"bind": {1: w}}, {"target": "reference"}, {"tier": "scalar"}):
        found = logos.compile(product(m, n, K), **options)(*[x, w][: 2 - ("bind" in options)])
        np.testing.assert_allclose(found, 2**24 + K - 65_536, 1e-7, err_msg=str((m, n, options)))

x, w = rng.standard_normal((7, K), np.float32), rng.standard_normal((K, 20), np.float32)
whole = logos.compile(product(7, 20, K), bind={1: w}, threads=2)(x)
np.testing.assert_allclose(whole, x.astype(float) @ w, atol=0.02)
np.testing.assert_array_equal(logos.compile(product(1, 20, K), bind={1: w})(x[:1]), whole[:1])

x, w = np.ones((1, K), np.float32), np.ones((K, 2), np.float32)
x[:, :65_536] = 2048
found = logos.compile(product(1, 2, K), "cuda-emulated", writers=1)(x, w)
np.testing.assert_allclose(found, 2**27 + K - 65_536, 2e-7)
