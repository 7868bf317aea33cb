"""Ops that read or write at indices. A negative one counts from the end."""

from typing import Any

import torch
from torch.nn import functional

from logos._onnx.ops.registry import Scalar, Static, Tensor, as_number, op
from logos._onnx.ops.shapes import wrap_axis
from logos._torch.translating import along
from logos._torch.writer import Refusal

_REDUCTIONS = {"add": "sum", "mul": "prod", "max": "amax", "min": "amin"}


def _wrap(indices: Tensor, size: Any) -> Tensor:
    indices = indices.long()
    return torch.where(indices < 0, indices + size, indices)


@op("Gather", moves=True)
def _gather(x: Tensor, indices: Scalar, *, axis: int = 0) -> Tensor:
    axis = wrap_axis(axis, x.ndim)
    if isinstance(indices, int):
        return x.select(axis, indices)
    indices = _wrap(indices, x.shape[axis])
    if axis == 0 and x.ndim == 2:
        return functional.embedding(indices, x)
    shape = [*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]]
    return x.index_select(axis, indices.reshape(-1)).reshape(shape)


@op("GatherElements")
def _gather_elements(x: Tensor, indices: Tensor, *, axis: int = 0) -> Tensor:
    return x.gather(axis, _wrap(indices, x.shape[axis]))


@op("GatherND")
def _gather_tuples(x: Tensor, indices: Tensor, *, batch_dims: int = 0) -> Tensor:
    outer = indices.shape[:-1]
    batch = [
        along(torch.arange(size), axis, len(outer)) for axis, size in enumerate(outer[:batch_dims])
    ]
    if not indices.shape[-1]:
        spread = [*outer[:batch_dims], *[1] * (len(outer) - batch_dims), *x.shape[batch_dims:]]
        return x.reshape(spread).expand([*outer, *x.shape[batch_dims:]])
    return torch.ops.aten.index(x, [*batch, *indices.long().unbind(-1)])


def _scatter(x: Tensor, axis: int, indices: Tensor, updates: Tensor, reduction: str) -> Tensor:
    if reduction == "none":
        return x.scatter(axis, indices, updates)
    if reduction not in _REDUCTIONS:
        raise Refusal(f"Logos does not know its reduction '{reduction}'")
    return x.scatter_reduce(axis, indices, updates, _REDUCTIONS[reduction])


@op("ScatterElements", "Scatter")
def _scatter_elements(
    x: Tensor, indices: Tensor, updates: Tensor, *, axis: int = 0, reduction: str = "none"
) -> Tensor:
    return _scatter(x, axis, _wrap(indices, x.shape[axis]), updates, reduction)


@op("ScatterND")
def _scatter_tuples(x: Tensor, indices: Tensor, updates: Tensor, *, reduction: str = "none") -> Any:
    count = indices.shape[-1]
    if count and reduction in ("none", "add"):
        return x.index_put(indices.long().unbind(-1), updates, accumulate=reduction == "add")
    # Looking the rows up checks each index against its own axis.
    numbers = torch.arange(x.shape[:count].numel()).view(x.shape[:count])
    rows = _gather_tuples(numbers, indices).reshape(-1, 1)
    flat = x.reshape(numbers.numel(), x.shape[count:].numel())
    updates = updates.reshape(rows.shape[0], flat.shape[1])
    return _scatter(flat, 0, rows.expand_as(updates), updates, reduction).reshape(x.shape)


@op("TensorScatter")
def _update_cache(
    cache: Tensor, update: Tensor, starts: Tensor = None, *, axis: int = -2, mode: str = "linear"
) -> Tensor:
    axis = wrap_axis(axis, cache.ndim)
    positions = along(torch.arange(update.shape[axis]), axis, cache.ndim)
    if starts is not None:
        positions = positions + along(starts, 0, cache.ndim)
    if {"linear": False, "circular": True}[mode]:
        positions = positions % cache.shape[axis]
    return cache.scatter(axis, positions.expand_as(update), update)


@op("OneHot")
def _one_hot(
    indices: Tensor, depth: Static, values: Tensor, *, axis: int = -1, version: int
) -> Any:
    depth, axis = as_number(depth), wrap_axis(axis, indices.ndim + 1)
    depth = int(depth) if isinstance(depth, float) else depth
    classes = along(torch.arange(depth), axis, indices.ndim + 1)
    indices = _wrap(indices, depth) if version >= 11 else indices.long()
    return torch.where(indices.unsqueeze(axis) == classes, values[1], values[0])


@op("ReverseSequence")
def _reverse(x: Tensor, lengths: Tensor, *, batch_axis: int = 1, time_axis: int = 0) -> Tensor:
    time = along(torch.arange(x.shape[time_axis]), time_axis, x.ndim)
    lengths = along(lengths, batch_axis, x.ndim)
    return x.gather(time_axis, torch.where(time < lengths, lengths - 1 - time, time).expand_as(x))


@op("GridSample")
def _sample(
    x: Tensor,
    grid: Tensor,
    *,
    align_corners: int = 0,
    mode: str = "linear",
    padding_mode: str = "zeros",
) -> Tensor:
    mode = {"linear": "bilinear", "cubic": "bicubic"}.get(mode, mode)
    return functional.grid_sample(x, grid.to(x.dtype), mode, padding_mode, bool(align_corners))
