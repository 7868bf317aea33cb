# RUN: rm -rf %t && mkdir %t && cd %t && %python %s 60
"""A launcher's NumPy gives what the reference does, for random work on integers and masks."""

import random
import runpy
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import random_linalg
from choices import Choices
from runs import write

import logos

sys.modules["ttnn"] = MagicMock()
card = SimpleNamespace(arch=lambda: "blackhole")
random_linalg.ELEMENTS = ["i32", "i64", "i8", "i1", "i16"]
random_linalg.EXTENTS = [2, 1, 3, 5, 8]
random_linalg.LARGE_EXTENTS = [33]

count, compared = int(sys.argv[1]), 0
for seed in range(count):
    source, rng = random.Random(seed), np.random.default_rng(seed)
    text = random_linalg.Graph(Choices([[]] * source.randint(2, 5), source), finite=True).text
    command = ["logos-compile", write("p.mlir", text), "--target=tensix", "-o", "."]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        assert "Tensix" in done.stderr or "a launcher has no" in done.stderr, (seed, done.stderr)
        continue
    model = runpy.run_path("f_launcher.py")["MODEL"]
    if model.tensors:
        continue
    arguments = [
        np.asarray(rng.integers(-100, 100, shape) % (2 if dtype == np.bool_ else -201), dtype)
        for dtype, shape in model.arguments
    ]
    wanted = logos.compile(text, "reference")(*arguments)
    wanted = wanted if isinstance(wanted, tuple) else (wanted,)
    for found, right in zip(model.run(card, *arguments), wanted, strict=True):
        tolerance = 1e-5 if right.dtype.kind not in "biu" else 0
        np.testing.assert_allclose(found * 1, right * 1, tolerance, err_msg=f"{seed}\n{text}")
    compared += 1
assert compared > count / 3, compared
