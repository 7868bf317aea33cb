# RUN: %mpiexec -n 2 %python %s %examples
# RUN: %mpiexec -n 3 %python %s %examples
# RUN: %mpiexec -n 4 %python %s %examples
"""Chip digits are ranks, and partial sums are added in their order."""

import sys
from pathlib import Path

import numpy as np
from random_chains import Program
from ranks import CHIPS, compare, count_exchanges, count_packed, draw_arguments

import logos

rng = np.random.default_rng(0)

text = Path(sys.argv[1], "streams/reduce_scatter.mlir").read_text()
whole, own = compare(text, draw_arguments(text, rng), [1])
assert count_packed(own) <= count_packed(whole) * -(-4 // CHIPS) / 4
# One exchange scatters the partial sums, and one gathers the result.
assert count_exchanges(own) == 2 or CHIPS != 4

for chip in "K", "K % 2, K / 2":
    b = logos.Builder(K=4, N=8, X=4)
    lanes = b.argument("K, N", "f32").to_dm(chip=chip).fetch().collect().vector_init()
    parts = lanes.vector_map(lambda x: x * 2).vector_final().commit()
    x = np.array([[1e8], [3], [-1e8], [1]], "f4") + rng.standard_normal((4, 8), "f4")
    ordered = 2 * (x if chip == "K" else x[[0, 2, 1, 3]])
    for dm in (
        parts.chip_reduce("Add"),
        parts.chip_reduce("Add", chip="N / 2"),
        parts.chip_reduce("Add", chip="N % 4").chip_gather(chip="X").chip_scatter("N / 2"),
    ):
        _, own = compare(b.build(dm.from_dm("N")), [x])
        assert np.array_equal(own(x), sum(ordered)) and count_exchanges(own) > 0
    _, own = compare(b.build(parts.chip_gather(chip="N / 2").from_dm("K, N")), [x])
    assert np.array_equal(own(x), 2 * x)

for seed in range(12 * CHIPS, 12 * CHIPS + 12):
    compare((program := Program(seed)).text, program.arguments)
