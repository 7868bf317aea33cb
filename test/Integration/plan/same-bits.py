# REQUIRES: slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""A random program has the same bits with its kernels split, and after a trip through chains."""

import random
import re

from choices import Choices
from random_linalg import Graph
from runs import call, record, write

FRONT = ["--logos-map-elementwise", "--logos-gather-terms", "--logos-split-divided-loops"]
COUNT = 40


def hash_results(text, flags):
    return record(write("program.mlir", text), *flags)[0]["output_sha256"]


def optimise(text, *passes):
    return call(write("program.mlir", text), *passes, tool="logos-opt").stdout


def count_kernels(text):
    """Those that the CPU keeps whole."""
    return optimise(text, "--logos-select-cpu-kernels").count("plan.kernel")


def misdescribe(match):
    """The fuser would join split nests again, but leaves alone a kernel that the CPU splits."""
    return "plan.kernel " if match[1] else "plan.kernel rows(1) "


kinds, seed = [], 0
while len(kinds) < COUNT:
    seed += 1
    source = random.Random(seed)
    graph = Graph(Choices([[]] * source.randint(3, 9), source), finite=False)
    if "cf.assert" in graph.text:
        continue
    flags = [f"--stationary={i}" for i in graph.weights if source.random() < 0.7]
    flags += [f"--threads={source.choice([1, 3])}", *source.choice([[], [], ["--tier=scalar"]])]
    fused = optimise(graph.text, *FRONT, "--convert-linalg-to-plan", "--logos-fuse")
    if not count_kernels(fused):
        continue
    kinds.append({bool(rows) for rows in re.findall(r"plan\.kernel (rows)?", fused)})

    want = hash_results(graph.text, flags)
    split = re.sub(r"plan\.kernel (rows\(\d+\) )?", misdescribe, fused)
    assert count_kernels(split) == 0, seed
    assert hash_results(split, flags) == want, (seed, flags, graph.text)
    chains = optimise(graph.text, *FRONT, "--convert-linalg-to-logos")
    assert hash_results(chains, flags) == want, (seed, flags, graph.text)

# Both kinds of kernel came up often: with rows, and with codes.
assert min(sum(kind in found for found in kinds) for kind in (True, False)) >= COUNT // 8, kinds
