# REQUIRES: avx2, fma
# RUN: %python %s
"""With stationary weights a row's bits do not depend on the batch, or on other rows."""

import matmul
import numpy as np

import logos

rng = np.random.default_rng(0)
for element, n, k in [("f32", 37, 2501), ("bf16", 70, 129), ("f32", 1, 77)]:
    a, b = matmul.random(rng, (29, k), element), matmul.random(rng, (k, n), element)

    def run(rows, b=b, element=element):
        text = matmul.program(len(rows), b.shape[1], b.shape[0], element)
        return logos.compile(text, tier="avx2", bind={1: b})(rows)

    whole = run(a)
    for rows in (slice(0, 1), slice(28, 29), slice(3, 5), slice(10, 23)):
        np.testing.assert_array_equal(run(a[rows]).view(np.uint32), whole[rows].view(np.uint32))

    a[7] = np.nan
    spoiled = run(a)
    assert np.isnan(spoiled[7]).all()
    np.testing.assert_array_equal(np.delete(spoiled, 7, 0), np.delete(whole, 7, 0))
