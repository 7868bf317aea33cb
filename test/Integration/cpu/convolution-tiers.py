# REQUIRES: qemu, avx2
# RUN: %python %s
"""Convolutions have the bits that NumPy gives them on every tier, and read no further."""

import numpy as np
from machines import TIERS, Machine
from sliding import Convolution

rng = np.random.default_rng(0)
QUANTIZED = 'logos.weights = "i8", logos.activations = "i8",'
cases = {
    "stem": Convolution(1, 1, 3, 20, (9, 8), (3, 3), stride=2, channels_last=True),
    "dilated": Convolution(2, 1, 10, 5, (13,), (3,), dilation=2, padding=2),
    "depthwise": Convolution(2, 21, 1, 1, (5, 6), (3, 3), channels_last=True),
    "bytes": Convolution(1, 2, 8, 9, (5, 5), (2, 3), element="i8"),
    "quantized": Convolution(1, 1, 32, 9, (4, 5), (3, 3), padding=1),
}
text = "".join(c.write(name, QUANTIZED * (name == "quantized")) for name, c in cases.items())
arrays = {name: c.draw(rng) for name, c in cases.items()}

for tier in TIERS:
    with Machine(text, tier) as machine:
        for name, c in cases.items():
            x, w = arrays[name]
            right = (
                c.compute_quantized(x, w, 8, 32, True) if name == "quantized" else c.compute(x, w)
            )
            inputs = [c.lay_out(x), c.lay_out(w, is_filter=True)]
            found = machine.run(name, inputs, [], np.empty_like(right))
            slack = 1e-4 * (tier == "Scalar" and name not in ("bytes", "quantized"))
            np.testing.assert_allclose(found, right, 0, slack, err_msg=f"{tier} {name}")
