# RUN: %python %s reference
"""Random valid chains give exactly what an independent NumPy model gives."""

import argparse
import sys

import numpy as np
from random_chains import Program

import logos

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("targets", nargs="+")
parser.add_argument("--seeds", nargs=2, type=int, default=(0, 120), metavar=("FIRST", "END"))
options = parser.parse_args()

failures = 0
for seed in range(*options.seeds):
    program = Program(seed)
    for target in options.targets:
        try:
            found = logos.compile(program.text, target)(*program.arguments)
            np.testing.assert_array_equal(found.astype("f8"), program.expected.astype("f8"))
        except (logos.Error, AssertionError) as error:
            failures += 1
            print(f"seed {seed} on {target}: {error}\n{program.text}")
sys.exit(failures != 0)
