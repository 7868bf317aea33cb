"""Contractions, convolutions and Fourier transforms."""

import math
from typing import Any

import torch

from logos._jax.primitives.registry import Result, Tensor, primitive
from logos._jax.primitives.shapes import dilate
from logos._torch.translating import convolve
from logos._torch.writer import Refusal


def _promote(a: Tensor, b: Tensor, out: Result) -> list[Tensor]:
    dtypes = {a.dtype, b.dtype, out.dtype}
    if len(dtypes) == 1 and out.dtype.itemsize > 1:
        return [a, b]
    if out.dtype.is_complex:
        wide = out.dtype
    elif any(each.is_floating_point for each in dtypes):
        wide = torch.float64 if torch.float64 in dtypes else torch.float32
    else:
        wide = torch.int64 if out.dtype.itemsize == 8 else torch.int32
    return [a.to(wide), b.to(wide)]


@primitive("dot_general")
def _contract(a: Tensor, b: Tensor, *, dimension_numbers: Any, out: Result) -> Tensor:
    (a_summed, b_summed), (a_batch, b_batch) = dimension_numbers
    a, b = _promote(a, b, out)
    a_free = [dim for dim in range(a.ndim) if dim not in (*a_summed, *a_batch)]
    b_free = [dim for dim in range(b.ndim) if dim not in (*b_summed, *b_batch)]

    def arrange(x: Tensor, kept: list[int], *merged: list[int]) -> Tensor:
        shape = [x.shape[dim] for dim in kept]
        shape += [math.prod(x.shape[dim] for dim in group) for group in merged]
        return x.permute([dim for group in (kept, *merged) for dim in group]).reshape(shape)

    # Without a batch, the left side's dimensions need not be merged.
    left = arrange(a, a_batch, a_free, a_summed) if a_batch else arrange(a, a_free, a_summed)
    return left @ arrange(b, b_batch, b_summed, b_free)


@primitive("conv_general_dilated")
def _convolve(
    x: Tensor,
    weight: Tensor,
    *,
    window_strides: list[int],
    padding: list[tuple[Any, Any]],
    lhs_dilation: list[int],
    rhs_dilation: list[int],
    dimension_numbers: Any,
    feature_group_count: int,
    batch_group_count: int,
    out: Result,
) -> Tensor:
    if batch_group_count != 1:
        raise Refusal("it has groups along its batch")
    x_order, weight_order, out_order = dimension_numbers
    x, weight = _promote(x.permute(x_order), weight.permute(weight_order), out)
    x = dilate(x, [factor - 1 for factor in lhs_dilation], 0)
    result = convolve(x, weight, None, window_strides, padding, rhs_dilation, feature_group_count)
    return result.permute([out_order.index(dim) for dim in range(result.ndim)])


@primitive("fft")
def _transform(x: Tensor, *, fft_type: Any, fft_lengths: list[Any]) -> Tensor:
    transform = getattr(torch.fft, f"{fft_type.name.lower()}n")
    return transform(x, fft_lengths, list(range(-len(fft_lengths), 0))) if fft_lengths else x
