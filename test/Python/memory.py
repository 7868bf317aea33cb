# AddressSanitizer keeps freed memory in quarantine.
# UNSUPPORTED: asan
# REQUIRES: slow
# RUN: %python %s
"""Compiling and dropping kernels, and calling them, does not grow the process."""

import ctypes
import gc
import sys
from pathlib import Path

import matmul
import numpy as np

import logos


class Heap(ctypes.Structure):
    _fields_ = [(f"field{i}", ctypes.c_size_t) for i in range(10)]


mallinfo = ctypes.CDLL(None).mallinfo2
mallinfo.restype = Heap


def measure():
    """The bytes that malloc has handed out, Python's objects, and the mapped pages."""
    # Python keeps freed tuples for reuse until it collects.
    gc.collect()
    heap = mallinfo()
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    return np.array([heap.field4 + heap.field7, sys.getallocatedblocks(), pages])


def cycle(number):
    # Shapes differ, so that nothing is found in a table and kept only once.
    k = 1 + number % 5
    a, b = np.ones((1, k), np.float32), np.full((k, 1), number, np.float32)
    text = matmul.program(1, 1, k, "f32").replace("@main", f"@cycle{number}")
    kernel = logos.compile(text, bind={1: b})
    for _ in range(10):
        assert kernel(a) == kernel(memoryview(a), out=np.empty((1, 1), np.float32)) == k * number


for number in range(30):
    cycle(number)
before = measure()
for number in range(30, 1030):
    cycle(number)
growth = measure() - before
print("growth in heap bytes, Python objects and pages:", *growth)
# One small allocation, object or page for each cycle would exceed these.
assert (growth < [30_000, 500, 500]).all()
