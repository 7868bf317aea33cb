# RUN: %python %s
"""A row has the same bits alone and anywhere in any batch, though the boxes differ."""

import re

import gpu
import gpu_programs
import matmul
import numpy as np

rng = np.random.default_rng(0)
boxes = set()
for element, n, k, knobs in [
    ("bf16", 2200, 96, {"schedule": "Cyclic", "writers": 3}),
    ("bf16", 80, 1100, {}),
    ("f32", 70, 203, {"schedule": "Cyclic", "writers": 4}),
    ("f32", 1, 2500, {}),
]:
    a, b = matmul.random(rng, (70, k), element), matmul.random(rng, (k, n), element)
    everything = gpu.build(matmul.program(70, n, k, element), bind={1: b}, **knobs)(a)
    matmul.check(everything, a, b)
    for m in (1, 5, 19):
        rows = rng.choice(70, m)
        text = matmul.program(m, n, k, element, transpose_b=m == 5)
        # Nor does it matter whether the weights are packed ahead, or how they lie.
        if m == 5:
            found = gpu.build(text, **knobs)(a[rows], b.T)
        else:
            kernel = gpu.build(text, bind={1: b}, **knobs)
            boxes.update(re.findall(r"box +\d+ x (\d+)", kernel.explain()))
            found = kernel(a[rows])
        gpu.assert_same_bits(found, everything[rows], (element, n, k, m))
assert len(boxes) > 1, boxes

x = matmul.random(rng, (9, 3000), "f32")
for knobs in ({}, {"schedule": "Cyclic", "writers": 3}):
    everything = gpu.build(gpu_programs.softmax(9, 3000), **knobs)(x)
    gpu.assert_same_bits(gpu.build(gpu_programs.softmax(1, 3000), **knobs)(x[7:8]), everything[7:8])
