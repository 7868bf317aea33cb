# RUN: %python %s
"""Products around every tile size match NumPy, with every type, layout and knob."""

import gpu
import gpu_programs
import matmul
import numpy as np

rng = np.random.default_rng(0)
for case in gpu_programs.products():
    a = matmul.random(rng, (case.m, case.k), case.element)
    b = matmul.random(rng, (case.k, case.n), case.element)
    c = matmul.random(rng, (case.m, case.n), matmul.sum_type(case.element))
    arguments = [a, b.T if case.transpose else b, c][: 2 + case.accumulate]
    kernel = gpu.build(case.text(), bind={i: arguments[i] for i in case.bound}, **case.knobs)
    found = kernel(*(x for i, x in enumerate(arguments) if i not in case.bound))
    matmul.check(found, a, b, c if case.accumulate else None, str(case))
    if min(case.m, case.n) > 1 and case.k > 0:
        assert ("by fma" if case.element in ("f32", "i32") else "by mma") in kernel.explain()
