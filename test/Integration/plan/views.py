# RUN: %python %s
"""Slices, inserts, concatenation and padding around kernels, on every target, against NumPy.

The values are small integers, so that every target's sums are exact.
"""

import re

import numpy as np
from generics import Function

import logos

TARGETS = ("cpu", "tensix", "cuda-emulated")
rng = np.random.default_rng(0)


def draw(*shape):
    return rng.integers(-3, 4, shape).astype(np.float32)


def draw_window(shape):
    """The offsets, sizes and steps of a slice, and the same for NumPy."""
    offsets = [int(rng.integers(n)) for n in shape]
    steps = [int(rng.choice([1, 1, 2, 3])) for _ in shape]
    most = [(n - at - 1) // step + 1 for n, at, step in zip(shape, offsets, steps, strict=True)]
    sizes = [int(rng.integers(1, n + 1)) for n in most]
    ends = [at + n * step for at, n, step in zip(offsets, sizes, steps, strict=True)]
    return (offsets, sizes, steps), tuple(map(slice, offsets, ends, steps))


class Program:
    """Each value is a pair: of the IR, and of NumPy."""

    def __init__(self):
        self.f, self.arrays = Function(), []
        self.values = [self.fresh(*(int(rng.choice([2, 9, 33, 70])) for _ in "ij"))]
        steps = [self.slice, self.insert, self.concat, self.pad, self.negate, self.multiply]
        steps += [self.reshape]
        for step in rng.choice(steps, rng.integers(2, 7)):
            self.values.append(step(*self.values[-1 if rng.random() < 0.7 else 0]))
        self.results = [x for x in self.values[1:-1] if rng.random() < 0.3] + self.values[-1:]

    def fresh(self, *shape):
        self.arrays.append(draw(*shape))
        return self.f.argument(shape), self.arrays[-1]

    def part(self, *shape):
        """A tensor that a kernel may be able to write in place."""
        if rng.random() < 0.5:
            return self.multiply(*self.fresh(shape[0], 5), columns=shape[1])
        return self.negate(*self.fresh(*shape))

    def slice(self, x, array):
        window, index = draw_window(x.shape)
        return self.f.slice(x, *window), array[index]

    def insert(self, x, array):
        window, index = draw_window(x.shape)
        array = array.copy()
        part, array[index] = self.part(*window[1])
        return self.f.insert(part, x, *window), array

    def concat(self, x, array):
        axis, shape = int(rng.integers(2)), list(x.shape)
        shape[axis] = int(rng.choice([1, 7, 32]))
        values, arrays = zip(*[(x, array), self.part(*shape)][:: rng.choice([1, -1])], strict=True)
        return self.f.concat(axis, *values), np.concatenate(arrays, axis)

    def pad(self, x, array):
        low, high, filler = *rng.integers(0, 4, (2, 2)).tolist(), float(rng.integers(2))
        padded = np.pad(array, list(zip(low, high, strict=True)), constant_values=filler)
        return self.f.pad(x, low, high, filler), padded

    def reshape(self, x, array):
        return self.f.reshape(x, x.shape[::-1]), array.reshape(x.shape[::-1])

    def negate(self, x, array):
        return self.f.apply("arith.negf", "ij->ij", x), -array

    def multiply(self, x, array, columns=34):
        # Tensix multiplies no more bits than these.
        if np.abs(array).max() > 255:
            return x, array
        whole, weights = self.fresh(x.shape[1] + 1, columns + 2)
        w = self.f.slice(whole, [1, 2], [x.shape[1], columns], [1, 1])
        return self.f.contract("ik,kj->ij", x, w), array @ weights[1:, 2:]


for _ in range(25):
    program = Program()
    values, want = zip(*program.results, strict=True)
    text = program.f.finish(*values)
    bound = {i: array for i, array in enumerate(program.arrays) if i and rng.random() < 0.4}
    free = [array.copy() for i, array in enumerate(program.arrays) if i not in bound]
    for target in TARGETS:
        kernel = logos.compile(text, target, bind=bound)
        assert "remark" not in kernel.explain(), text
        # A write in place spoils neither an argument nor the weights.
        for _ in range(2):
            got = kernel(*free)
            np.testing.assert_equal(got if len(want) > 1 else (got,), want, f"{target}\n{text}")

# Two products take halves of one weight, and write halves of one result. Nothing is copied.
f = Function()
x, w = f.argument((8, 64)), f.argument((64, 128))
halves = [f.contract("ik,kj->ij", x, f.slice(w, [0, at], [64, 64], [1, 1])) for at in (64, 0)]
text, arrays = f.finish(f.concat(1, *halves)), [draw(8, 64), draw(64, 128)]
for target in TARGETS:
    kernel = logos.compile(text, target, bind={1: arrays[1]})
    np.testing.assert_array_equal(kernel(arrays[0]), np.roll(arrays[0] @ arrays[1], 64, 1))
    assert len(re.findall(r"(?m)^plan \d", kernel.explain())) == 2, kernel.explain()
