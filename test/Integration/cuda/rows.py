# RUN: %python %s
"""A softmax or a norm is one launch, with the bits that its nests have alone."""

import gpu
import numpy as np
import row_ops
from generics import Function

rng = np.random.default_rng(0)


def normalise(x, gain):
    return (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True) * gain


def softmax(x, _):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


OPS = [
    (lambda f, x, _: row_ops.softmax(f, x), softmax),
    (row_ops.layer_norm, normalise),
    (lambda *arguments: row_ops.wide_layer_norm(*arguments)[0], normalise),
]
for shape, knobs in [
    ((2, 3, 5), {}),
    ((1, 2, 264), {"schedule": "Cyclic", "writers": 3}),
    ((1, 2, 2101), {}),
]:
    x, gain = rng.standard_normal(shape, np.float32), rng.standard_normal(shape[-1], np.float32)
    for build, oracle in OPS:
        f = Function()
        text = f.finish(build(f, f.argument(shape), f.argument(gain.shape)))
        kernel = gpu.build(text, **knobs)
        assert gpu.launches(kernel) == ["rows"], kernel.explain()
        got = kernel(x, gain)
        np.testing.assert_allclose(got, oracle(x.astype("f8"), gain), atol=1e-5)

        flags = " ".join(f"{name}={value}" for name, value in knobs.items())
        passes = "--convert-linalg-to-plan", "--logos-fuse", "--logos-split-kernels"
        text = gpu.opt(
            text, *passes, f"--logos-resolve-schedules={flags}", "--convert-logos-to-gpu"
        )
        parts, flat = gpu.build(text), np.zeros(x.size, np.float32)
        parts(x.ravel(), gain, flat)
        assert len(gpu.launches(parts)) > 1
        gpu.assert_same_bits(flat, got.ravel())
