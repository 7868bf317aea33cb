"""Special functions, which are computed in float64 and rounded once."""

import math
from typing import Any

import torch

from logos._torch.rules.arithmetic import copy_sign, raise_to
from logos._torch.rules.registry import rule
from logos._torch.values import Value, absolute, cast, where
from logos._torch.writer import Refusal, Type

# The Bernoulli numbers B2, B4 and so on. With these, the asymptotic series hold from `_FAR` on.
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6)
_FAR = 12
# The derivatives of a higher order would need more of them.
_HIGHEST_ORDER = 8
# Where the tail of erfc begins.
_TAIL = 2.5


def _as_double(out: Type, x: Value) -> Value:
    return cast(cast(x, out.dtype), torch.float64)


def _evaluate(coefficients: list[float], x: Value) -> Value:
    """A polynomial, from its constant term up."""
    total = cast(coefficients[-1], x.dtype)
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _scale_tail(x: Value) -> Value:
    """erfc times `exp(x * x)`, as a continued fraction, for where one less erf would cancel."""
    fraction = x
    for term in range(40, 0, -1):
        fraction = x + (term / 2) / fraction
    return 1 / (fraction * math.sqrt(math.pi))


def _complement_erf(x: Value) -> Value:
    return where(x > _TAIL, _scale_tail(x) * (-x * x).map("exp"), 1 - x.map("erf"))


rule("erfc")(lambda out, x: _complement_erf(_as_double(out, x)))


@rule("special_erfcx")
def _erfcx(out: Type, x: Value) -> Value:
    x = _as_double(out, x)
    return where(x > _TAIL, _scale_tail(x), (1 - x.map("erf")) * (x * x).map("exp"))


@rule("erfinv")
def _erfinv(out: Type, x: Value) -> Value:
    """Winitzki's approximation, and two steps of Halley's method."""
    x = _as_double(out, x)
    y, shape = absolute(x), 0.147
    logarithm = (-y).map("log1p") + y.map("log1p")
    middle = logarithm / 2 + 2 / (math.pi * shape)
    root = absolute((middle * middle - logarithm / shape).map("sqrt") - middle).map("sqrt")
    for _ in range(2):
        excess = where(y < 0.5, root.map("erf") - y, (1 - y) - _complement_erf(root))
        step = excess * (root * root).map("exp") * (math.sqrt(math.pi) / 2)
        root = root - step / (root * step + 1)
    return copy_sign(where(y.eq(1), math.inf, root), x)


def _reflect(x: Value) -> tuple[Value, Value]:
    """`x`, or `1 - x` for a negative one; and pi times its distance from a whole number."""
    return where(x < 0, 1 - x, x), (x - x.map("round")) * math.pi


@rule("lgamma")
def _lgamma(out: Type, x: Value) -> Value:
    x = _as_double(out, x)
    y, angle = _reflect(x)
    product = y
    for step in range(1, _FAR):
        product = product * (y + step)
    far = where(y < _FAR, y + _FAR, y)
    terms = [number / (2 * k * (2 * k - 1)) for k, number in enumerate(_BERNOULLI, 1)]
    value = (far - 0.5) * far.map("log") - far + math.log(2 * math.pi) / 2
    value = value + _evaluate(terms, 1 / (far * far)) / far
    value = where(y.eq(1) | y.eq(2), 0, value - where(y < _FAR, product, 1).map("log"))
    value = where(x < 0, (math.pi / absolute(angle.map("sin"))).map("log") - value, value)
    return where(absolute(x).eq(math.inf), math.inf, value)


def _differentiate_cotangent(order: int) -> list[float]:
    """That derivative of the cotangent, as a polynomial in it."""
    polynomial = [0.0, 1.0]
    for _ in range(order):
        slope = [power * each for power, each in enumerate(polynomial)][1:]
        polynomial = [-a - b for a, b in zip([*slope, 0, 0], [0, 0, *slope], strict=True)]
    return polynomial


@rule("polygamma")
def _polygamma(out: Type, order: int, x: Value) -> Value:
    if order > _HIGHEST_ORDER:
        raise Refusal(f"its order is over {_HIGHEST_ORDER}")
    x = _as_double(out, x)
    y, angle = _reflect(x)
    inverse, factorial = 1 / (y + _FAR), math.factorial(order)
    terms = [
        number * math.factorial(2 * k + order - 1) / math.factorial(2 * k)
        for k, number in enumerate(_BERNOULLI, 1)
    ]
    value = (_evaluate(terms, inverse * inverse) * inverse + factorial / 2) * inverse
    if order:
        value = (value + factorial / order) * raise_to(inverse, order)
    else:
        value = value + inverse.map("log")
    for step in range(_FAR):
        value = value + raise_to(1 / (y + step), order + 1) * factorial
    sign = 1 if order % 2 else -1
    cotangent = _evaluate(_differentiate_cotangent(order), 1 / angle.map("tan"))
    reflected = -value - cotangent * math.pi ** (order + 1)
    at_pole = sign * math.inf if order else math.nan
    # PyTorch's series for these orders has no value at infinity.
    value = where(x.eq(math.inf), math.nan, value) if order > 1 else value
    return where(x < 0, where(angle.eq(0), at_pole, reflected), value * sign)


rule("digamma")(lambda out, x: _polygamma(out, 0, x))


def _scale_bessel(order: int, x: Value) -> Value:
    """The modified Bessel function of the first kind, of order 0 or 1, over `exp(abs(x))`."""
    size = absolute(x)
    near = [1 / (math.factorial(k) * math.factorial(k + order)) for k in range(45)]
    far = [1.0]
    for k in range(1, 16):
        far.append(far[-1] * ((2 * k - 1) ** 2 - 4 * order) / (8 * k))
    series = _evaluate(near, size * size / 4) * (-size).map("exp")
    value = where(
        size < 25,
        series * size / 2 if order else series,
        _evaluate(far, 1 / size) / (size * (2 * math.pi)).map("sqrt"),
    )
    return copy_sign(value, x) if order else value


def _register_bessel(order: int, plain: tuple[str, ...], scaled: str) -> None:
    def compute(out: Type, x: Value) -> Any:
        x = _as_double(out, x)
        return _scale_bessel(order, x) * absolute(x).map("exp")

    rule(*plain)(compute)
    rule(scaled)(lambda out, x: _scale_bessel(order, _as_double(out, x)))


_register_bessel(0, ("i0", "special_modified_bessel_i0"), "special_i0e")
_register_bessel(1, ("special_i1", "special_modified_bessel_i1"), "special_i1e")
