"""Arithmetic, comparisons, conversions and activations."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import torch
from torch.nn import functional

from logos._onnx import known
from logos._onnx.known import Known
from logos._onnx.model import get_dtype
from logos._onnx.ops.registry import Raw, Scalar, Tensor, as_tensor, op
from logos._torch.translating import divide, overflow_to_nan, reinterpret, shift


def _add_unary(name: str, function: Callable[..., Any], on_sizes: Any = None) -> None:
    op(name, on_sizes=on_sizes)(lambda x: function(x).to(x.dtype))


def _add_binary(name: str, function: Callable[..., Any], on_sizes: Any = None) -> None:
    op(name, on_sizes=on_sizes)(lambda a, b: function(a, b))


def _add_variadic(name: str, function: Callable[..., Any], on_sizes: Any) -> None:
    op(name, on_sizes=lambda *sizes: reduce(on_sizes, sizes))(lambda *x: reduce(function, x))


def _divide_sizes(a: Any, b: Any) -> Any:
    return a // b if (a >= 0) == (b > 0) else -(-a // b)


for _name in (
    *("Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Ceil", "Cos", "Cosh", "Erf", "Exp"),
    *("Expm1", "Floor", "Log", "Log1p", "Reciprocal", "Relu", "Round", "Sigmoid", "Sin", "Sinh"),
    *("Sqrt", "Tan", "Tanh"),
):
    _add_unary(_name, getattr(torch, _name.lower()))
_add_unary("Abs", torch.abs, abs)
_add_unary("Neg", torch.neg, operator.neg)
_add_unary("Not", torch.logical_not)
_add_unary("BitwiseNot", torch.bitwise_not)
_add_unary("Sign", lambda x: torch.where(x != x, x, torch.sign(x)))
_add_unary("Softplus", functional.softplus)
_add_unary("HardSwish", functional.hardswish)
_add_unary("Mish", functional.mish)
op("IsNaN")(lambda x: x != x)

for _name, _own in (
    *(("Add", "add"), ("Sub", "sub"), ("Mul", "mul"), ("Equal", "eq"), ("Less", "lt")),
    *(("LessOrEqual", "le"), ("Greater", "gt"), ("GreaterOrEqual", "ge")),
):
    _add_binary(_name, getattr(torch, _own), getattr(operator, _own))
for _name in ("And", "Or", "Xor"):
    _add_binary(_name, getattr(torch, f"logical_{_name.lower()}"))
    _add_binary(f"Bitwise{_name}", getattr(torch, f"bitwise_{_name.lower()}"))
_add_binary("Div", divide, _divide_sizes)
_add_binary("PRelu", lambda x, slope: torch.where(x < 0, x * slope, x))
_add_variadic("Sum", torch.add, operator.add)
_add_variadic("Max", torch.maximum, torch.sym_max)
_add_variadic("Min", torch.minimum, torch.sym_min)


@op("Mean")
def _mean(*terms: Tensor) -> Tensor:
    return reduce(torch.add, terms) / len(terms)


@op("Where", on_sizes=lambda test, a, b: a if test else b)
def _where(test: Tensor, a: Tensor, b: Tensor) -> Tensor:
    return torch.where(test, a, b)


@op("Mod", on_sizes=operator.mod)
def _mod(a: Tensor, b: Tensor, *, fmod: int = 0) -> Tensor:
    return torch.fmod(a, b) if fmod else torch.remainder(a, b)


@op("Pow")
def _pow(x: Tensor, exponent: Scalar) -> Tensor:
    is_real = isinstance(exponent, float) or (
        torch.is_tensor(exponent) and exponent.is_floating_point()
    )
    if is_real and not x.is_floating_point():
        return torch.pow(x.double(), exponent).to(x.dtype)
    if torch.is_tensor(exponent) and not is_real:
        exponent = exponent.to(x.dtype)
    return torch.pow(x, exponent).to(x.dtype)


@op("BitShift")
def _shift(x: Tensor, amount: Tensor, *, direction: str) -> Tensor:
    return shift(x, amount, is_left={"LEFT": True, "RIGHT": False}[direction])


@op("IsInf")
def _is_infinite(x: Tensor, *, detect_negative: int = 1, detect_positive: int = 1) -> Tensor:
    x = x.float() if x.dtype.itemsize == 1 else x
    return (x == -torch.inf) & bool(detect_negative) | (x == torch.inf) & bool(detect_positive)


@op("Clip")
def _clip(x: Tensor, min: Scalar = None, max: Scalar = None) -> Tensor:
    x = x if min is None else torch.clamp_min(x, min)
    return x if max is None else torch.clamp_max(x, max)


def convert(x: Tensor, dtype: Any, *, saturate: int) -> Tensor:
    if dtype.is_floating_point and dtype.itemsize == 1 and x.dtype != dtype:
        x, most = x.double() if x.dtype == torch.float64 else x.float(), torch.finfo(dtype).max
        if saturate:
            x = x.clamp(-most, most)
        elif dtype == torch.float8_e4m3fn:
            x = overflow_to_nan(x)
    return x.to(dtype)


def _cast_value(x: Any, dtype: Any, saturate: int) -> Any:
    if isinstance(x, Known) and not x.is_symbolic:
        with known.untraced():
            return Known.of_tensor(convert(x.to_tensor(), dtype, saturate=saturate))
    if isinstance(x, Known) and dtype in (torch.int32, torch.int64):
        return Known(x.elements, dtype)
    return convert(as_tensor(x), dtype, saturate=saturate)


# `round_mode` is for a type that is refused.
@op("Cast")
def _cast(x: Raw, *, to: int, saturate: int = 1, round_mode: str = "up") -> Any:
    return _cast_value(x, get_dtype(to), saturate)


@op("CastLike")
def _cast_like(x: Raw, like: Raw, *, saturate: int = 1, round_mode: str = "up") -> Any:
    return _cast_value(x, like.dtype, saturate)


@op("BitCast")
def _bit_cast(x: Tensor, *, to: int) -> Tensor:
    return reinterpret(x, get_dtype(to))


@op("Gelu")
def _gelu(x: Tensor, *, approximate: str = "none") -> Tensor:
    return functional.gelu(x, approximate=approximate)


@op("LeakyRelu")
def _leaky_relu(x: Tensor, *, alpha: float = 0.01) -> Tensor:
    return functional.leaky_relu(x, alpha)


@op("Elu")
def _elu(x: Tensor, *, alpha: float = 1.0) -> Tensor:
    return functional.elu(x, alpha)


@op("Selu")
def _selu(x: Tensor, *, alpha: float = 1.67326319, gamma: float = 1.05070102) -> Tensor:
    return functional.elu(x, alpha) * gamma


@op("HardSigmoid")
def _hard_sigmoid(x: Tensor, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    return (x * alpha + beta).clamp(0, 1)
