"""Compares the lowering of f16, bf16 and f8 with ml_dtypes, on every code."""

import lanewise
import ml_dtypes
import numpy as np
from aot import Library

TYPES = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
}
COUNT = 2**16


def every_code(dtype):
    return np.arange(COUNT).astype(f"u{np.dtype(dtype).itemsize}").view(dtype)


def rounding_cases(dtype, wide):
    """Yields each number, each tie, each tie's neighbours, and random bits."""
    values = every_code(dtype).astype(wide)
    finite = np.unique(values[np.isfinite(values)])
    past = finite[-1] + (finite[-1] - finite[-2]) / 2
    ties = np.resize([*(finite[:-1] + np.diff(finite) / 2), past, -past], COUNT)
    yield from (values, ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf))
    yield np.frombuffer(np.random.default_rng(0).bytes(values.nbytes), wide)


def round_once(values, dtype):
    """ml_dtypes casts f64 through f32. Rounding that step to odd hides it."""
    single = values.astype(np.float32)
    move = (single != values) & np.isfinite(single) & (single.view("u4") % 2 == 0)
    toward = np.where(values > single, np.inf, -np.inf).astype(np.float32)
    return np.where(move, np.nextafter(single, toward), single).astype(dtype)


def cases():
    """Yields (op, input types, result type, [(inputs, expected)...])."""
    random = np.random.default_rng(1)
    for name, dtype in TYPES.items():
        x = every_code(dtype)
        y = random.permutation(x)
        for wide_name, wide in (("f32", np.float32), ("f64", np.float64)):
            cast = "%v0 : {x} to {y}"
            yield f"arith.extf {cast}", [name], wide_name, [([x], x.astype(wide))]
            runs = [([v], round_once(v, dtype)) for v in rounding_cases(dtype, wide)]
            yield f"arith.truncf {cast}", [wide_name], name, runs
        a, b = x.astype(np.float64), y.astype(np.float64)
        for op, exact in (("addf", a + b), ("mulf", a * b), ("divf", a / b)):
            runs = [([x, y], round_once(exact, dtype))]
            yield f"arith.{op} %v0, %v1 : {{x}}", [name, name], name, runs
        yield "math.sqrt %v0 : {x}", [name], name, [([x], round_once(np.sqrt(a), dtype))]
        integers = random.integers(-(2**31), 2**31, COUNT) >> random.integers(0, 32, COUNT)
        runs = [([integers.astype("i4")], round_once(integers.astype("f8"), dtype))]
        yield "arith.sitofp %v0 : {x} to {y}", ["i32"], name, runs
        # Beside a tie of bf16, by less than f64 can tell.
        ties = random.integers(257, 512, COUNT) << random.integers(20, 55, COUNT)
        steps, signs = random.integers(-1, 2, COUNT), random.choice([-1, 1], COUNT)
        near = ties * (1 + steps * 2.0**-40)
        runs = [([signs * (ties + steps)], round_once(signs * near, dtype))]
        yield "arith.sitofp %v0 : {x} to {y}", ["i64"], name, runs
        runs = [([2 * ties + steps], round_once(2 * near, dtype))]
        yield "arith.uitofp %v0 : {x} to {y}", ["i64"], name, runs
    f16 = every_code(np.float16)
    runs = [([f16], f16.astype("f4").astype(ml_dtypes.float8_e5m2))]
    yield "arith.truncf %v0 : {x} to {y}", ["f16"], "f8E5M2", runs


@np.errstate(all="ignore")
def check(lanes, attributes=""):
    listed = list(cases())
    functions = [
        lanewise.function(f"f{i}", op, inputs, output, COUNT, lanes)
        for i, (op, inputs, output, _) in enumerate(listed)
    ]
    library = Library(lanewise.module(functions, attributes))
    for i, (op, types, output, runs) in enumerate(listed):
        for inputs, expected in runs:
            actual = library(f"f{i}", *inputs, like=expected)
            bits = f"u{expected.itemsize}"
            same = np.where(
                np.isnan(expected), np.isnan(actual), actual.view(bits) == expected.view(bits)
            )
            assert same.all(), (op, types, output, inputs[0][~same][:4], actual[~same][:4])
