# REQUIRES: avx2, fma
# RUN: %python %s
"""With stationary weights a row's bits do not depend on the batch, or on other rows."""

import matmul
import numpy as np

import logos

rng = np.random.default_rng(0)
# The last weights are converted to floats before the product.
for element, stored, n, k in [
    ("f32", "f32", 37, 2501),
    ("bf16", "bf16", 70, 129),
    ("f32", "f32", 1, 77),
    ("f32", "i8", 40, 300),
]:
    a, b = matmul.random(rng, (29, k), element), matmul.random(rng, (k, n), stored)

    def run(rows, b=b, element=element, stored=stored):
        k, n = b.shape
        text = matmul.program(len(rows), n, k, element)
        text = text.replace(f"<{k}x{n}x{element}>", f"<{k}x{n}x{stored}>")
        return logos.compile(text, tier="avx2", bind={1: b})(rows)

    whole = run(a)
    for rows in (slice(0, 1), slice(28, 29), slice(3, 5), slice(10, 23)):
        np.testing.assert_array_equal(run(a[rows]).view(np.uint32), whole[rows].view(np.uint32))

    a[7] = np.nan
    spoiled = run(a)
    assert np.isnan(spoiled[7]).all()
    np.testing.assert_array_equal(np.delete(spoiled, 7, 0), np.delete(whole, 7, 0))
