"""Primitives that read or write at indices. One that is out of range is clamped or dropped."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from logos._jax.primitives.registry import Tensor, primitive
from logos._torch.translating import along
from logos._torch.writer import Refusal


def _take_windows(
    x: Tensor, indices: Tensor, numbers: Sequence[Sequence[int]], sizes: list[Any], filler: Any
) -> Tensor:
    """XLA's gather. A window that is not all inside `x` is moved inside, or else is `filler`."""
    window_dims, collapsed, indexed, x_batch, indices_batch = numbers
    outer, starts = indices.shape[:-1], dict(zip(indexed, indices.long().unbind(-1), strict=True))
    is_inside = indices.new_ones([], dtype=torch.bool)
    for dim, start in starts.items():
        starts[dim] = start.clamp(0, x.shape[dim] - sizes[dim])
        is_inside = is_inside & (starts[dim] == start)
    for dim, paired in zip(x_batch, indices_batch, strict=True):
        starts[dim] = along(torch.arange(outer[paired]), paired, len(outer))
    kept = [dim for dim in range(x.ndim) if dim not in (*collapsed, *x_batch)]
    sliding, whole = [dim for dim in kept if dim in starts], [d for d in kept if d not in starts]
    for dim in set(range(x.ndim)) - starts.keys():
        x = x.narrow(dim, 0, sizes[dim])
    x = x.permute([*starts, *(dim for dim in range(x.ndim) if dim not in starts)])
    x = x.reshape([*x.shape[: len(starts)], *(sizes[dim] for dim in whole)])

    positions = []
    for dim, start in starts.items():
        positions.append(start.reshape([*start.shape, *[1] * len(sliding)]))
        if dim in sliding:
            steps = along(torch.arange(sizes[dim]), sliding.index(dim), len(sliding))
            positions[-1] = positions[-1] + steps
    if len(positions) == 1 and x.ndim == 2:
        taken = functional.embedding(positions[0], x)
    else:
        taken = torch.ops.aten.index(x, positions) if positions else x
    taken = taken.expand([*outer, *(sizes[dim] for dim in sliding + whole)])
    if filler is not None:
        taken = torch.where(is_inside.reshape([*is_inside.shape, *[1] * len(kept)]), taken, filler)
    places = [window_dims[kept.index(dim)] for dim in sliding + whole]
    return taken.movedim(list(range(len(outer), taken.ndim)), places)


@primitive("gather")
def _gather(
    x: Tensor,
    indices: Tensor,
    *,
    dimension_numbers: Any,
    slice_sizes: list[Any],
    mode: Any,
    fill_value: Any,
) -> Tensor:
    filler = np.asarray(fill_value).item() if mode.name == "FILL_OR_DROP" else None
    return _take_windows(x, indices, dimension_numbers, slice_sizes, filler)


def _add_scatter(name: str, reduction: str | None, sign: int = 1) -> None:
    @primitive(name)
    def scatter(
        x: Tensor,
        indices: Tensor,
        updates: Tensor,
        *,
        dimension_numbers: Any,
        mode: Any,
        update_jaxpr: Any,
        update_consts: Any,
    ) -> Tensor:
        if update_jaxpr and not reduction:
            raise Refusal("it applies a function of its own")
        window_dims, inserted, _, x_batch, _ = dimension_numbers
        spans = iter(updates.shape[dim] for dim in window_dims)
        sizes = [1 if dim in (*inserted, *x_batch) else next(spans) for dim in range(x.ndim)]
        # What is dropped goes to one more element at the end.
        count, flat = x.numel(), functional.pad(x.reshape(-1), [0, 1])
        numbered, spare = torch.arange(count).view(x.shape), None if mode.name == "CLIP" else count
        offsets = _take_windows(numbered, indices, dimension_numbers, sizes, spare).reshape(-1)
        updates = updates.reshape(-1) if sign > 0 else -updates.reshape(-1)
        if reduction:
            return flat.scatter_reduce(0, offsets, updates, reduction)[:count]
        return flat.scatter(0, offsets, updates)[:count]


_add_scatter("scatter", None)
_add_scatter("scatter-add", "sum")
_add_scatter("scatter-sub", "sum", -1)
_add_scatter("scatter-mul", "prod")
_add_scatter("scatter-min", "amin")
_add_scatter("scatter-max", "amax")


def _list_partial(x: Tensor, starts: Sequence[Tensor], sizes: Sequence[Any]) -> list[Any]:
    """Each dimension that a window does not fill, with the window's clamped start."""
    return [
        (dim, start.long().clamp(0, x.shape[dim] - size))
        for dim, (start, size) in enumerate(zip(starts, sizes, strict=True))
        if str(size) != str(x.shape[dim])
    ]


@primitive("dynamic_slice")
def _take_slice(x: Tensor, *starts: Tensor, slice_sizes: list[Any]) -> Tensor:
    for dim, start in _list_partial(x, starts, slice_sizes):
        x = x.index_select(dim, start + torch.arange(slice_sizes[dim]))
    return x


@primitive("dynamic_update_slice")
def _put_slice(x: Tensor, update: Tensor, *starts: Tensor) -> Tensor:
    if not update.numel():
        return x
    is_inside = x.new_ones([], dtype=torch.bool)
    for dim, start in _list_partial(x, starts, update.shape):
        offsets = torch.arange(x.shape[dim]) - start
        clamped = offsets.clamp(0, update.shape[dim] - 1)
        is_inside = is_inside & along(clamped == offsets, dim, x.ndim)
        update = update.index_select(dim, clamped)
    return torch.where(is_inside, update, x)
