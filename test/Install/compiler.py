# REQUIRES: slow
# RUN: rm -rf %t && mkdir %t && ln -s %examples %t/examples && ln -s %build %t/build
# RUN: env CMAKE_GENERATOR=Ninja %python %s %t
"""The pages on embedding and extending hold true: their commands build the example compiler
against an installed Logos, and each of its outputs is right."""

import ctypes
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pages

folder = Path(sys.argv[1])
for page in ("docs/embedding.md", "docs/extending.md"):
    pages.check_quotes(page, "c", "cmake", "cpp", "tablegen", *["mlir"] * ("embedding" in page))
    pages.run_shell(page, folder)
shutil.rmtree(folder / "prefix")

SHAPES = [(5, 24), (24, 40), (40,), (40, 7), (7,)]


def mlp(x, w1, b1, w2, b2):
    return np.maximum(np.maximum(x @ w1 + b1, 0) @ w2 + b2, 0)


rng = np.random.default_rng(0)
arguments = [rng.integers(-4, 5, shape).astype(np.float32) for shape in SHAPES]
for library in ("out/mlp.so", "out/loops.so"):
    found = np.full((5, 7), np.nan, np.float32)
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in (*arguments, found)]
    assert ctypes.CDLL(folder / library).logos_mlp(*pointers) == 0
    np.testing.assert_array_equal(found, mlp(*arguments), library)


def run(text, *flags):
    (folder / "input.mlir").write_text(text)
    return subprocess.run(
        [folder / "out/nnc/nnc", folder / "input.mlir", *flags], capture_output=True, text=True
    )


# A program that returns its arguments shows what the seed gives.
text = (folder / "examples/compiler/mlp.mlir").read_text()
types = ", ".join(f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in SHAPES)
echo = text[: text.index("->")] + f"-> ({types}) {{ return %x, %w1, %b1, %w2, %b2 : {types} }}"
values = np.split(np.float64(run(echo).stdout.split()), np.cumsum([np.prod(s) for s in SHAPES]))
expected = mlp(*(part.reshape(shape) for part, shape in zip(values, SHAPES, strict=False)))
np.testing.assert_allclose(np.float64(run(text).stdout.split()), expected.ravel(), 0, 1e-4)

refused = run(text.replace("tensor<7xf32>", "tensor<8xf32>"))
assert refused.returncode == 1
assert "input.mlir:6:8: error: 'nn.dense' op takes MxK" in refused.stderr

# The C target, which the example registers, beside those that Logos comes with.
for target in ("c", "tensix", "cuda-emulated"):
    done = run(text, f"--check={target}")
    assert done.returncode == 0 and done.stdout.endswith("\npass\n"), done
    assert done.stdout.count("contract Mul") == 2, done.stdout
assert "cuda, cuda-emulated, c\n" in run(text, "--check=d").stderr
assert "error: no Plan computes this result" in run(echo, "--check=c").stderr
