# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""What a launcher's --expect accepts from a card, with a stand-in that returns given results."""

import runpy
import sys
from unittest.mock import MagicMock

import ml_dtypes
import numpy as np
from generics import Function
from numpy.testing import assert_array_equal
from runs import call, write
from tensix_programs import BIAS, GELU, layer, reduction

sys.modules["ttnn"] = MagicMock()
rng = np.random.default_rng(2)
BF16 = ml_dtypes.bfloat16


def load(text, *flags):
    """The launcher's names, and the simulator's results on seeded arguments."""
    common = [write("p.mlir", text.replace("@f(", "@main(")), "--target=tensix", *flags]
    call(*common, "-o", ".", tool="logos-compile")
    launcher = runpy.run_path("main_launcher.py")
    files = [f"c{i}.npy" for i in range(len(launcher["MODEL"].results))]
    call(*common, *(f"--output={file}" for file in files))
    sys.argv[1:] = [f"--expect={file}" for file in files]
    return launcher, *map(np.load, files)


def accepts(launcher, *results):
    launcher["MODEL"].run = lambda *arguments, **options: results
    return launcher["main"](launcher["MODEL"]) == 0


def nudge(array, steps):
    """Moves each element by up to `steps` in their last place."""
    moves = rng.integers(-steps, steps + 1, array.shape) * (array != 0)
    return (array.view("i4") + moves.astype("i4")).view("f4")


def with_one(array, value):
    array = array.copy()
    array.flat[7] = value
    return array


# Without an approximated function, every element must be the simulator's.
for text, *flags in [
    [layer(64, 64, 64, BIAS, [("n", "f32")]), "--dst=bf16"],
    [reduction(70, 200, "maximumf", "0xFF800000")],
    [reduction(70, 200, "addf", "0.0")],
]:
    launcher, right = load(text, *flags)
    assert accepts(launcher, right)
    assert not accepts(launcher, with_one(right, np.nextafter(right.flat[7], np.float32(9e9))))

launcher, right = load(layer(64, 64, 64, GELU))
assert accepts(launcher, nudge(right, 4))
assert not accepts(launcher, right.astype(BF16).astype("f4"))
assert not accepts(launcher, right * np.float32(1 + 5e-6))
for value in (right.flat[7] + 1e-3, np.nan, np.inf):
    assert not accepts(launcher, with_one(right, value))

launcher, right = load(layer(64, 64, 64, GELU), "--dst=bf16")
assert accepts(launcher, right + right * (rng.random(right.shape) < 0.05) * 2**-8)
assert not accepts(launcher, right * 1.005)
assert not accepts(launcher, with_one(right, right.flat[7] + 0.5))

# Each result is held to what came before it alone.
f = Function()
x = f.argument([64, 64])
powers = f.apply("math.exp", "ij->ij", x)
launcher, *rights = load(
    f.finish(f.contract("ik,kj->ij", x, x), powers, f.contract("ik,kj->ij", powers, x))
)
found = [agreement.name for agreement in launcher["MODEL"].list_agreements()]
assert found == ["EXACT", "LAST_BITS", "ROUNDED"], found
assert accepts(launcher, rights[0], nudge(rights[1], 2), nudge(rights[2], 100))
assert not accepts(launcher, nudge(rights[0], 1), *rights[1:])

# The launcher's conversions keep a NaN's bits, as the simulator's do.
recast, every = launcher["recast"], np.arange(2**16, dtype="u2")
for dtype in (BF16, np.float16):
    assert_array_equal(recast(recast(every.view(dtype), np.float32), dtype).view("u2"), every)
wide = np.uint32([0x7F800001, 0xFF812345, 0x3F808000]).view("f4")
assert recast(wide, BF16).view("u2").tolist() == [0x7FC0, 0xFFC1, 0x3F80]
