# RUN: %python %s
"""i8 products are exact where saturating instructions are not, and their sums wrap."""

import itertools

import matmul
import numpy as np

import logos

# 2^17 products of -128 and -128 are exactly 2^31.
for k in (2, 2**17 + 1):
    kernel = logos.compile(matmul.program(7, 17, k, "i8"))
    for left, right in itertools.product((-128, 127), repeat=2):
        found = kernel(np.full((7, k), left, np.int8), np.full((k, 17), right, np.int8))
        np.testing.assert_array_equal(found, np.int64(k * left * right).astype(np.int32))
