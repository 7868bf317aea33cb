# REQUIRES: qemu, avx2
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Attention is one kernel under any mask, has the bits of its parts, and hides what is masked."""

import numpy as np
from attentions import ARRAYS, MASKS, draw, write_attention
from dynamic import bound
from machines import TIERS, Machine
from runs import call, write

import logos


def fuse(text, **options):
    kernel = logos.compile(text, tier="avx2", **options)
    assert "into attention" in kernel.explain(), kernel.explain()
    return kernel


def split(text):
    """The same nests, in a form that the fuser leaves alone."""
    passes = ["--convert-linalg-to-plan", "--logos-fuse"]
    nests = call(write("attention.mlir", text), *passes, tool="logos-opt").stdout
    kernel = logos.compile(nests, tier="avx2", threads=1, order="ascending")
    assert "into attention" not in kernel.explain()
    return kernel


for mask in MASKS:
    for shape in (2, 3, 37, 45, 20), (3, 2, 5, 1100, 70):
        arrays, seen, right = draw(mask, *shape)
        kernel = fuse(text := write_attention(mask, *shape), threads=2)
        got = kernel(*arrays)
        np.testing.assert_allclose(got, right, atol=1e-4)
        assert np.array_equal(got, split(text)(*arrays)), mask

        # A key and a value that are not numbers reach only the queries that see them.
        arrays[1][:, 3], arrays[2][:, 3], arrays[2][:, 43] = np.nan, np.nan, np.inf
        spoilt, blind = kernel(*arrays), ~(seen[:, 3] | seen[:, 43])
        assert np.array_equal(spoilt[:, :, blind], got[:, :, blind]), mask
        assert np.isnan(spoilt[:, :, seen[:, 3]]).all(), mask

    bounds = {"arg0": [60], "arg1": [1500], "arg2": [1500]}
    bounds |= {"arg3": [60, 1500]} if mask in ARRAYS else {}
    text = bound(write_attention(mask, 2, 3, "?", "?", 20), **bounds)
    kernel = fuse(text)
    for queries, keys in (1, 1), (1, 1500), (3, 7), (16, 17), (60, 1030):
        arrays, _, right = draw(mask, 2, 3, queries, keys, 20)
        got = kernel(*arrays)
        np.testing.assert_allclose(got, right, atol=1e-4)
    assert np.array_equal(got, fuse(write_attention(mask, 2, 3, 60, 1030, 20))(*arrays))

# A second number may undo a mask, or bring the other keys lower still.
kernel = fuse(text := write_attention("twice", 1, 1, 20, 40, 8))
parts, arrays = split(text), draw("none", 1, 1, 20, 40, 8)[0]
late = np.float32(np.arange(40) >= 30) * np.ones((20, 1), "f")
for first, second in (-3e38 * late, 3e38 * late), (-1e30 - 3e29 * late, -1e30 * (1 - late)):
    assert np.array_equal(kernel(*arrays, first, second), parts(*arrays, first, second))

# Sums over this many keys cascade once more, and start a second accumulator.
text, (arrays, _, right) = (
    write_attention("none", 1, 3, 2, 70000, 3),
    draw("none", 1, 3, 2, 70000, 3),
)
got = fuse(text)(*arrays)
np.testing.assert_allclose(got, right, atol=1e-4)
assert np.array_equal(got, split(text)(*arrays))

text = bound(write_attention("causal", 2, 3, "?", "?", 20), arg0=[40], arg1=[40], arg2=[40])
cases, kernel = [draw("causal", 2, 3, n, n, 20) for n in (1, 5, 33)], fuse(text)
for tier in TIERS:
    with Machine(text, tier) as machine:
        for number, (arrays, _, right) in enumerate(cases):
            expected = kernel(*arrays)
            got = machine.call("f", arrays, 0 * expected, number % 2, [right.shape[2]] * 3)
            np.testing.assert_allclose(got, right, atol=1e-4)
            assert tier == "Scalar" or np.array_equal(got, expected), tier
