# RUN: %python %s %examples reference cpu
"""The example kernels match NumPy with no remark, and those for RNGD fit the chip."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from ml_dtypes import bfloat16

import logos

rng = np.random.default_rng(0)


def floats(*shape):
    """Quarters up to 2, whose products sum exactly in f32, in any order."""
    return (rng.integers(-8, 9, shape) / 4).astype(bfloat16)


def integers(dtype, *shape):
    limits = np.iinfo(dtype)
    return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def product(a, b):
    return np.asarray(a.astype("f4") @ b.astype("f4")).astype(bfloat16)


def softmax(x):
    exp = np.exp(x.astype("f4"))
    return (exp / exp.sum(-1, keepdims=True)).astype(bfloat16)


def mnist_layer(x, w, bias):
    return np.maximum(product(w, x).astype("f4") + bias.astype("f4"), 0).astype(bfloat16)


def rope(x, cos, sin):
    return x * cos + np.hstack([-x[:, 32:], x[:, :32]]) * sin


def convolve(x, w):
    padded = np.pad(x.astype("f4"), [(1, 1), (1, 1), (0, 0)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (0, 1))
    return np.einsum("hwcrs,orsc->hwo", windows, w.astype("f4"))


def project(x, w):
    return x.astype("f4") @ w.astype("f4")


# The function, and its arguments.
KERNELS = {
    "gemm": (product, floats(64, 128), floats(128, 64)),
    "rngd/add_vector": (np.add, integers("i4", 1024, 512), integers("i4", 512)),
    "rngd/dot": (product, floats(2048), floats(2048)),
    "rngd/gemv": (product, floats(256, 2048), floats(2048)),
    "rngd/gemm": (product, floats(512, 64), floats(64, 512)),
    "rngd/split_k_gemv": (np.matmul, integers("i1", 4096, 4096), integers("i1", 4096)),
    "rngd/softmax": (softmax, floats(2, 1024, 1024)),
    "rngd/mnist_layer": (mnist_layer, floats(800), floats(256, 800), floats(256)),
    "streams/rope": (rope, *floats(3, 16, 64).astype("f4")),
    "streams/convolution": (convolve, floats(16, 16, 16), floats(8, 3, 3, 16)),
    "streams/reduce_scatter": (project, floats(8, 256), floats(256, 64)),
}


def transform_quietly(path, *passes):
    run = subprocess.run(["logos-opt", path, *passes], capture_output=True, text=True)
    assert run.returncode == 0 and not run.stderr, f"{path}: {run.stderr}"


examples, *targets = sys.argv[1:]
for path in Path(examples).glob("rngd/*.mlir"):
    assert f"rngd/{path.stem}" in KERNELS, f"{path} is not tested"
    transform_quietly(path, "--logos-place-registers", "--logos-check-rngd")

for name, (function, *arguments) in KERNELS.items():
    path = Path(examples) / f"{name}.mlir"
    expected = function(*arguments)
    # Only exp is inexact, which can move a bf16 to its neighbour.
    tolerance = 2**-7 if function is softmax else 0
    for target in targets:
        transform_quietly(path, f"--logos-to-{target}")
        found = logos.compile(path, target)(*arguments)
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape), name
        np.testing.assert_allclose(
            found.astype("f8"), expected.astype("f8"), tolerance, err_msg=f"{name} on {target}"
        )

path = Path(examples) / "streams/cache_update.mlir"
for target in {"reference", "cpu"} & set(targets):
    transform_quietly(path, f"--logos-to-{target}")
    append, cache = logos.compile(path, target), np.zeros((2, 256, 64), bfloat16)
    for past in 0, 252, 3:
        keys = floats(4, 2, 64)
        append(keys, np.int64(past))
        cache[:, past : past + 4] = keys.swapaxes(0, 1)
    assert np.array_equal(append.state[2], cache), target
