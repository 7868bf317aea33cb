# RUN: %python %s
"""Whatever computes a contraction's weights from stationary values runs once."""

import re

import numpy as np
from generics import Function

import logos

rng = np.random.default_rng(0)
x = rng.standard_normal((2, 5, 48), np.float32)
fused = rng.standard_normal((150, 48), np.float32)
up, down = rng.standard_normal((2, 48, 48), np.float32)


def build(source):
    """A slice, a low-rank update, a cast, and a transpose broadcast over the batch."""
    f = Function()
    rows = f.argument(x.shape)
    arrays = [f.constant(v, "f32") if source else f.argument(v.shape) for v in (fused, up, down)]
    third = f.slice(arrays[0], [50, 0], [48, 48], [1, 1])
    merged = f.apply("arith.addf", "nk,nk->nk", third, f.contract("nr,rk->nk", *arrays[1:]))
    rounded = f.cast("extf", f.cast("truncf", merged, "f16"), "f32")
    repeated = f.generic("nk->bkn", [rounded], "f32", "%r = arith.negf %a : f32", extents={"b": 2})
    return f.finish(f.contract("bmk,bkn->bmn", rows, repeated))


want = x.astype("f8") @ -(fused[50:98] + up @ down).astype("f2").astype("f8").T
for kernel in [
    logos.compile(build(source="constants")),
    logos.compile(build(source=None), bind={1: fused, 2: up, 3: down}, threads=2),
]:
    np.testing.assert_allclose(kernel(x), want, atol=0.05)
    hoisted = kernel.ir("logos-hoist-packing")
    entry = re.search(r"func.func @f\(.*?return", hoisted, re.DOTALL)[0]
    assert re.findall(r"call @logos\.(\w+)|linalg\.", entry) == ["contract"], entry
