"""Elementwise arithmetic, comparisons and logic, under PyTorch's promotion of types."""

import math
from functools import partial
from typing import Any

import torch

from logos._torch import primitives, sizes
from logos._torch.rules.registry import rule
from logos._torch.values import (
    Value,
    absolute,
    bitcast,
    cast,
    divide_toward_zero,
    elementwise,
    get_working,
    is_nan,
    maximum,
    minimum,
    where,
    widen,
)
from logos._torch.writer import DType, Refusal, Type


def promote(dtype: DType, *operands: Any) -> list[Value]:
    """Rounds the operands to the op's dtype, and widens them to where it computes."""
    return [widen(cast(operand, dtype)) for operand in operands]


def _promote_factor(dtype: DType, factor: Any) -> Value:
    """PyTorch keeps the precision of a scalar by which it scales narrow floats."""
    is_scalar = not isinstance(factor, Value) or not factor.rank
    if is_scalar and dtype.is_floating_point:
        return cast(factor, get_working(dtype))
    return promote(dtype, factor)[0]


def _get_common(*operands: Any) -> DType:
    def imitate(operand: Any) -> Any:
        if isinstance(operand, Value):
            return torch.empty([1] * min(operand.rank, 1), dtype=operand.dtype)
        return {"i1": False, "i64": 0, "f64": 0.0}[sizes.get_kind(operand)]

    return torch.result_type(*map(imitate, operands))


@rule("add")
def _add(out: Type, a: Any, b: Any, alpha: Any = 1) -> Value:
    a, b = promote(out.dtype, a, b)
    return a + (b if alpha == 1 else b * alpha)  # type: ignore[no-any-return]


@rule("sub")
def _sub(out: Type, a: Any, b: Any, alpha: Any = 1) -> Value:
    a, b = promote(out.dtype, a, b)
    return a - (b if alpha == 1 else b * alpha)  # type: ignore[no-any-return]


@rule("mul")
def _mul(out: Type, a: Any, b: Any) -> Value:
    return promote(out.dtype, a)[0] * _promote_factor(out.dtype, b)


def _has_sign_bit(x: Value) -> Value:
    if not x.dtype.is_floating_point:
        return x < 0
    return bitcast(x, torch.int32 if x.dtype == torch.float32 else torch.int64) < 0


def copy_sign(magnitude: Value, sign: Value) -> Value:
    magnitude = absolute(magnitude)
    return where(_has_sign_bit(sign), -magnitude, magnitude)


def _truncate(x: Value) -> Value:
    return where(x < 0, x.map("ceil"), x.map("floor"))


def _find_truncated_remainder(a: Value, b: Value) -> Value:
    if a.dtype.is_floating_point:
        return copy_sign(elementwise("remainder.Tensor", absolute(a), absolute(b)), a)
    # The least integer over -1 overflows, though its remainder is plainly 0.
    b = where(b.eq(-1), 1, b)
    return a - divide_toward_zero(a, b) * b


def _was_rounded_up(remainder: Value, b: Value) -> Value:
    return remainder.ne(0) & ((remainder < 0) ^ (b < 0))


def divide_down(a: Value, b: Value) -> Value:
    remainder = _find_truncated_remainder(a, b)
    borrow = cast(_was_rounded_up(remainder, b), a.dtype)
    if not a.dtype.is_floating_point:
        return divide_toward_zero(a, b) - borrow
    # The floor of the rounded quotient would make 1 // 0.1 ten.
    nearly = (a - remainder) / b - borrow
    whole = nearly.map("floor")
    whole = where(nearly - whole > 0.5, whole + 1, whole)
    return where(b.eq(0), a / b, where(nearly.eq(0), copy_sign(nearly, a / b), whole))


@rule("div", "true_divide")
def _div(out: Type, a: Any, b: Any, mode: str | None = None) -> Value:
    x, y = promote(out.dtype, a)[0], _promote_factor(out.dtype, b)
    if mode == "floor":
        return divide_down(x, y)
    if not x.dtype.is_floating_point:
        return divide_toward_zero(x, y)
    return _truncate(widen(cast(x / y, out.dtype))) if mode else x / y


