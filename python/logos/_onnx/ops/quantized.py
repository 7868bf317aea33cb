"""Ops on integer codes with scales and zero points."""

from typing import Any

import torch

from logos._onnx.model import get_dtype
from logos._onnx.ops.elementwise import convert
from logos._onnx.ops.registry import Tensor, op
from logos._onnx.ops.shapes import wrap_axis
from logos._onnx.ops.windows import convolve_node
from logos._torch.translating import along
from logos._torch.writer import Refusal


def _spread(values: Tensor, x: Tensor, axis: int, block_size: int = 0) -> Tensor:
    """Scales or zero points, so that they broadcast against `x`."""
    if block_size:
        return values.repeat_interleave(block_size, axis).narrow(axis, 0, x.shape[axis])
    if values.numel() == 1:
        return values.reshape([])
    return along(values, wrap_axis(axis, x.ndim), x.ndim)


def _saturate(x: Tensor, zero: Tensor, dtype: Any) -> Tensor:
    limits = torch.iinfo(dtype)
    return (x.round().float() + zero).clamp(limits.min, limits.max).to(torch.int32).to(dtype)


@op("QuantizeLinear")
def _quantize(
    x: Tensor,
    scale: Tensor,
    zero: Tensor = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
    precision: int = 0,
    saturate: int = 1,
) -> Tensor:
    dtype = get_dtype(output_dtype) if output_dtype else torch.uint8 if zero is None else zero.dtype
    working = get_dtype(precision) if precision else scale.dtype
    working = working if working.is_floating_point else torch.float64
    scaled = x.to(working) / _spread(scale, x, axis, block_size).to(working)
    zero = 0 if zero is None else _spread(zero.float(), x, axis, block_size)
    if dtype.is_floating_point:
        return convert(scaled.float() + zero, dtype, saturate=saturate)
    return _saturate(scaled, zero, dtype)


@op("DequantizeLinear")
def _dequantize(
    x: Tensor,
    scale: Tensor,
    zero: Tensor = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
) -> Tensor:
    values = x.float()
    if zero is not None:
        values = values - _spread(zero.float(), x, axis, block_size)
    values = values * _spread(scale.float(), x, axis, block_size)
    return values.to(get_dtype(output_dtype) if output_dtype else scale.dtype)


def _align(zero: Tensor, x: Tensor, axis: int) -> Tensor:
    return zero.int() if zero.ndim > 1 else _spread(zero.int(), x, axis)


def _centre(x: Tensor, zero: Tensor, axis: int) -> Tensor:
    return x.int() if zero is None else x.int() - _align(zero, x, axis)


def _sign(x: Tensor, zero: Tensor) -> tuple[Tensor, Tensor]:
    """The same values as signed codes and their zero point."""
    if x.dtype != torch.uint8:
        return x, zero
    return (x ^ 128).view(torch.int8), torch.full([], -128) if zero is None else zero.int() - 128


@op("MatMulInteger")
def _multiply_integers(a: Tensor, b: Tensor, a_zero: Tensor = None, b_zero: Tensor = None) -> Any:
    if min(a.ndim, b.ndim) < 2:
        return _centre(a, a_zero, -1) @ _centre(b, b_zero, -1)
    # The zero points are taken out of the product, which is then one of bytes.
    (a, a_zero), (b, b_zero) = _sign(a, a_zero), _sign(b, b_zero)
    sums = a.int() @ b.int()
    if a_zero is not None:
        columns = _centre(b, b_zero, -1).sum(-2, keepdim=True).int()
        sums = sums - _align(a_zero, a, -2) * columns
    if b_zero is not None:
        sums = sums - a.sum(-1, keepdim=True).int() * _align(b_zero, b, -1)
    return sums


@op("QLinearMatMul")
def _multiply_codes(
    a: Tensor,
    a_scale: Tensor,
    a_zero: Tensor,
    b: Tensor,
    b_scale: Tensor,
    b_zero: Tensor,
    scale: Tensor,
    zero: Tensor,
) -> Tensor:
    if a.is_floating_point() or b.is_floating_point() or zero.is_floating_point():
        raise Refusal("its codes are floats")
    sums = _multiply_integers(a, b, a_zero, b_zero)
    a_scale, scale, zero = (
        x if x.ndim > 1 else _spread(x, sums, -2) for x in (a_scale, scale, zero)
    )
    return _saturate(sums.double() * (a_scale * b_scale / scale), zero.float(), zero.dtype)


@op("ConvInteger")
def _convolve_integers(
    x: Tensor,
    weight: Tensor,
    x_zero: Tensor = None,
    weight_zero: Tensor = None,
    **window: Any,
) -> Tensor:
    # What is left of a byte fits in 16 bits, for which there are instructions.
    x, weight = _centre(x, x_zero, 1).short(), _centre(weight, weight_zero, 0).short()
    return convolve_node(x.int(), weight.int(), **window)


@op("QLinearConv")
def _convolve_codes(
    x: Tensor,
    x_scale: Tensor,
    x_zero: Tensor,
    weight: Tensor,
    weight_scale: Tensor,
    weight_zero: Tensor,
    scale: Tensor,
    zero: Tensor,
    bias: Tensor = None,
    **window: Any,
) -> Tensor:
    sums = _convolve_integers(x, weight, x_zero, weight_zero, **window)
    sums = sums if bias is None else sums + _spread(bias, sums, 1)
    factor = x_scale * _spread(weight_scale, sums, 1) / scale
    return _saturate(sums.double() * factor, zero.float(), zero.dtype)
