"""Every function of the math dialect as one program, with an oracle and a bound for each."""

import math

import numpy as np

COUNT = 2**14
SAME_IN_NUMPY = (
    "acos acosh asin asinh atan atanh cbrt ceil cos cosh expm1 floor log10 log1p sin sinh sqrt "
    "tan trunc"
)
# The op, on %x, %y and the integer %n; the oracle, on the same in f64; the bound in ulp.
FUNCTIONS = [
    *((f"math.{op} %x", getattr(np, op), 0.51) for op in SAME_IN_NUMPY.split()),
    ("math.erfc %x", np.vectorize(math.erfc), 0.51),
    ("math.roundeven %x", np.round, 0),
    ("math.round %x", lambda x: np.copysign(np.floor(np.abs(x) + 0.5), x), 0),
    ("math.atan2 %x, %y", np.atan2, 0.51),
    ("math.powf %x, %y", np.power, 0.51),
    ("math.fpowi %x, %n", np.power, 0.51),
    ("arith.remf %x, %y", np.fmod, 0),
    ("math.exp %x", np.exp, 1.1),
    ("math.exp2 %x", np.exp2, 1.1),
    ("math.log %x", np.log, 1.1),
    ("math.log2 %x", np.log2, 2),
    ("math.erf %x", np.vectorize(math.erf), 7),
    ("math.tanh %x", np.tanh, 6),
    ("math.rsqrt %x", lambda x: 1 / np.sqrt(x), 1.5),
]


def program(count=COUNT - 1):
    """Its last result is `math.ipowi` of the integers, and their reverse."""
    floats, ints = f"tensor<{count}xf32>", f"tensor<{count}xi32>"
    ops = "\n".join(
        f"%{i} = {op} : {floats}{f', {ints}' if '%n' in op else ''}"
        for i, (op, _, _) in enumerate(FUNCTIONS)
    )
    types = ", ".join([floats] * len(FUNCTIONS) + [ints])
    return f"""
    func.func @main(%x: {floats}, %y: {floats}, %n: {ints}, %m: {ints}) -> ({types}) {{
      {ops}
      %power = math.ipowi %m, %n : {ints}
      return {", ".join(f"%{i}" for i in range(len(FUNCTIONS)))}, %power : {types}
    }}"""
