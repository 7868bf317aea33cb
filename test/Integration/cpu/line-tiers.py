# REQUIRES: qemu
# RUN: %python %s
"""Sorts, running folds and scatters give the same bits on other tiers, and stay in their arrays."""

import numpy as np
from line_ops import Cumulate, Scatter, Sort, check
from machines import Machine

CASES = [
    Sort((3, 300), "f64", 1, True),
    Sort((2, 500), "f16", 1, kept=5),
    Sort((20_001,), "f32", 0),
    Cumulate((9, 37), "f32", 0, "Add"),
    Scatter((5, 37), "bf16", 0, (12, 1), "Max"),
]
text = "".join(case.text(name=f"f{number}") for number, case in enumerate(CASES))
rng = np.random.default_rng(0)

for tier in ("Scalar", "Avx512", "NeonWiden"):
    with Machine(text, tier, threads=2) as machine:
        for number, case in enumerate(CASES):
            arguments = case.draw(rng)
            with np.errstate(all="ignore"):
                arrays = arguments + [np.zeros_like(each) for each in case.expect(*arguments)]
            written = range(len(arguments), len(arrays))
            status, *results = machine.update(f"f{number}", arrays, written)
            assert status == 0, (tier, case)
            check(case, arguments, tuple(results))
