# RUN: %python %s
"""Threads change no bit, start only for work that is worth them, and survive their callers."""

import ctypes
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from products import Product

import logos

rng = np.random.default_rng(0)
SEVERAL_CORES = len(os.sched_getaffinity(0)) > 1


def count_threads():
    return len(list(Path("/proc/self/task").iterdir()))


def make(product):
    return product.text(), product.arguments(*product.draw(rng))


def on_rows(shape, op):
    tensor = f"tensor<{'x'.join(map(str, shape))}xf32>"
    text = f"""func.func @f(%x: {tensor}) -> {tensor} {{
      %e = tensor.empty() : {tensor}
      %r = linalg.{op} ins(%x : {tensor}) outs(%e : {tensor}) -> {tensor}
      return %r : {tensor}
    }}"""
    return text, [rng.uniform(-3, 3, shape).astype(np.float32)]


before = count_threads()
text, arguments = make(Product(16, 16, 16))
small = logos.compile(text, threads=8)
small(*arguments)
assert "too little work" in small.explain() and count_threads() == before

CASES = [
    make(Product(131, 257, 1031)),
    make(Product(50, 90, 333, "bf16", batch=5, transpose_b=True)),
    make(Product(1, 2001, 777, "f16", transpose_b=True)),
    make(Product(1, 4099, 500)),
    on_rows((301, 1001), "softmax dimension(1)"),
    on_rows((301, 1001), "softmax dimension(0)"),
    on_rows((1000003,), "exp"),
]
for text, arguments in CASES:
    serial = logos.compile(text, threads=1)(*arguments).view(np.uint32)
    for threads in (2, 7):
        kernel = logos.compile(text, threads=threads)
        assert "sharing" in kernel.explain(), text
        np.testing.assert_array_equal(kernel(*arguments).view(np.uint32), serial)
assert count_threads() > before or not SEVERAL_CORES

text, arguments = CASES[0]
kernel, alone = logos.compile(text, threads=2), logos.compile(text, threads=1)
expected = alone(*arguments)


def agrees(_=None):
    return all(np.array_equal(kernel(*arguments), expected) for _ in range(20))


# Children are forked while other callers have the pool in every state.
with ThreadPoolExecutor(4) as callers:
    calls = callers.map(agrees, range(16))
    for _ in range(6):
        if (child := os.fork()) == 0:
            signal.alarm(60)
            os._exit(0 if agrees() and (count_threads() > 1) == SEVERAL_CORES else 1)
        assert os.waitpid(child, 0)[1] == 0
    assert all(calls)

# Workers that started under one rounding mode follow a caller that has another.
TOWARD_ZERO = 0xC00 if os.uname().machine == "x86_64" else 0xC00000
assert ctypes.CDLL("libm.so.6").fesetround(TOWARD_ZERO) == 0
nearest, expected = expected, alone(*arguments)
assert agrees() and not np.array_equal(expected, nearest)
