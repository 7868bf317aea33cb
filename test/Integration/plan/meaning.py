# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Nests that have been turned back into linalg compute what their source does."""

import random

from choices import Choices
from random_linalg import Graph
from runs import call, write

FRONT = ["--logos-map-elementwise", "--logos-gather-terms", "--logos-split-divided-loops"]
FRONT += ["--convert-linalg-to-plan", "--logos-fuse=attention", "--convert-plan-to-linalg"]

for seed in range(30):
    source = random.Random(seed)
    text = Graph(Choices([[]] * source.randint(2, 8), source), finite=True).text
    if "cf.assert" in text:
        continue
    meaning = call(write("source.mlir", text), *FRONT, tool="logos-opt").stdout
    assert "plan." not in meaning
    count = text.partition("return ")[2].partition(" :")[0].count("%")
    files = [f"{i}.npy" for i in range(count)]
    call(write("meaning.mlir", meaning), "--target=reference", *(f"--output={x}" for x in files))
    call("source.mlir", "--target=reference", *(f"--check-file={x}" for x in files))
