# RUN: %python %s
"""Sorts, running folds and scatters have NumPy's bits."""

import gpu
import numpy as np
from line_ops import SMALL, Sort, check, shrink
from runs import refusal

rng = np.random.default_rng(0)


def run(case, kernel):
    arguments = case.draw(rng)
    check(case, arguments, kernel(*arguments))


for case in SMALL:
    if getattr(case, "logarithmic", False):
        assert "needs a math library for 'f64'" in refusal(lambda c=case: gpu.build(c.text()))
    else:
        run(case, gpu.build(case.text()))
for case in [Sort((3, 17), "f32", 1, True), *SMALL[2:4], *SMALL[10:12], *SMALL[19:22]]:
    kernel = gpu.build(case.text("bounded"))
    for each in case, shrink(case):
        run(each, kernel)
    assert kernel.specialize(*case.draw(rng)) is kernel.specialize(*shrink(case).draw(rng))

for case, dynamic in (SMALL[18], False), (SMALL[20], "bounded"):
    kernel, arguments = gpu.build(case.text(dynamic)), case.draw(rng)
    for wrong in (-1, case.shape[0], np.iinfo(arguments[1].dtype).min):
        arguments[1].flat[-2] = wrong
        assert "out-of-bounds" in refusal(lambda k=kernel, a=arguments: k(*a)), case
    run(case, kernel)
