# RUN: %python %s reference cpu
"""Random valid chains give exactly what an independent NumPy model gives."""

import argparse
import subprocess
import sys

import numpy as np
from random_chains import Program

import logos

SEPARATOR = "\n// -----\n"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("targets", nargs="+")
parser.add_argument("--seeds", nargs=2, type=int, default=(0, 120), metavar=("FIRST", "END"))
options = parser.parse_args()
programs = {seed: Program(seed) for seed in range(*options.seeds)}


def transform(*passes):
    text = SEPARATOR.join(program.text for program in programs.values())
    command = ["logos-opt", "--split-input-file", *passes]
    return subprocess.check_output(command, input=text, text=True).split(SEPARATOR)


def agrees(seed, text, target):
    program = programs[seed]
    try:
        found = logos.compile(text, target)(*program.arguments)
        np.testing.assert_array_equal(found.astype("f8"), program.expected.astype("f8"))
    except (logos.Error, AssertionError) as error:
        print(f"seed {seed} on {target}: {error}\n{text}")
        return False
    return True


runs = [(seed, p.text, target) for seed, p in programs.items() for target in options.targets]
for seed, before, after in zip(programs, transform(), transform("--canonicalize"), strict=True):
    if before != after:
        runs.append((seed, after, "reference"))
failures = sum(not agrees(*run) for run in runs)
print(f"{failures} of {len(runs)} runs failed")
sys.exit(failures != 0)
