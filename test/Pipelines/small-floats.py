# RUN: %python %s
"""Small floats on the baseline CPU, where LLVM would call compiler-rt."""

import small_floats

small_floats.check(lanes=None)
small_floats.check(lanes=4)
