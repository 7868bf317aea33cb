# RUN: %python %s
"""logos.compile takes a module of MLIR's Python bindings, and leaves it as it was."""

import numpy as np
from runs import refusal
from torch_mlir import ir

import logos

weights = np.arange(600, dtype=np.float32)
TEXT = f"""
func.func @f(%x: tensor<600xf32>, %n: i32) -> (tensor<600xf32>, i32) {{
  %w = arith.constant dense<"0x{weights.tobytes().hex()}"> : tensor<600xf32>
  %y = arith.addf %x, %w : tensor<600xf32>
  %q = arith.divsi %n, %n : i32 loc("model.py":7:1)
  return %y, %q : tensor<600xf32>, i32
}}"""

module = ir.Module.parse(TEXT, ir.Context())
before = str(module)
for program in module, module.operation, module.body.operations[0]:
    kernel = logos.compile(program)
    assert np.array_equal(kernel(weights, 1)[0], 2 * weights)
    assert "model.py:7:1" in refusal(kernel, weights, 0)
assert str(module) == before
