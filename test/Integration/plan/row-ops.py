# RUN: %python %s
"""Softmax, the norms and RoPE run as kernels on every target, and agree with NumPy."""

import numpy as np
import row_ops
from generics import Function

import logos

rng = np.random.default_rng(0)


def check(build, expect, shapes, targets=("cpu", "tensix", "cuda-emulated")):
    arrays = [rng.standard_normal(shape, np.float32) for shape in shapes]
    f = Function()
    text = f.finish(build(f, *map(f.argument, shapes)))
    want = expect(*(array.astype("f8") for array in arrays))
    for target in targets:
        kernel = logos.compile(text, target)
        assert "remark" not in kernel.explain(), kernel.explain()
        label = f"{build.__name__} on {target}, {shapes}"
        np.testing.assert_allclose(kernel(*arrays), want, 2e-5, 2e-6, err_msg=label)


for shape in [(1, 1, 6), (2, 5, 64), (3, 33, 70)]:
    check(row_ops.softmax, row_ops.expect_softmax, [shape])
    check(row_ops.layer_norm, row_ops.expect_layer_norm, [shape, shape[2:]])
    check(row_ops.rms_norm, row_ops.expect_rms_norm, [shape, shape[2:]])
    check(row_ops.rope, row_ops.expect_rope, [shape, shape[1:], shape[1:]])
    # Tensix has no f64.
    check(
        lambda *operands: row_ops.wide_layer_norm(*operands)[0],
        row_ops.expect_layer_norm,
        [shape, shape[2:]],
        targets=("cpu", "cuda-emulated"),
    )
