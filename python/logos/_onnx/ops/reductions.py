"""Ops that fold an axis, or run along one."""

import math
from collections.abc import Callable
from typing import Any

import torch

from logos._onnx.known import Known
from logos._onnx.ops.registry import Raw, Static, Tensor, as_number, as_tensor, find_op, op
from logos._onnx.ops.shapes import wrap_axis
from logos._torch.translating import along, fold, widen


def _total(x: Tensor, axes: list[int]) -> Tensor:
    return fold("sum", x, axes)


def _widen(x: Tensor) -> Tensor:
    return widen(x) if x.is_floating_point() else x.double()


def _mean(x: Tensor, axes: list[int]) -> Tensor:
    return _widen(x).mean(axes, keepdim=True) if axes else x


def _log_sum_exp(x: Tensor, axes: list[int]) -> Tensor:
    if not axes or any(isinstance(x.shape[axis], int) and not x.shape[axis] for axis in axes):
        return fold("max", _widen(x), axes)
    return torch.logsumexp(_widen(x), axes, keepdim=True)


def _add_reduction(name: str, function: Callable[[Tensor, list[int]], Tensor]) -> None:
    @op(name)
    def reduce(
        x: Tensor, axes: Static = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0
    ) -> Tensor:
        axes = [axes] if isinstance(axes, int) else axes
        axes = axes or ([] if noop_with_empty_axes else range(x.ndim))
        axes = sorted({wrap_axis(axis, x.ndim) for axis in axes})
        folded = function(x, axes).to(x.dtype)
        return folded if keepdims or not axes else folded.squeeze(axes)


_add_reduction("ReduceSum", _total)
_add_reduction("ReduceMean", _mean)
_add_reduction("ReduceMax", lambda x, axes: fold("max", x, axes))
_add_reduction("ReduceMin", lambda x, axes: fold("min", x, axes))
_add_reduction("ReduceProd", lambda x, axes: fold("prod", x, axes))
_add_reduction("ReduceL1", lambda x, axes: _total(x.abs(), axes))
_add_reduction("ReduceL2", lambda x, axes: _total(_widen(x).square(), axes).sqrt())
_add_reduction("ReduceSumSquare", lambda x, axes: _total(x * x, axes))
_add_reduction("ReduceLogSum", lambda x, axes: _total(_widen(x), axes).log())
_add_reduction("ReduceLogSumExp", _log_sum_exp)
_PRODUCT = find_op("ReduceProd")


@op("ReduceProd")
def _product(x: Raw, axes: Raw = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0) -> Any:
    """Models count the elements of a tensor as the product of its shape."""
    if isinstance(x, Known) and x.is_symbolic and x.elements.ndim == 1 and not noop_with_empty_axes:
        return Known.of_sizes([math.prod(x.elements.flat)], [1] * keepdims)
    assert _PRODUCT is not None
    attributes = {"keepdims": keepdims, "noop_with_empty_axes": noop_with_empty_axes}
    if isinstance(axes, list):
        return _PRODUCT.apply([x], attributes | {"axes": axes}, 0, 1)[0]
    return _PRODUCT.apply([x, axes], attributes, 0, 1)[0]


def _add_search(name: str, find: Callable[..., Tensor]) -> None:
    @op(name)
    def search(x: Tensor, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0) -> Any:
        if select_last_index:
            return x.shape[axis] - 1 - find(x.flip(axis), axis, bool(keepdims))
        return find(x, axis, bool(keepdims))


_add_search("ArgMax", torch.argmax)
_add_search("ArgMin", torch.argmin)


def _add_scan(name: str, scan: Callable[..., Tensor], identity: int) -> None:
    @op(name)
    def run(x: Tensor, axis: Static, *, exclusive: int = 0, reverse: int = 0) -> Tensor:
        axis = wrap_axis(as_number(axis), x.ndim)
        y = x.flip(axis) if reverse else x
        if exclusive:
            y = torch.nn.functional.pad(y, [0, 0] * (x.ndim - axis - 1) + [1, -1], value=identity)
        y = scan(y, axis).to(x.dtype)
        return y.flip(axis) if reverse else y


_add_scan("CumSum", torch.cumsum, 0)
_add_scan("CumProd", torch.cumprod, 1)


@op("TopK")
def _top(x: Raw, k: Static, *, axis: int = -1, largest: int = 1, sorted: int = 1) -> Any:
    """Logos gives equal elements in order, as ONNX asks. PyTorch does not, so none is folded."""
    return tuple(as_tensor(x).topk(as_number(k), axis, bool(largest)))


def _mark_greatest(x: Tensor, axis: int) -> Tensor:
    positions = along(torch.arange(x.shape[axis]), axis, x.ndim)
    return (positions == x.argmax(axis, keepdim=True)).to(x.dtype)


def _log_softmax(x: Tensor, axis: int) -> Tensor:
    """The greatest term is left out of the sum, so that a logarithm near zero keeps its digits."""
    shifted = _widen(x) - fold("max", _widen(x), [axis])
    is_greatest = shifted == 0
    others = torch.where(is_greatest, 0, shifted.exp()).sum(axis, keepdim=True)
    ties = is_greatest.to(shifted.dtype).sum(axis, keepdim=True) - 1
    return (shifted - (others + ties).log1p()).to(x.dtype)


def _add_normalization(name: str, function: Callable[[Tensor, int], Tensor]) -> None:
    @op(name)
    def normalize(x: Tensor, *, axis: int | None = None, version: int) -> Tensor:
        axis = wrap_axis((-1 if version >= 13 else 1) if axis is None else axis, x.ndim)
        # Before 13 it took all the axes from that one on.
        if version >= 13 or axis == x.ndim - 1:
            return function(x, axis)
        return function(x.flatten(axis), axis).reshape(x.shape)


_add_normalization("Softmax", torch.softmax)
_add_normalization("LogSoftmax", _log_softmax)
_add_normalization("Hardmax", _mark_greatest)
