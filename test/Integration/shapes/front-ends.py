# RUN: %python %s %S/Inputs
"""What front ends write around `?`, against NumPy and PyTorch."""

import sys
from pathlib import Path

import ml_dtypes
import numpy as np
from dynamic import integers

import logos

inputs = Path(sys.argv[1])
rng = np.random.default_rng(0)


def load(entry):
    return logos.compile(inputs / "idioms.mlir", entry=entry)


def same(found, wanted):
    np.testing.assert_array_equal(found, wanted, strict=True)


def refuses(kernel, message, *arguments):
    try:
        kernel(*arguments)
    except logos.Error as error:
        assert "idioms.mlir:" in str(error) and message in str(error), error
    else:
        raise AssertionError(message)


add, repeat = load("broadcast"), load("branch")
for m, n in ((5, 5), (5, 1), (1, 4), (0, 1)):
    x, y = integers(rng, m, 3), integers(rng, n, 3)
    same(add(x, y), x + y)
    assert "left alone" not in add.explain()
refuses(add, "assertion failed: cannot broadcast", integers(rng, 2, 3), integers(rng, 3, 3))
for n in (1, 4):
    x, y = integers(rng, 4), integers(rng, n)
    same(repeat(x, y), x + y)
refuses(repeat, "disagree", x, y[:2])

views = load("views")
for n in (2, 6):
    x = integers(rng, n, 4)
    rest = x.reshape(-1, 2, 4)[:, 1].reshape(-1)[4:]
    same(views(x), np.concatenate([np.pad(rest, (1, n)), rest]).reshape(1, -1))
refuses(views, "cannot reshape [3, 4] to [1, 2, 4]", integers(rng, 3, 4))

x = integers(rng, 7)
same(load("loop")(x), x * 8)
same(load("tiles")(x), -x)
same(load("range")(x), np.arange(4, dtype=np.float32))
same(load("static_arguments")(x[:4]), -x[:4])
buffer = np.zeros(7, np.float32)
load("buffers")(x, buffer)
same(buffer, x)
refuses(load("buffers"), "disagree", x, buffer[:3])
refuses(load("cast"), "'tensor<7xf32>' is cast to 'tensor<4xf32>'", x)
refuses(load("data"), "do not follow from those of the arguments", x, 3)
same(load("checked_late")(x, 7), -x)
refuses(load("checked_late"), "assertion failed", x, 6)

# Through f32 this is a tie, which rounds down. One rounding would go up.
x = np.float64([1 + 2.0**-8 + 2.0**-40])
same(load("rounds_twice")(x), np.ones(1, ml_dtypes.bfloat16))

encoder, arrays = logos.compile(inputs / "encoder.mlir"), np.load(inputs / "encoder.npz")
for shape in ("3x12", "1x1", "2x5"):
    found = encoder(arrays[f"ids{shape}"], arrays[f"mask{shape}"])
    np.testing.assert_allclose(found, arrays[f"tokens{shape}"], atol=2e-5)
