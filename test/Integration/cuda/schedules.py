# RUN: %python %s
"""Both schedules give the bits of a NumPy fold in the order that they promise."""

import itertools

import gpu
import numpy as np
import smem_kernels

rng = np.random.default_rng(0)
for schedule, writers in itertools.product(gpu.SCHEDULES, [1, 2, 3, 4, 8]):
    sums = smem_kernels.variety(schedule, writers)
    arrays = [(each.random_partials(rng), each.empty_result()) for each in sums]
    gpu.build(smem_kernels.module(sums))(*itertools.chain(*arrays))
    for each, (partials, result) in zip(sums, arrays, strict=True):
        gpu.assert_same_bits(result, each.expected(partials), each)
        # The data must be able to tell the schedules apart.
        if writers > 2 and each.result == "f32":
            each.schedule = "Slots" if schedule == "Cyclic" else "Cyclic"
            assert (result != each.expected(partials)).any(), each

# Partials of 2^24, 1 and -2^24 sum to 1 or to 0, by the order.
for schedule, chunks in {"Cyclic": [1, 0, 1], "Slots": [0, 0, 0]}.items():
    each = smem_kernels.whole(schedule, 3, (4, 48))
    partials, result = each.random_partials(rng), each.empty_result()
    partials[0] = np.reshape([2**24, 1, -(2**24)], (3, 1, 1))
    gpu.build(smem_kernels.module([each]))(partials, result)
    assert (result == np.repeat(chunks, 16)).all(), schedule
