# REQUIRES: avx2, fma
# RUN: %python %s
"""Convolutions sum tap by tap and channel by channel, whatever their layout, blocks and threads."""

import random

import numpy as np
from sliding import Convolution, draw_convolution

import logos

rng, source = np.random.default_rng(0), random.Random(0)


def run(c, x, w, stationary=True, **options):
    caches = source.choice(["", "attributes {logos.caches = array<i64: 1024, 4096>}"])
    x, w = c.lay_out(x), c.lay_out(w, is_filter=True)
    options |= {"bind": {1: w}} if stationary else {}
    kernel = logos.compile(f"module {caches} {{{c.write()}}}", tier="avx2", **options)
    assert "contract" in kernel.explain() and "plain loops" not in kernel.explain(), c
    return (kernel(x) if stationary else kernel(x, w)), kernel


for _ in range(60):
    c = draw_convolution(source, element=source.choice(["f32"] * 3 + ["bf16", "i8"]))
    x, w = c.draw(rng)
    got, _ = run(c, x, w, source.random() < 0.7, threads=source.choice([1, 3]))
    np.testing.assert_array_equal(got, c.compute(x, w), err_msg=str(c))

# K is cut within a row of the window, and no matrix of windows is stored.
c = Convolution(2, 1, 200, 24, (9, 11), (3, 3), padding=1)
x, w = c.draw(rng)
for _ in range(3):
    got, kernel = run(c, x, w)
    np.testing.assert_array_equal(got, c.compute(x, w))
    assert "rows read in place" in kernel.explain()

for _ in range(16):
    sizes = {"inputs": source.choice([16, 32, 48, 96]), "outputs": source.choice([8, 40])}
    c = draw_convolution(source, image=(8, 7), taps=(3, 3), groups=source.choice([1, 2]), **sizes)
    c.stride, c.dilation = min(c.stride, 2), 1
    bits, group, integers = source.choice([4, 8]), source.choice([0, 32]), source.random() < 0.6
    x, w = c.draw(rng)
    knobs = {"weights": f"i{bits}", "group": group, "activations": "i8" if integers else "own"}
    got, kernel = run(c, x, w, **knobs)
    right = c.compute_quantized(x, w, bits, group, integers)
    np.testing.assert_array_equal(got, right, err_msg=f"{c} {knobs}")
    assert f"packed as i{bits}" in kernel.explain(), kernel.explain()
