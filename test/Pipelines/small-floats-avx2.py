# REQUIRES: avx2, fma, f16c
# RUN: %python %s
"""Small floats where f16 has instructions of its own."""

import small_floats
from aot import AVX2

small_floats.check(lanes=None, attributes=AVX2)
small_floats.check(lanes=8, attributes=AVX2)
