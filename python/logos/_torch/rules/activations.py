"""Activations and softmax. Narrow floats are rounded once, at the end."""

import math
from typing import Any

from logos._torch import folds, layout
from logos._torch.rules.arithmetic import promote
from logos._torch.rules.registry import rule
from logos._torch.values import Value, maximum, where, widen
from logos._torch.writer import Refusal, Type


@rule("relu")
def _relu(out: Type, x: Value) -> Value:
    x = widen(x)
    return x.map("relu") if x.dtype.is_floating_point else maximum(x, 0)


@rule("leaky_relu")
def _leaky_relu(out: Type, x: Value, slope: float) -> Value:
    x = widen(x)
    return where(x > 0, x, x * slope)


@rule("rrelu_with_noise_functional")
def _rrelu(out: list[Type], x: Value, noise: Value, *options: Any) -> tuple[Value, Value]:
    lower, upper, training, _ = options
    if training:
        raise Refusal("it draws random numbers; call the module's eval()")
    return _leaky_relu(out[0], x, (lower + upper) / 2), noise


@rule("elu")
def _elu(out: Type, x: Value, alpha: float, scale: float, input_scale: float) -> Value:
    x = widen(x)
    return where(x > 0, x * scale, (x * input_scale).map("expm1") * (alpha * scale))


@rule("sigmoid")
def _sigmoid(out: Type, x: Value) -> Value:
    return 1 / ((-promote(out.dtype, x)[0]).map("exp") + 1)


@rule("gelu")
def _gelu(out: Type, x: Value, approximate: str) -> Value:
    x = widen(x)
    if approximate == "tanh":
        step = ((x + x * x * x * 0.044715) * math.sqrt(2 / math.pi)).map("tanh")
    else:
        step = (x * math.sqrt(0.5)).map("erf")
    return x * 0.5 * (step + 1)


def _center_on_max(out: Type, x: Value, dim: int) -> tuple[Value, Value, list[int]]:
    """Returns `x` less its maximum, that maximum, and the dimensions that it is over."""
    x = promote(out.dtype, x)[0]
    dims = [layout.wrap_dim(dim, x.rank)] if x.rank else []
    peak = folds.extreme("max", x, dims)
    return x - peak, peak, dims


@rule("_softmax")
def _softmax(out: Type, x: Value, dim: int, half_to_float: bool) -> Value:
    x, _, dims = _center_on_max(out, x, dim)
    weights = x.map("exp")
    return weights / folds.total(weights, dims)


@rule("_safe_softmax")
def _safe_softmax(out: Type, x: Value, dim: int) -> Value:
    """Attention's softmax, which gives zeros for a row that is wholly masked."""
    x, peak, dims = _center_on_max(out, x, dim)
    weights = x.map("exp")
    return where(peak.eq(-math.inf), 0, weights / folds.total(weights, dims))


@rule("_log_softmax")
def _log_softmax(out: Type, x: Value, dim: int, half_to_float: bool) -> Value:
    x, _, dims = _center_on_max(out, x, dim)
    return x - folds.total(x.map("exp"), dims).map("log")
