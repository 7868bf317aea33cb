# RUN: %python %s
"""The C ABI of lowered programs, through mlir-translate and llc."""

import ctypes
from pathlib import Path

import numpy as np
from aot import Library
from numpy.testing import assert_array_equal

library = Library((Path(__file__).parent / "Inputs" / "abi.mlir").read_text())
x = np.arange(6, dtype=np.float32).reshape(2, 3) - 2


def check(name, inputs, expected):
    """Compares every result, and checks that no input was written."""
    before = [array.copy() for array in inputs]
    results = [np.full_like(array, 99) for array in expected]
    assert library.status(name, *inputs, *results) == 0, name
    for actual, wanted in zip(results + inputs, expected + before, strict=True):
        assert_array_equal(actual, wanted, name, strict=True)


def i32(value):
    return np.array(value, np.int32)


def u8(value):
    return np.array(value, np.uint8)


check("results", [x], [x + x, x + x, x, np.float32([1, 2]), (x * x).ravel()])
check("accumulate", [x, x.T.copy(), x[:, :2].copy()], [x[:, :2] + x @ x.T])
check("scalars", [i32(7), i32(5)], [i32(12), i32(35)])
check("empty", [np.zeros((3, 0), np.float32)], [np.zeros((3, 0), np.float32)])
check("unsigned", [u8([200, 3])], [i32([200, 3]), u8([255, 1]), u8([200, 3]).view("i1")])
check("flags", [x, x > 0], [x < 0, np.where(x > 0, x, -x), np.array([True, False, True])])
check(
    "nibbles",
    [u8([[0x8F, 0xA7], [0x21, 0x03]])],
    [i32([[-1, -8, 7], [1, 2, 3]]), u8([[0x0E, 0x0E], [0x42, 0x06]])],
)
check("resource", [], [np.float32([1, -2])])
check("calls", [x], [4 * x, 2 * x])
check("strided", [x], [x[:, ::2].copy(), np.pad(x, ((1, 0), (0, 1)))])
check("loop", [x, np.array(3)], [x[::-1] * 8])
check("initialized", [], [i32([42] * 4)])
check("divide", [i32([7, -9]), i32([2, 3])], [i32([3, -3])])
check("lookup", [x, np.array(2)], [np.array(x[1, 2])])

# A kernel reads a tensor that a later op would like to overwrite in place.
check("kernel_reads_old_value", [x], [2 * x + 1, 4 * x])

buffer = np.zeros(3, np.float32)
assert library.status("buffer", x[0].copy(), buffer) == 0
assert_array_equal(buffer, x[0])
assert ctypes.c_int64.in_dll(library.handle, "logos_packed_packed_bytes").value == 192

# Each failure has its own status, and none is a signal.
out = i32([0, 0])
statuses = [
    library.status("divide", i32([1, 1]), i32([1, 0]), out),
    library.status("divide", i32([-(2**31), 1]), i32([-1, 1]), out),
    library.status("lookup", x, np.array(3), out),
]
assert len(set(statuses)) == 3 and min(statuses) >= 2, statuses
