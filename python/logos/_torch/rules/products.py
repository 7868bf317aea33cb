"""Matrix products and convolutions. Narrow floats are summed in float32, and rounded once."""

import math
from typing import Any

import torch

from logos._torch import folds, layout
from logos._torch.rules.registry import rule
from logos._torch.values import (
    Value,
    broadcast_shapes,
    cast,
    divide_toward_zero,
    get_type,
    primitive,
    where,
    widen,
)
from logos._torch.writer import Refusal, Size, Type


def _widen_factor(x: Value) -> Value:
    x = widen(x)
    return cast(x, torch.int32) if x.dtype.itemsize < 4 else x


@rule("mm", "bmm", "matmul.default", "_int_mm")
def multiply(out: Type | None, a: Value, b: Value) -> Value:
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
        return layout.reshape(multiply(None, a, b), result.shape)
    return primitive({0: "mm", 1: "bmm"}.get(len(batch), "matmul"), a.dtype, result, a, b)


def _sum_batch(x: Value) -> Value:
    return folds.total(x if x.dtype.is_floating_point else cast(x, torch.int64), [0])


@rule("addmm.default", "addbmm.default")
def _addmm(out: Type, bias: Value, a: Value, b: Value, beta: Any, alpha: Any) -> Value:
    result = multiply(None, a, b)
    result = result if a.rank == 2 else _sum_batch(result)
    result = result if alpha == 1 else result * alpha
    # A beta of 0 hides even NaN.
    if beta == 0:
        return result
    bias = cast(bias, result.dtype)
    return result + (bias if beta == 1 else bias * beta)


@rule("linear.default")
def _linear(out: Type, x: Value, weight: Value, bias: Value | None) -> Value:
    result = multiply(None, x, layout.permute(weight, range(weight.rank)[::-1]))
    result = layout.reshape(result, out.shape)
    return result if bias is None else result + cast(bias, result.dtype)


def _convolve_transposed(
    out: Type, x: Value, weight: Value, groups: int, *settings: list[Size]
) -> Value:
    """Multiplies each input by every tap, and then sums the products that land together."""
    (batch, inputs, *image), (_, outputs, *window) = x.shape, weight.shape
    weight = layout.reshape(weight, [groups, inputs // groups, outputs * math.prod(window)])
    x = layout.reshape(x, [batch, groups, inputs // groups, math.prod(image)])
    terms = multiply(None, layout.permute(weight, [0, 2, 1]), x)
    terms = layout.reshape(terms, [batch, groups * outputs, *window, *image])
    for i, (stride, padding, dilation) in reversed(list(enumerate(zip(*settings, strict=True)))):
        # The taps of the dimensions before this one are still there.
        tap_dim, dim = 2 + i, 3 + 2 * i
        taps = layout.count(window[i])
        scaled = layout.count(out.shape[2 + i], 1) + padding - taps * dilation
        source = divide_toward_zero(scaled, stride)
        lands = (source * stride).eq(scaled) & (source >= 0) & (source < image[i])
        terms = layout.pick(terms, {tap_dim: taps, dim: where(lands, source, 0)}, dim - 1)
        lands = layout.reshape(lands, [*lands.shape, *[1] * (terms.rank - dim - 1)])
        terms = folds.total(where(lands, terms, 0), [dim])
        terms = layout.reshape(terms, layout.replace(terms.shape, dim))
    return terms


@rule("convolution")
def _convolution(
    out: Type,
    x: Value,
    weight: Value,
    bias: Value | None,
    stride: list[int],
    padding: list[Size],
    dilation: list[int],
    transposed: bool,
    output_padding: list[Size],
    groups: int,
) -> Value:
    dtype = widen(x).dtype if out.dtype.is_floating_point else torch.int64
    x, weight, spatial = cast(x, dtype), cast(weight, dtype), x.rank - 2
    stride, padding, dilation = (
        list(each) * (spatial // len(each)) for each in (stride, padding, dilation)
    )
    if transposed:
        result = _convolve_transposed(out, x, weight, groups, stride, padding, dilation)
    else:
        x = layout.pad(x, [(amount, amount) for amount in (0, 0, *padding)], 0)
        result = _convolve(get_type(out.shape, dtype), x, weight, stride, dilation, groups)
    if bias is None:
        return result
    return result + layout.reshape(cast(bias, dtype), [*bias.shape, *[1] * spatial])


def _convolve(
    out: Type, x: Value, weight: Value, stride: list[int], dilation: list[int], groups: int
) -> Value:
    """Without padding or a bias."""
    if groups > 1 and not isinstance(math.prod(weight.shape), int):
        raise Refusal("its kernel has dynamic extents")
    if groups > 1 and x.rank == 3:
        flat = get_type([*out.shape[:2], 1, out.shape[2]], out.dtype)
        x, weight = layout.unsqueeze(x, 2), layout.unsqueeze(weight, 2)
        result = _convolve(flat, x, weight, [1, *stride], [1, *dilation], groups)
        return layout.reshape(result, out.shape)
    if groups > 1 and x.rank == 5:
        inputs, outputs = weight.shape[1], weight.shape[0] // groups
        part = get_type(layout.replace(out.shape, 1, outputs), out.dtype)
        pairs = [
            (
                layout.take_slice(x, 1, group * inputs, inputs),
                layout.take_slice(weight, 0, group * outputs, outputs),
            )
            for group in range(groups)
        ]
        return layout.concatenate(
            [_convolve(part, *pair, stride, dilation, 1) for pair in pairs], 1
        )
    zeros = [0] * len(stride)
    operands = x, weight, None, stride, zeros, dilation, False, zeros, groups
    return primitive("convolution", out.dtype, out, *operands)