rule("floor_divide")(partial(_div, mode="floor"))


@rule("fmod")
def _fmod(out: Type, a: Any, b: Any) -> Value:
    return _find_truncated_remainder(*promote(out.dtype, a, b))


@rule("remainder")
def _remainder(out: Type, a: Any, b: Any) -> Value:
    x, y = promote(out.dtype, a, b)
    remainder = _find_truncated_remainder(x, y)
    return where(_was_rounded_up(remainder, y), remainder + y, remainder)


def _raise_integer(base: Value, exponent: Value) -> Value:
    power, square = cast(1, base.dtype), base
    for bit in range(8 * base.dtype.itemsize - 1):
        power = where((exponent & (1 << bit)).ne(0), power * square, power)
        square = square * square
    return where((exponent < 0) & base.ne(1) & base.ne(-1), 0, power)


def raise_to(x: Value, exponent: Any) -> Value:
    """`x` to a number, by the shortcuts that PyTorch takes."""
    if exponent in (1, 2, 3) or (not x.dtype.is_floating_point and exponent > 0):
        exponent = int(exponent)
        if exponent == 1:
            return x
        half = raise_to(x, exponent // 2)
        return half * half * x if exponent % 2 else half * half
    if exponent == 0:
        return where(is_nan(x), cast(1, x.dtype), 1)
    if exponent in (-1, -2):
        return 1 / raise_to(x, -exponent)
    if exponent in (0.5, -0.5):
        return x.map("sqrt" if exponent > 0 else "rsqrt")
    return elementwise("pow.Tensor_Tensor", x, exponent)


@rule("pow")
def _pow(out: Type, base: Any, exponent: Any) -> Value:
    x, y = promote(out.dtype, base, exponent)
    if isinstance(exponent, int | float):
        if exponent < 0 and not x.dtype.is_floating_point:
            raise Refusal("an integer has no negative power")
        return raise_to(x, exponent)
    if x.dtype.is_floating_point:
        return elementwise("pow.Tensor_Tensor", x, y)
    return _raise_integer(x, y)


def _register(name: str, function: Any) -> None:
    """For an op whose operands all take its result's dtype."""
    rule(name)(lambda out, *operands: function(*promote(out.dtype, *operands)))


def _round_floats(function: Any, x: Value) -> Any:
    return function(x) if x.dtype.is_floating_point else x


def hypot(a: Value, b: Value) -> Value:
    a, b = absolute(a), absolute(b)
    large, small = maximum(a, b), minimum(a, b)
    length = large * (raise_to(small / large, 2) + 1).map("sqrt")
    return where(a.eq(math.inf) | b.eq(math.inf), math.inf, where(large.eq(0), 0, length))


for _name in primitives.FUNCTIONS:
    _register(_name, partial(elementwise, _name))
for _name in ("floor", "ceil", "round"):
    _register(f"{_name}.default", partial(_round_floats, partial(elementwise, _name)))
_register("trunc", partial(_round_floats, _truncate))
_register("abs", absolute)
_register("neg", Value.__neg__)
_register("reciprocal", lambda x: 1 / x)
_register("exp2", lambda x: elementwise("pow.Tensor_Tensor", cast(2, x.dtype), x))
_register("sign", lambda x: cast(x > 0, x.dtype) - cast(x < 0, x.dtype))
_register("atan2", partial(elementwise, "atan2"))
_register("hypot", hypot)
_register("copysign", copy_sign)
_register("maximum", maximum)
_register("minimum", minimum)
_register("fmax", lambda a, b: where((a > b) | is_nan(b), a, b))
_register("fmin", lambda a, b: where((a < b) | is_nan(b), a, b))


@rule("round.decimals")
def _round_decimals(out: Type, x: Value, decimals: int) -> Value:
    x, scale = widen(x), 10.0 ** abs(decimals)
    return (x * scale).map("round") / scale if decimals >= 0 else (x / scale).map("round") * scale


@rule("clamp", "hardtanh")
def _clamp(out: Type, x: Value, low: Any = None, high: Any = None) -> Value:
    x = promote(out.dtype, x)[0]
    for pick, bound in ((maximum, low), (minimum, high)):
        if isinstance(bound, int | float) and out.dtype.is_floating_point:
            x = pick(x, bound)
        elif isinstance(bound, int | float) and out.dtype != torch.bool:
            limits = torch.iinfo(out.dtype)
            x = pick(x, min(max(bound, limits.min), limits.max))
        elif bound is not None:
            x = pick(x, promote(out.dtype, bound)[0])
    return x


@rule("where.self")
def _where(out: Type, condition: Value, a: Value, b: Value) -> Value:
    return where(cast(condition, torch.bool), cast(a, out.dtype), cast(b, out.dtype))


def _compare(test: str, out: Type, a: Any, b: Any) -> Value:
    x, y = promote(_get_common(a, b), a, b)
    return x.compare(test, y)


def _combine_bits(op: str, out: Type, a: Any, b: Any) -> Value:
    dtype = out.dtype if out.dtype == torch.bool else get_working(out.dtype)
    x, y = (cast(cast(operand, out.dtype), dtype) for operand in (a, b))
    return elementwise(f"bitwise_{op}.Tensor", x, y)


def _combine_truths(op: str, out: Type, a: Value, b: Value) -> Value:
    return _combine_bits(op, Type(out.shape, torch.bool), a, b)


def _shift(side: str, out: Type, a: Any, b: Any) -> Value:
    x, amount = promote(out.dtype, a, b)
    last = 8 * x.dtype.itemsize - 1
    fits = (amount >= 0) & (amount <= last)
    shifted = elementwise(f"bitwise_{side}_shift.Tensor", x, where(fits, amount, last))
    return where(fits, shifted, 0) if side == "left" else shifted


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    rule(_name)(partial(_compare, _name))
for _name in ("and", "or", "xor"):
    rule(f"bitwise_{_name}")(partial(_combine_bits, _name))
    rule(f"logical_{_name}")(partial(_combine_truths, _name))
rule("bitwise_left_shift", "__lshift__")(partial(_shift, "left"))
rule("bitwise_right_shift", "__rshift__")(partial(_shift, "right"))
rule("bitwise_not")(lambda out, x: _combine_bits("xor", out, x, -1))
rule("logical_not")(lambda out, x: ~cast(x, torch.bool))
rule("isnan")(lambda out, x: is_nan(widen(x)))
rule("signbit")(lambda out, x: _has_sign_bit(widen(x)))


@rule("isinf")
def _isinf(out: Type, x: Value) -> Value:
    x = widen(x)
    return absolute(x).eq(math.inf) if x.dtype.is_floating_point else is_nan(x)


@rule("angle")
def _angle(out: Type, x: Value) -> Value:
    x = promote(out.dtype, x)[0]
    return where(is_nan(x), x, cast(x < 0, x.dtype) * math.pi)


def _get_bits_dtype(dtype: DType) -> DType:
    return getattr(torch, f"int{8 * dtype.itemsize}")


@rule("nextafter")
def _nextafter(out: Type, a: Value, b: Value) -> Value:
    a, b, integer = cast(a, out.dtype), cast(b, out.dtype), _get_bits_dtype(out.dtype)
    x, y = widen(a), widen(b)
    is_outward = cast((y > x) ^ (x < 0), integer)
    least = cast(y < 0, integer) * torch.iinfo(integer).min + 1
    stepped = bitcast(where(x.eq(0), least, bitcast(a, integer) + is_outward * 2 - 1), out.dtype)
    return where(is_nan(x), a, where(is_nan(y) | x.eq(y), b, stepped))


@rule("frexp.Tensor")
def _frexp(out: list[Type], x: Value) -> tuple[Value, Value]:
    x = cast(x, torch.float64)
    is_special, is_tiny = x.eq(0) | is_nan(x - x), absolute(x) < 2.0**-1000
    bits, field = bitcast(where(is_tiny, x * 2.0**64, x), torch.int64), 0x7FF << 52
    exponent = divide_toward_zero(bits & field, 1 << 52) - 1022 - cast(is_tiny, torch.int64) * 64
    mantissa = bitcast((bits & ~field) | (1022 << 52), torch.float64)
    return where(is_special, x, mantissa), where(is_special, 0, exponent)
