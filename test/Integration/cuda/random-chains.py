# RUN: %python %s
"""A random chain gives exactly what its NumPy model gives, or is refused for having no Plan."""

import itertools
import sys

import gpu
import numpy as np
from random_chains import Program

import logos

KNOBS = [{}, {"schedule": "Cyclic", "writers": 3}, {"writers": 2}]
seeds = range(int(sys.argv[1]) if sys.argv[1:] else 90)
ran = 0
for seed, knobs in zip(seeds, itertools.cycle(KNOBS), strict=False):
    program = Program(seed)
    try:
        kernel = gpu.build(program.text, **knobs)
    except logos.Error as error:
        assert "cannot run on a GPU: " in str(error), (seed, error)
        continue
    found = kernel(*program.arguments).astype("f8")
    np.testing.assert_array_equal(found, program.expected.astype("f8"), err_msg=f"seed {seed}")
    ran += 1
print(f"{ran} of {len(seeds)} ran")
assert ran > len(seeds) / 2
