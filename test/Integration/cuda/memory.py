# RUN: %python %s
"""Launches run as early as they can, temporaries share memory, and threads share a kernel."""

import re
from concurrent.futures import ThreadPoolExecutor

import gpu
import gpu_programs
import matmul
import numpy as np

import logos

rng = np.random.default_rng(0)


def launches(kernel):
    lines = re.findall(r"^  (load|prepare|run) +(.*)", kernel.explain(), re.M)
    return {phase: re.findall(r"([a-z_]+)_\d+", kernels) for phase, kernels in lines}


constant = gpu_programs.ROOT / "test/Integration/linalg/Inputs/weights_dense_i8.mlir"
assert launches(gpu.build(constant))["load"] == ["pack"]

# Twelve layers, of which only two results are alive at a time.
tensor, square = "tensor<4x64xf32>", "tensor<64x64xf32>"
layers = "".join(
    f"%x{i + 1} = linalg.matmul ins(%x{i}, %w : {tensor}, {square}) outs(%zero : {tensor})"
    f" -> {tensor}\n"
    for i in range(12)
)
text = f"""func.func @main(%x0: {tensor}, %w: {square}) -> {tensor} {{
  %zero = arith.constant dense<0.0> : {tensor}
  {layers}
  return %x12 : {tensor}
}}"""
w = np.eye(64, dtype=np.float32)[rng.permutation(64)]
kernel = gpu.build(text, bind={1: w})
assert launches(kernel) == {"prepare": ["map", "pack"], "run": ["product"] * 12}
# The weights fit bf16.
assert "8192 packed, 2048 of workspace" in kernel.explain()

inputs = [matmul.random(rng, (4, 64), "f32") for _ in range(8)]
reference = logos.compile(text, "reference")
with ThreadPoolExecutor(4) as pool:
    for x, found in zip(inputs, pool.map(kernel, inputs), strict=True):
        np.testing.assert_array_equal(found, reference(x, w))
