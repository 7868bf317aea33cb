# RUN: %python %s
"""A thousand layers become a thousand chains, and still compute."""

import numpy as np

import logos

LAYERS = 1000
body = "".join(
    f"""
    %p{i} = linalg.matmul ins(%x{i}, %w : !t, !t) outs(%x{i} : !t) -> !t
    %x{i + 1} = linalg.mul ins(%p{i}, %w : !t, !t) outs(%p{i} : !t) -> !t"""
    for i in range(LAYERS)
)
text = f"""!t = tensor<4x4xi32>
func.func @main(%x0: !t, %w: !t) -> !t {{{body}
    return %x{LAYERS} : !t
}}"""

x, w = np.random.default_rng(0).integers(-99, 99, (2, 4, 4), np.int32) | 1
kernel = logos.compile(text, bind={1: w})
assert kernel.explain().count("plan ") == LAYERS
found = kernel(x)
for _ in range(LAYERS):
    x = (x @ w + x) * w
assert x.any()
np.testing.assert_array_equal(found, x)
