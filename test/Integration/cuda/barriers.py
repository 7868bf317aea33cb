# RUN: %python %s
"""The emulator notices the loss of any one barrier, and says what went wrong."""

import re

import attentions
import gpu
import matmul
import numpy as np
import smem_kernels
from generics import Function
from row_ops import softmax
from runs import refusal

import logos

rng = np.random.default_rng(0)


def delete_each(text, arrays, expected):
    def run(program):
        logos.compile(program, "cuda-emulated")(*arrays)

    text = gpu.opt(text, "--convert-smem-to-gpu")
    run(text)
    barriers = list(re.finditer(r"gpu\.barrier", text))
    assert len(barriers) == expected, len(barriers)
    for barrier in barriers:
        message = refusal(lambda b=barrier: run(text[: b.start()] + text[b.end() :]))
        assert re.search("shared memory, which (.*a race|is uninitialised)", message), message


for each, barriers in [
    # These open in a loop, which takes a barrier.
    (smem_kernels.whole("Cyclic", 3, (4, 16), groups=2), 4),
    (smem_kernels.whole("Cyclic", 4, (8, 32), groups=2), 5),
    (smem_kernels.whole("Cyclic", 8, (4, 16), groups=2), 9),
    (smem_kernels.whole("Slots", 4, (4, 16), groups=2), 2),
    (smem_kernels.windowed("Cyclic", 2, groups=2), 5),
]:
    arrays = each.random_partials(rng), each.empty_result()
    delete_each(smem_kernels.module([each]), arrays, barriers)


def generated(text, schedule, writers):
    knobs = f"--logos-resolve-schedules=schedule={schedule} writers={writers}"
    return gpu.opt(text, "--convert-linalg-to-logos", knobs, "--convert-logos-to-gpu")


# The last takes two passes through one buffer.
for m, n, schedule, writers, barriers in [
    (3, 20, "Cyclic", 4, 4),
    (3, 20, "Slots", 4, 1),
    (64, 4200, "Slots", 8, 3),
]:
    text = generated(matmul.program(m, n, 64, "bf16", transpose_b=True), schedule, writers)
    a, b = matmul.random(rng, m * 64, "bf16"), matmul.random(rng, n * 64, "bf16")
    delete_each(text, (a, b, np.zeros(m * n, np.float32)), barriers)

text = generated(matmul.program(2, 1, 999), "Cyclic", 3)
delete_each(text, [np.ones(size, np.float32) for size in (2 * 999, 999, 2)], 3)


def fused(text, knobs):
    passes = "--convert-linalg-to-plan", "--logos-fuse=attention"
    return gpu.opt(text, *passes, f"--logos-resolve-schedules={knobs}", "--convert-logos-to-gpu")


# The maximum, the sum, and then the values in two windows.
shape = 1, 1, 2, 70, 130
arrays, _, right = attentions.draw("none", *shape)
arrays = [*(each.ravel() for each in arrays), np.zeros(right.size, np.float32)]
for knobs, barriers in ("schedule=slots", 3), ("schedule=cyclic writers=2", 7):
    delete_each(fused(attentions.write_attention("none", *shape), knobs), arrays, barriers)

arrays = [np.ones(2 * 600, np.float32) for _ in range(2)]
for knobs, barriers in ("writers=2", 3), ("schedule=cyclic writers=3", 7):
    f = Function()
    delete_each(fused(f.finish(softmax(f, f.argument((1, 2, 600)))), knobs), arrays, barriers)
