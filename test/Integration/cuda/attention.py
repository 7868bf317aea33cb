# RUN: %python %s
"""Attention is one launch, and a query's bits depend only on the keys that it sees."""

import gpu
import numpy as np
from attentions import ARRAYS, MASKS, draw, write_attention
from dynamic import bound

KNOBS = [{}, {"writers": 1}, {"schedule": "Cyclic", "writers": 3}, {"writers": 2}, {}]


def fuse(text, **knobs):
    kernel = gpu.build(text, **knobs)
    # With bounds, these check the extents and copy the arrays.
    others = "clear", "check", "slice", "merged"
    assert [name for name in gpu.launches(kernel) if name not in others] == ["attention"]
    return kernel


for mask, knobs in zip(MASKS, KNOBS, strict=True):
    # The second has values that take two windows.
    for shape in (2, 3, 7, 45, 20), (1, 2, 5, 150, 141):
        arrays, seen, right = draw(mask, *shape)
        kernel = fuse(write_attention(mask, *shape), **knobs)
        got = kernel(*arrays)
        np.testing.assert_allclose(got, right, atol=1e-4)

        arrays[2][:, 3], arrays[2][:, 43] = np.nan, np.inf
        spoilt, blind = kernel(*arrays), ~(seen[:, 3] | seen[:, 43])
        assert np.array_equal(spoilt[:, :, blind], got[:, :, blind]), mask
        assert np.isnan(spoilt[:, :, seen[:, 3]]).all(), mask

    kernels = []
    for room in (300, 5000):
        bounds = {"arg0": [6], "arg1": [room], "arg2": [room]}
        bounds |= {"arg3": [6, room]} if mask in ARRAYS else {}
        kernels.append(fuse(bound(write_attention(mask, 1, 2, "?", "?", 4), **bounds), **knobs))
    for queries, keys in (1, 1), (3, 7), (6, 300):
        arrays, _, right = draw(mask, 1, 2, queries, keys, 4)
        got = kernels[0](*arrays)
        np.testing.assert_allclose(got, right, atol=1e-4)
        gpu.assert_same_bits(kernels[1](*arrays), got)
    gpu.assert_same_bits(fuse(write_attention(mask, 1, 2, 6, 300, 4), **knobs)(*arrays), got)
    # These keys are more than shared memory keeps the scores of.
    arrays, _, right = draw(mask, 1, 2, 1, 4500, 4)
    np.testing.assert_allclose(kernels[1](*arrays), right, atol=1e-4)

# Keys that are masked and keys that are absent give the same bits.
kernel = fuse(
    bound(write_attention("causal", 1, 1, "?", "?", 8), arg0=[40], arg1=[200], arg2=[200])
)
(q, k, v), _, _ = draw("causal", 1, 1, 40, 200, 8)
gpu.assert_same_bits(kernel(q, k, v), kernel(q, k[:, :40], v[:, :40]))
gpu.assert_same_bits(kernel(q, k, v)[:, :, :3], kernel(q[:, :, :3], k[:, :3], v[:, :3]))

# The keys and values outside a window are not read.
if gpu.TARGET == "cuda-emulated":
    kernel = fuse(write_attention("window", 1, 1, 2, 900, 16))
    kernel(*draw("window", 1, 1, 2, 900, 16)[0])
    assert kernel.bytes_read < 20 * 16 * 4, kernel.bytes_read
