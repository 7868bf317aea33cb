# REQUIRES: qemu, avx2
# RUN: %python %s
"""Quantised layers have the bits that NumPy gives them, on every tier."""

import numpy as np
import quantizing
from generics import Function
from machines import TIERS, Machine

rng = np.random.default_rng(0)
x = rng.standard_normal((11, 96), np.float32) * np.exp(rng.standard_normal(96, np.float32))
x[3], x[4], x[5, 7] = 0, 1, 1e30
first, second = (rng.standard_normal(shape, np.float32) for shape in [(256, 96), (37, 256)])
codes = rng.choice(np.array([-128, 127, 5], np.int8), (20, 96))


def write(name, f, result, **knobs):
    attributes = ", ".join(f'logos.{knob} = "{value}"' for knob, value in knobs.items())
    text = f.finish(result).replace("@f", f"@{name}")
    return text.replace(
        'iterator_types = ["reduction"', f'{attributes}, iterator_types = ["reduction"'
    )


text, expected = "", {}
for rows, bits, group in (11, 8, 32), (11, 4, 64), (1, 8, 0), (2, 4, 32):
    f, name = Function(), f"layers{rows}_{bits}"
    hidden = f.contract("mk,nk->mn", f.argument((rows, 96)), f.constant(first, "f32"))
    y = f.contract("mk,nk->mn", hidden, f.constant(second, "f32"))
    text += write(name, f, y, weights=f"i{bits}", activations="i8", group=group)
    right = quantizing.multiply(x[:rows], first, bits, group, integers=True)
    expected[name] = quantizing.multiply(right, second, bits, group, integers=True)

f = Function()
weights = f.cast("sitofp", f.constant(codes, "i8"), "f32")
text += write("given", f, f.contract("mk,nk->mn", f.argument(x.shape), weights), activations="i8")
scales = np.ones((20, 1), np.float32)
expected["given"] = quantizing.multiply_codes(x, codes.astype(int)[:, None], scales, 0)

for tier in TIERS:
    with Machine(text, tier) as machine:
        for name, right in expected.items():
            found = machine.call(name, [x[: len(right)]], np.empty_like(right))
            np.testing.assert_array_equal(found, right, err_msg=f"{tier} {name}")
