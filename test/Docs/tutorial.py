# RUN: %python %s %source
# RUN: logos-opt %examples/tutorial/mistake.mlir --verify-diagnostics
# RUN: logos-opt %examples/tutorial/2-stream.mlir --convert-logos-to-linalg
# RUN: logos-opt %examples/tutorial/3-weights.mlir --convert-logos-to-linalg
# RUN: logos-run %examples/tutorial/4-contract.mlir --target reference --output %t.npy
"""The tutorial quotes its files faithfully, and they compute what it says."""

import sys
from pathlib import Path

import numpy as np
import pages
from ml_dtypes import bfloat16

import logos

root = Path(sys.argv[1])
pages.check_quotes("docs/tutorial.md", "mlir")


def run(step, *arguments):
    return logos.compile(root / "examples/tutorial" / step, "reference")(*arguments).astype("f4")


rng = np.random.default_rng(0)
a, b = rng.integers(-8, 9, (64, 128)), rng.integers(-8, 9, (128, 64))
np.testing.assert_array_equal(run("1-place.mlir", a.astype(bfloat16)), a.T)
np.testing.assert_array_equal(run("4-contract.mlir", a.astype(bfloat16), b.astype(bfloat16)), a @ b)
