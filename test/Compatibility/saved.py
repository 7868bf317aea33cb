# RUN: %python %s
"""Kernels and a decoder in each version of the format still load, and give their results."""

from pathlib import Path

import numpy as np
from runs import refusal

import logos
from logos._archive import VERSION

for version in range(1, VERSION + 1):
    folder = Path(__file__).parent / f"Inputs/saved-{version}"
    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    weights = np.arange(6, dtype=np.float32).reshape(3, 2) / 2

    # It adds `x @ weights` to its state, and was called once with `x`.
    static = logos.load(folder / "static.logos")
    assert (static(x) == 2 * x @ weights).all()

    # `x @ weights` for any number of rows, with a budget. It was called with two.
    dynamic = logos.load(folder / "dynamic.logos")
    for rows in x, x[:1]:
        assert (dynamic(rows) == rows @ weights).all() and dynamic.measured_error <= 1e-6

    # `forward(self, pair, *, scale)` gives `(scale * (pair[0] - pair[1]) @ weights, None)`, for up
    # to 8 rows and a scale of 2. It negates a single row.
    module = logos.load(folder / "module.logos")
    for rows, sign in (x, 1), (x[1:], -1):
        result, nothing = module([3 * rows, rows], scale=2)
        assert (result == sign * 4 * rows @ weights).all() and nothing is None
    assert "was 2" in refusal(module, [x, x], scale=3)

    # A GPT-2 of one layer. The logits are PyTorch's.
    sequence = logos.load(folder / "decoder.logos").start()
    logits = np.concatenate([sequence.feed([1, 4]), sequence.feed([2])])
    np.testing.assert_allclose(logits, np.load(folder / "logits.npy"), atol=1e-5)
