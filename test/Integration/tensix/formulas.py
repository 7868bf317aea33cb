# RUN: %python %s
"""Functions that take several steps of the SFPU, and f16 between them."""

import re

import numpy as np
from generics import Function
from numpy.testing import assert_allclose, assert_array_equal
from tensix_cases import BF16, CHIPS, apply, draw

import logos

np.seterr(all="ignore")
EDGES = np.float32([0, 0.49999997, 0.5, 1, 1.5, 2.5, 2**23 - 0.5, 2**23 + 1, 3e38, np.inf, np.nan])
SPREAD = np.concatenate([EDGES, -EDGES, draw(1, 1002) * np.exp2(draw(2, 1002) * 13)])
SPREAD = SPREAD.reshape(32, 32)


def run(case, chip):
    return case.simulate(chip)[0].astype("f8")


def whole_numbers_are_exact(chip):
    for op in ("floor", "ceil", "trunc", "round", "roundeven"):
        # The packer has no NaN in bf16.
        for x in (SPREAD, np.where(np.isnan(SPREAD), 127.5, SPREAD).astype(BF16)):
            case = apply(f"math.{op}", x)
            wanted = logos.compile(case.text, "reference")(x).astype("f8")
            assert_array_equal(run(case, chip), wanted, op)


def small_results_keep_their_bits(chip):
    for op in ("expm1", "log1p", "log2", "log10"):
        for x in (SPREAD, draw(3, 32, 32)):
            wanted = getattr(np, op)(x.astype("f8")).astype("f4")
            assert_allclose(run(apply(f"math.{op}", x), chip), wanted, 4e-7, err_msg=op)


def whole_powers_keep_their_sign(chip):
    for exponent in (-1, 0, 5):
        f, x = Function(), draw(4, 8, 8)
        body = f"%n = arith.constant {exponent} : i32; %r = math.fpowi %a, %n : f32, i32"
        text = f.finish(f.generic("ij->ij", [f.argument(x.shape)], "f32", body))
        assert_allclose(logos.compile(text, "tensix", arch=chip)(x), x**exponent, 4e-7)


def a_crowded_map_is_reordered(chip):
    """As it is written, every term waits for the sum of the later ones."""
    lines = ["%x0 = math.absf %a : f32", "%sum9 = math.log1p %x0 : f32"]
    for i in reversed(range(9)):
        lines += [f"%c{i} = arith.constant {i + 2}.0 : f32", f"%t{i} = arith.divf %x0, %c{i} : f32"]
        lines += [f"%sum{i} = arith.subf %t{i}, %sum{i + 1} : f32"]
    f, x = Function(), draw(7, 8, 8)
    body = ";".join(lines).replace("%sum0", "%r")
    text = f.finish(f.generic("ij->ij", [f.argument(x.shape)], "f32", body))
    found = logos.compile(text, "tensix", arch=chip)(x)
    assert_allclose(found, logos.compile(text, "reference")(x), atol=1e-6)


def the_sfpu_rounds_to_f16(chip):
    # Every f16, each tie between two, and the floats beside it.
    halves = np.arange(0x7C00, dtype="u2").view("f2").astype("f4")
    ties = (halves + np.append(halves[1:], np.float32(2**16))) / 2
    x = np.concatenate([halves, ties, np.nextafter(ties, 0), np.nextafter(ties, 1e9), EDGES])
    x = np.concatenate([x, -x])
    f = Function()
    body = "%h = arith.truncf %a : f32 to f16; %r = arith.extf %h : f16 to f32"
    text = f.finish(f.generic("i->i", [f.argument(x.shape)], "f32", body))
    assert_array_equal(logos.compile(text, "tensix", arch=chip)(x), x.astype("f2"))


def f16_stays_on_the_device(chip):
    x, w = draw(5, 40, 50), draw(6, 50, 50)
    f = Function()
    left, right = f.argument(x.shape), f.argument(w.shape)
    narrow = f.cast("truncf", f.contract("ij,jk->ik", left, right), "f16")
    text = f.finish(narrow, f.contract("ij,jk->ik", f.cast("extf", narrow, "f32"), right))
    kernel = logos.compile(text, "tensix", arch=chip)
    assert len(re.findall(r"\btilize", kernel.explain())) == 2, kernel.explain()
    first, second = kernel(x, w)
    assert_array_equal(kernel(first.astype("f4"), w)[0], second.astype("f2"))


for chip in CHIPS:
    whole_numbers_are_exact(chip)
    small_results_keep_their_bits(chip)
    whole_powers_keep_their_sign(chip)
    a_crowded_map_is_reordered(chip)
    the_sfpu_rounds_to_f16(chip)
    f16_stays_on_the_device(chip)
