"""What the GPU tests share. LOGOS_TEST_GPU=1 moves them from the emulator to hardware."""

import os
import re
import subprocess

import numpy as np

import logos

TARGET = "cuda" if os.environ.get("LOGOS_TEST_GPU") else "cuda-emulated"
SCHEDULES = ["Cyclic", "Slots"]


def build(text, **options):
    return logos.compile(text, TARGET, **options)


def launches(kernel, phase="run"):
    """The kind of each."""
    line = re.search(rf"^  {phase} +(.*)", kernel.explain().split("launches\n")[1], re.M)
    return re.findall(r"(\w+)_\d+", line[1] if line else "")


def opt(text, *passes):
    return subprocess.check_output(["logos-opt", *passes], input=text, text=True)


def bitcode(program, **options):
    """What the mock driver runs in place of the PTX: the last IR of the emulated target."""
    *_, last = logos.compile(program, "cuda-emulated", **options).stages().values()
    return last


def assert_same_bits(found, expected, label=""):
    assert found.dtype == expected.dtype, label
    np.testing.assert_array_equal(
        np.ascontiguousarray(found).view(np.uint8),
        np.ascontiguousarray(expected).view(np.uint8),
        err_msg=str(label),
    )
