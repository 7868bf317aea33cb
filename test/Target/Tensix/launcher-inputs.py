# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""A launcher reads files whose values fit, and refuses others before it opens a device."""

import runpy
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import ml_dtypes
import numpy as np
from numpy.testing import assert_array_equal
from runs import INPUTS, call, write

call(INPUTS / "prime_dims_i8.mlir", "--target=tensix", "-o", ".", tool="logos-compile")
sys.modules["ttnn"] = MagicMock()
read_npy = runpy.run_path("main_launcher.py")["read_npy"]

ones = np.ones(2, ml_dtypes.bfloat16)
for saved, wanted in (
    (np.int64([-128, 127]), np.int8([-128, 127])),
    (np.uint8([255, 1]), np.int8([-1, 1])),
    (np.array([1, 2], ">i4"), np.int32([1, 2])),
    (np.float64([0.1, 2]), np.float32([0.1, 2])),
    (ones, ones),
    (ones.view("u2"), ones),
    (np.ones(2), ones),
    (np.ones(2, np.float32), ones),
):
    np.save("a.npy", saved)
    assert_array_equal(read_npy(Path("a.npy"), wanted.dtype, [2]), wanted, strict=True)


def refuses(message, *flags):
    command = [sys.executable, "main_launcher.py", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and message in done.stderr, done
    assert "Traceback" not in done.stderr, done


# It has the names of formats and fidelities, and no device.
write("ttnn.py", "from unittest.mock import Mock\nint8 = int32 = MathFidelity = Mock()")
for saved, message in (
    (np.full((37, 67), 300), "the value 300 does not fit int8"),
    (np.full((37, 67), 1.9), "the value 1.9 does not fit int8"),
    (np.ones((37, 67), np.complex64), "holds complex64, but the program needs int8"),
    (np.ones(2, np.int8), "has the shape [2]"),
):
    np.save("a.npy", saved)
    refuses(f"error: a.npy: {message}", "--input=a.npy", "--input=a.npy")
refuses("error: missing.npy:", "--expect=missing.npy")
refuses("error: the program has 2 argument(s)", "--input=a.npy")
refuses("error: unrecognized arguments", "--fast")
