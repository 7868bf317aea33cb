# REQUIRES: avx2, fma, f16c
# RUN: %python %s
"""Holds vector math to the bounds in docs/numerics.md.

Tries every 2039th f32, or every Nth with the argument N.
"""

import math
import sys

import lanewise
import numpy as np
from aot import Library
from ulps import ulps

COUNT = 2**18
BOUNDS = {
    "exp": (np.exp, 1.1),
    "exp2": (np.exp2, 1.1),
    "log": (np.log, 1.1),
    "log2": (np.log2, 2),
    "erf": (np.vectorize(math.erf), 7),
    "tanh": (np.tanh, 6),
    **{op: (getattr(np, op), 0.51) for op in ("sin", "cos", "expm1", "log1p")},
    "rsqrt": (lambda x: 1 / np.sqrt(x), 1.5),
    "sqrt": (np.sqrt, 0.5),
}
EDGES = [0, 1e-45, 1.1754944e-38, 1, 88.72283, 88.72284, 103.97, 128, 150, 3.4028235e38, np.inf]


def inputs(stride):
    yield np.resize(np.float32([*EDGES, *(-x for x in EDGES), -0.0, np.nan]), COUNT)
    yield np.linspace(-10, 10, COUNT, dtype=np.float32)
    for start in range(0, 2**32, COUNT * stride):
        yield (start + stride * np.arange(COUNT)).astype(np.uint32).view(np.float32)


functions = [
    lanewise.function(op, f"math.{op} %v0 : {{x}}", ["f32"], "f32", COUNT, 8) for op in BOUNDS
]
library = Library(lanewise.module(functions), "--logos-to-cpu=tier=avx2")
stride = int(sys.argv[1]) if sys.argv[1:] else 2039
failed = []
with np.errstate(all="ignore"):
    for op, (oracle, bound) in BOUNDS.items():
        worst = (0, 0)
        for x in inputs(stride):
            error = ulps(library(op, x, like=x), oracle(x.astype(np.float64)))
            worst = max(worst, (error.max(), x[error.argmax()]))
        print(f"{op}: {worst[0]:.2f} ulp at {worst[1]}")
        if worst[0] > bound:
            failed.append(op)
assert not failed, failed
