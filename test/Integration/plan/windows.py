# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Convolutions and pools are right on every target, and `--save-ir` keeps their bits and knobs."""

import random

from runs import call, record, write
from sliding import draw_convolution

# Two convolutions meet in a sum, so the first has to wait for the second.
NETWORK = """
func.func @f(%x: tensor<2x16x9x9xf32>, %a: tensor<16x16x3x3xf32>, %b: tensor<16x16x1x1xf32>,
             %c: tensor<16x2x2xf32>) -> (tensor<2x16x2x2xf32>, tensor<2x16x2x2xf32>) {
  %zeros = arith.constant dense<0.0> : tensor<2x16x4x4xf32>
  %wide = linalg.conv_2d_nchw_fchw {strides = dense<2> : tensor<2xi64>, FIRST}
      ins(%x, %a : tensor<2x16x9x9xf32>, tensor<16x16x3x3xf32>)
      outs(%zeros : tensor<2x16x4x4xf32>) -> tensor<2x16x4x4xf32>
  %point = linalg.conv_2d_nchw_fchw {strides = dense<2> : tensor<2xi64>}
      ins(%x, %b : tensor<2x16x9x9xf32>, tensor<16x16x1x1xf32>)
      outs(%zeros : tensor<2x16x4x4xf32>) -> tensor<2x16x4x4xf32>
  %sum = arith.addf %wide, %point : tensor<2x16x4x4xf32>
  %relu = arith.maximumf %sum, %zeros : tensor<2x16x4x4xf32>
  %window = tensor.empty() : tensor<3x3xf32>
  %small = arith.constant dense<0.0> : tensor<2x16x2x2xf32>
  %pooled = linalg.pooling_nchw_sum ins(%relu, %window : tensor<2x16x4x4xf32>, tensor<3x3xf32>)
      outs(%small : tensor<2x16x2x2xf32>) -> tensor<2x16x2x2xf32>
  %each = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<2> : tensor<2xi64>}
      ins(%relu, %c : tensor<2x16x4x4xf32>, tensor<16x2x2xf32>)
      outs(%pooled : tensor<2x16x2x2xf32>) -> tensor<2x16x2x2xf32>
  return %pooled, %each : tensor<2x16x2x2xf32>, tensor<2x16x2x2xf32>
}
"""

source = random.Random(0)
for target, knob in [
    ("cpu", 'logos.weights = "i4"'),
    ("cuda-emulated", 'logos.fidelity = "HiFi4"'),
    ("tensix", 'logos.fidelity = "HiFi2"'),
]:
    flags = [f"--target={target}", "--check"]
    for _ in range(8):
        text = draw_convolution(source, batch=1, element=source.choice(["f32", "bf16"])).write()
        assert "PASS" in call(write("one.mlir", text), *flags).stdout, text

    flags += ["--stationary=1", "--stationary=2"]
    write("network.mlir", NETWORK.replace("FIRST", knob))
    first = record("network.mlir", *flags, "--save-ir=saved.mlir")
    again = record("saved.mlir", *flags)
    for key in ("output_sha256", "k", "weights", "fidelity"):
        assert [row.get(key) for row in first] == [row.get(key) for row in again], (target, key)
