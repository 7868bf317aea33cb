"""Arithmetic, comparisons and conversions. Where XLA defines what PyTorch does not, so do these."""

from collections.abc import Callable
from typing import Any

import torch

from logos._jax.primitives.registry import Result, Tensor, primitive
from logos._torch.translating import divide, overflow_to_nan, reinterpret, shift, widen
from logos._torch.writer import SIGNED, Refusal

_UNSIGNED = {signed: unsigned for unsigned, signed in SIGNED.items()}


def _add(name: str, function: Callable[..., Tensor]) -> None:
    primitive(name)(lambda *operands: function(*operands))


for _name in (
    *("abs", "acos", "acosh", "add", "asin", "asinh", "atan", "atan2", "atanh", "ceil", "cos"),
    *("cosh", "digamma", "eq", "erf", "erfc", "exp", "exp2", "expm1", "floor", "ge", "gt", "le"),
    *("lgamma", "log", "log1p", "log2", "lt", "ne", "neg", "rsqrt", "sin", "sinh", "sqrt", "sub"),
    *("imag", "nextafter", "real", "tan", "tanh"),
):
    _add(_name, getattr(torch, _name))
for _name in ("and", "or", "xor", "not"):
    _add(_name, getattr(torch, f"bitwise_{_name}"))
_add("add_any", torch.add)
_add("complex", torch.complex)
_add("erf_inv", torch.erfinv)
_add("is_finite", torch.isfinite)
_add("logistic", torch.sigmoid)
_add("max", torch.maximum)
_add("min", torch.minimum)
_add("square", lambda x: x * x)
_add("one_minus_square", lambda x: (1 + x) * (1 - x))
_add("cbrt", lambda x: torch.copysign(x.abs() ** (1 / 3), x))
_add("sign", lambda x: torch.where((x != x) | (x == 0), x, torch.sign(x)))
_add("clamp", lambda low, x, high: torch.minimum(torch.maximum(x, low), high))
_add("pow", lambda x, y: torch.pow(x, y.to(x.dtype)))
_add("shift_left", lambda x, n: shift(x, n, is_left=True))


def flip_negatives(bits: Tensor) -> Tensor:
    """Turns the bits of floats into integers of the same order, and back."""
    return torch.where(bits < 0, bits ^ torch.iinfo(bits.dtype).max, bits)


def order_totally(x: Tensor) -> Tensor:
    """Keys by which -0.0 is below 0.0, and a NaN is beyond the infinity of its sign."""
    if not x.is_floating_point():
        return x
    return flip_negatives(x.view(getattr(torch, f"int{8 * x.dtype.itemsize}")))


def _add_total(name: str) -> None:
    _add(f"{name}_to", lambda a, b: getattr(torch, name)(order_totally(a), order_totally(b)))


for _name in ("eq", "le", "lt"):
    _add_total(_name)


@primitive("conj")
def _conjugate(x: Tensor, *, input_dtype: Any) -> Tensor:
    return x.conj_physical()


@primitive("mul")
def _multiply(a: Tensor, b: Tensor, *, out: Result) -> Tensor:
    return a.to(out.dtype) * b.to(out.dtype)


@primitive("shift_right_logical")
def _shift_zeros_in(x: Tensor, amount: Tensor) -> Tensor:
    return shift(x.view(_UNSIGNED.get(x.dtype, x.dtype)), amount, is_left=False).view(x.dtype)


@primitive("shift_right_arithmetic")
def _shift_signs_in(x: Tensor, amount: Tensor) -> Tensor:
    return shift(x.view(SIGNED.get(x.dtype, x.dtype)), amount, is_left=False).view(x.dtype)


def _make_safe(a: Tensor, b: Tensor) -> Tensor:
    """A divisor with which the division of integers cannot fail."""
    overflows = (a == torch.iinfo(a.dtype).min) & (b == -1) if a.dtype.is_signed else b == 0
    return torch.where((b == 0) | overflows, 1, b)


@primitive("div")
def _divide(a: Tensor, b: Tensor) -> Tensor:
    if a.is_floating_point() or a.is_complex():
        return a / b
    return torch.where(b == 0, ~torch.zeros_like(b), divide(a, _make_safe(a, b)))


@primitive("rem")
def _remainder(a: Tensor, b: Tensor) -> Tensor:
    return a.fmod(b) if a.is_floating_point() else torch.where(b == 0, a, a.fmod(_make_safe(a, b)))


@primitive("integer_pow")
def _power(x: Tensor, *, y: int) -> Tensor:
    return x**y


@primitive("round")
def _round(x: Tensor, *, rounding_method: Any) -> Tensor:
    if rounding_method.name == "TO_NEAREST_EVEN":
        return x.round()
    whole = x.trunc()
    return torch.where((x - whole).abs() >= 0.5, whole + x.sign(), whole)


@primitive("select_n")
def _select(which: Tensor, result: Tensor, *others: Tensor) -> Tensor:
    for number, other in enumerate(others, 1):
        result = torch.where(which if which.dtype == torch.bool else which >= number, other, result)
    return result


@primitive("convert_element_type")
def _convert(x: Tensor, *, new_dtype: Any, out: Result) -> Tensor:
    if out.dtype.is_complex:
        return x
    x = x.real if x.is_complex() and out.dtype != torch.bool else x
    if out.dtype == torch.float8_e4m3fn:
        return overflow_to_nan(x.float())
    if not x.is_floating_point() or out.dtype.is_floating_point or out.dtype == torch.bool:
        return x
    if out.dtype == torch.uint64:
        raise Refusal("Logos has no arithmetic on uint64")
    # It saturates, and NaN gives zero.
    x, limits = widen(x), torch.iinfo(out.dtype)
    is_above, is_below = x >= float(limits.max + 1), x < float(limits.min)
    whole = torch.where(is_above | is_below | (x != x), 0, x).long()
    return torch.where(is_above, limits.max, torch.where(is_below, limits.min, whole))


@primitive("bitcast_convert_type")
def _reinterpret(x: Tensor, *, new_dtype: Any, out: Result) -> Tensor:
    return reinterpret(x, out.dtype)


@primitive("reduce_precision")
def _narrow(x: Tensor, *, exponent_bits: int, mantissa_bits: int) -> Tensor:
    """JAX writes one of the type's own precision, to keep XLA from fusing."""
    own = torch.finfo(x.dtype)
    if 2.0**-mantissa_bits > own.eps or 1 + exponent_bits + mantissa_bits < own.bits:
        raise Refusal("it rounds to a format of its own")
    return x
