# RUN: %python %s
"""A row of -0.0 sums to -0.0, but only from -0.0."""

import numpy as np

import logos

rows = np.array([[-0.0] * 19, [-0.0] * 18 + [0.0], [1.0, -1.0] + [-0.0] * 17], np.float32)
for start, signs in (("-0.0", [True, False, False]), ("0.0", [False] * 3)):
    for target in ("reference", "cpu"):
        text = f"""
        func.func @main(%x: tensor<3x19xf32>) -> tensor<3xf32> {{
          %start = arith.constant dense<{start}> : tensor<3xf32>
          %sum = linalg.reduce {{ arith.addf }} ins(%x : tensor<3x19xf32>)
                               outs(%start : tensor<3xf32>) dimensions = [1]
          return %sum : tensor<3xf32>
        }}"""
        assert list(np.signbit(logos.compile(text, target=target)(rows))) == signs, (start, target)
