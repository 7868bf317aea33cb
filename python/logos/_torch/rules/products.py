"""Matrix products. Narrow floats are summed in float32, and rounded once."""

import math
from typing import Any

import torch

from logos._torch import folds, layout
from logos._torch.rules.registry import rule
from logos._torch.values import (
    Value,
    broadcast_shapes,
    cast,
    define_value,
    get_type,
    primitive,
    widen,
)
from logos._torch.writer import Type, spell_all


def _widen_factor(x: Value) -> Value:
    x = widen(x)
    return cast(x, torch.int32) if x.dtype.itemsize < 4 else x


def _multiply_words(result: Type, a: Value, b: Value) -> Value:
    """torch-mlir would sum int32 in int64, which no contraction does."""
    zeros, op = layout.full(result.shape, 0, result.dtype), "batch_" * (a.rank - 2) + "matmul"
    operands = (
        f"ins({a.name}, {b.name} : {spell_all([a, b])}) outs({zeros.name} : {result.spell()})"
    )
    return define_value(f"linalg.{op} {operands} -> {result.spell()}", result)


def multiply(a: Value, b: Value) -> Value:
    a, b = _widen_factor(a), _widen_factor(b)
    a = layout.unsqueeze(a, 0) if a.rank == 1 else a
    b = layout.unsqueeze(b, 1) if b.rank == 1 else b
    batch = broadcast_shapes(a.shape[:-2], b.shape[:-2])
    result = get_type([*batch, a.shape[-2], b.shape[-1]], a.dtype)
    if a.is_empty or b.is_empty:
        return layout.full(result.shape, 0, a.dtype)
    a, b = (layout.expand(side, batch + side.shape[-2:]) for side in (a, b))
    if len(batch) > 1 and not a.dtype.is_floating_point:
        a, b = (layout.reshape(side, [math.prod(batch), *side.shape[-2:]]) for side in (a, b))
        return layout.reshape(multiply(a, b), result.shape)
    if a.dtype == torch.int32:
        return _multiply_words(result, a, b)
    return primitive({0: "mm", 1: "bmm"}.get(len(batch), "matmul"), a.dtype, result, a, b)


rule("mm", "bmm", "matmul.default", "mv.default", "_int_mm")(lambda out, a, b: multiply(a, b))


@rule("addmm.default", "addbmm.default")
def _addmm(out: Type, bias: Value, a: Value, b: Value, beta: Any, alpha: Any) -> Value:
    result = multiply(a, b)
    result = result if a.rank == 2 else folds.total(folds.widen_terms(result), [0])
    result = result if alpha == 1 else result * alpha
    # A beta of 0 hides even NaN.
    if beta == 0:
        return result
    bias = cast(bias, result.dtype)
    return result + (bias if beta == 1 else bias * beta)


@rule("linear.default")
def _linear(out: Type, x: Value, weight: Value, bias: Value | None) -> Value:
    result = multiply(x, layout.permute(weight, range(weight.rank)[::-1]))
    result = layout.reshape(result, out.shape)
    return result if bias is None else result + cast(bias, result.dtype)
