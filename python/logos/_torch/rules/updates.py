"""Ops that write at indices which come from tensors. Every index is checked.

Updates apply in the order of their indices, so of several that replace one element the last stays.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from logos._torch import folds, layout, lines
from logos._torch.rules.arithmetic import divide_down
from logos._torch.rules.indexing import read_indices
from logos._torch.rules.registry import rule
from logos._torch.values import (
    Value,
    broadcast_shapes,
    cast,
    divide_toward_zero,
    is_nan,
    maximum,
    minimum,
    where,
    widen,
)
from logos._torch.writer import Type

# Takes a tensor, the updates and their kind.
Scatter = Callable[[Value, Any, str | None], Value]

_KINDS = {
    **dict.fromkeys(("sum", "add"), "Add"),
    **dict.fromkeys(("prod", "multiply"), "Mul"),
    "amax": "Max",
    "amin": "Min",
}


def _scatter_slices(dim: int, index: Value, x: Value, updates: Any, kind: str | None) -> Value:
    """Each index stands for a whole slice of `x`."""
    x, dim = lines.as_lines(x, dim)
    shape = layout.replace([1] * x.rank, dim, math.prod(index.shape))
    return lines.scatter(x, dim, layout.reshape(index, shape), updates, kind)


def _scatter_elements(dim: int, index: Value, x: Value, updates: Any, kind: str | None) -> Value:
    """`index` may cover only a corner of `x` and of the updates."""
    if index.is_empty:
        return x
    (x, dim), (index, _) = lines.as_lines(x, dim), lines.as_lines(index, dim)
    updates, corners = cast(updates, x.dtype), [x]
    for each in range(updates.rank):
        updates = layout.take_slice(updates, each, 0, index.shape[each])
    others = [each for each in range(x.rank) if each != dim]
    for each in others:
        corners.append(layout.take_slice(corners[-1], each, 0, index.shape[each]))
    result = lines.scatter(corners.pop(), dim, index, updates, kind)
    for each in reversed(others):
        result = layout.put_slice(corners.pop(), cast(result, x.dtype), each, 0)
    return result


def _reduce(scatter: Scatter, x: Value, updates: Any, how: str, include_self: bool) -> Value:
    x = widen(x)
    if how == "mean":
        sums = _reduce(scatter, x, updates, "sum", include_self)
        counts = _reduce(scatter, layout.full(x.shape, 1, x.dtype), 1, "sum", include_self)
        return sums / counts if x.dtype.is_floating_point else divide_down(sums, counts)
    if not include_self:
        x = scatter(x, folds.get_limit(how.removeprefix("a"), x.dtype), None)
    return scatter(x, updates, _KINDS[how])


@rule("scatter.src", "scatter.value", "scatter.reduce", "scatter.value_reduce")
def _scatter(out: Type, x: Value, dim: int, index: Value, source: Any, how: str = "") -> Value:
    return _scatter_elements(dim, index, x, source, _KINDS.get(how))


rule("scatter_add.default")(partial(_scatter, how="add"))


@rule("scatter_reduce.two")
def _scatter_reduce(out: Type, x: Value, dim: int, index: Value, *rest: Any) -> Value:
    return _reduce(partial(_scatter_elements, dim, index), x, *rest)


@rule("index_reduce.default")
def _index_reduce(out: Type, x: Value, dim: int, index: Value, *rest: Any) -> Value:
    return _reduce(partial(_scatter_slices, dim, index), x, *rest)


@rule("index_add.default")
def _index_add(out: Type, x: Value, dim: int, index: Value, source: Value, alpha: Any) -> Value:
    source = source if alpha == 1 else widen(source) * alpha
    return _scatter_slices(dim, index, x, source, "Add")


@rule("index_copy.default")
def _index_copy(out: Type, x: Value, dim: int, index: Value, source: Value) -> Value:
    return _scatter_slices(dim, index, x, source, None)


def _wrap(index: Value, extent: Any) -> Value:
    index = cast(index, torch.int64)
    return where(index < 0, index + extent, index)


@rule("put.default")
def _put(out: Type, x: Value, index: Value, source: Value, accumulate: bool) -> Value:
    x, source = layout.flatten(x), layout.flatten(source)
    return _scatter_slices(0, _wrap(index, x.shape[0]), x, source, "Add" if accumulate else None)


def _find_offsets(x: Value, indices: dict[int, Value]) -> Value:
    """Each row-major position among the indexed dimensions, or -1 if an index is out of range."""
    (first, offsets), *later = ((dim, _wrap(i, x.shape[dim])) for dim, i in indices.items())
    extent = x.shape[first]
    for dim, index in later:
        fits = (offsets >= 0) & (offsets < extent) & (index >= 0) & (index < x.shape[dim])
        offsets, extent = where(fits, offsets * x.shape[dim] + index, -1), extent * x.shape[dim]
    return offsets


@rule("index_put", "_unsafe_index_put")
def _index_put(
    out: Type, x: Value, indices: list[Value | None], updates: Value, accumulate: bool
) -> Value:
    *whole, last = indices
    is_mask = last is not None and last.dtype == torch.bool and not any(whole)
    if last is not None and is_mask:
        trailing = x.rank - len(whole) - last.rank
        # Updates that do not vary along the selection need no count of it.
        if all(size == 1 for size in updates.shape[: max(updates.rank - trailing, 0)]):
            mask = layout.reshape(last, [*last.shape, *[1] * trailing])
            updates = cast(updates, x.dtype)
            return where(
                mask, cast(widen(x) + widen(updates), x.dtype) if accumulate else updates, x
            )
    given, place = read_indices(indices)
    inserted = broadcast_shapes(*(index.shape for index in given.values()))
    if 0 in inserted:
        return x
    kept = [dim for dim in range(x.rank) if dim not in given]
    before, after = ([x.shape[dim] for dim in part] for part in (kept[:place], kept[place:]))
    selection = [*before, *inserted, *after]
    updates = layout.reshape(updates, updates.shape[max(updates.rank - len(selection), 0) :])
    updates = layout.expand(updates, selection)
    updates = layout.reshape(updates, [*before, math.prod(inserted), *after])

    order = [*kept[:place], *given, *kept[place:]]
    moved = layout.permute(x, order)
    joined = layout.reshape(moved, [*before, math.prod(x.shape[dim] for dim in given), *after])
    kind = "Add" if accumulate else None
    joined = _scatter_slices(place, _find_offsets(x, given), joined, updates, kind)
    return layout.permute(layout.reshape(joined, moved.shape), [*map(order.index, range(x.rank))])


@rule("masked_scatter.default")
def _masked_scatter(out: Type, x: Value, mask: Value, source: Value) -> Value:
    x, mask = (layout.flatten(layout.expand(each, out.shape)) for each in (x, mask))
    if source.is_empty:
        layout.assert_true(~folds.any_of(mask, [0]), "the source has too few elements")
        return x
    taken = lines.cumulate(cast(mask, torch.int64), 0, "Add")
    return where(mask, layout.select_along(layout.flatten(source), 0, where(mask, taken - 1, 0)), x)


def _find_owners(starts: Value, count: Any) -> Value:
    """For each position below `count`, the last of the ascending `starts` that is not after it."""
    begun = lines.scatter(layout.full([count + 1], 0, torch.int64), 0, starts, 1, "Add")
    return layout.take_slice(lines.cumulate(begun, 0, "Add"), 0, 0, count) - 1


@rule("repeat_interleave.Tensor")
def _repeat_interleave(out: Type, repeats: Value, count: Any) -> Value:
    repeats = cast(repeats, torch.int64)
    is_right = folds.total(repeats, [0]).eq(count) & ~folds.any_of(repeats < 0, [0])
    layout.assert_true(is_right, "the repeats are negative, or do not add up to output_size")
    return _find_owners(lines.cumulate(repeats, 0, "Add") - repeats, count)


@rule("nonzero_static")
def _nonzero_static(out: Type, x: Value, size: Any, fill: int) -> Value:
    if x.is_empty:
        return layout.full(out.shape, fill, out.dtype)
    is_set = layout.flatten(cast(x, torch.bool))
    ranks = lines.cumulate(cast(is_set, torch.int64), 0, "Add") - 1
    # One more place takes the elements that are left out.
    places = where(is_set & (ranks < size), ranks, size)
    offsets = layout.full([size + 1], -1, torch.int64)
    offsets = lines.scatter(offsets, 0, places, layout.count(is_set.shape[0]))
    offsets = layout.unsqueeze(layout.take_slice(offsets, 0, 0, size), 1)
    columns = []
    for dim, extent in enumerate(x.shape):
        whole = divide_toward_zero(offsets, math.prod(x.shape[dim + 1 :]))
        columns.append(where(offsets < 0, fill, whole - divide_toward_zero(whole, extent) * extent))
    return layout.concatenate(columns, 1)


@rule("histc")
def _histc(out: Type, x: Value, bins: int, low: Any, high: Any) -> Value:
    x = layout.flatten(widen(x))
    if low == high and not x.is_empty:
        low, high = (folds.extreme(kind, x, [0]) for kind in ("min", "max"))
        layout.assert_true(~is_nan((high - high) + (low - low)), "the range is not finite")
    low, high = (cast(bound, x.dtype) for bound in (low, high))
    is_point = cast(low.eq(high), x.dtype)
    low, high = low - is_point, high + is_point
    # One more bin takes what is outside the range.
    places = where(
        (x >= low) & (x <= high), minimum((x - low) * bins / (high - low), bins - 1), bins
    )
    counts = lines.scatter(layout.full([bins + 1], 0, torch.int64), 0, places, 1, "Add")
    return layout.take_slice(counts, 0, 0, bins)


@rule("_embedding_bag", "_embedding_bag_forward_only")
def _embedding_bag(
    out: list[Type], table: Value, ids: Value, starts: Value, *options: Any
) -> tuple[Value | None, ...]:
    _, mode, _, scales, _, padding = options
    bags, count, ids = out[0].shape[0], ids.shape[0], cast(ids, torch.int64)
    rows = widen(layout.select_along(table, 0, ids))
    rows = rows if scales is None else rows * layout.unsqueeze(widen(scales), 1)
    # One more bag takes the padding, and what follows the last offset.
    owners = where(ids.eq(padding), bags, _find_owners(starts, count))
    gather = partial(_scatter_slices, 0, owners)
    counts = gather(layout.full([bags + 1, 1], 0, rows.dtype), 1, "Add")
    is_max = mode == 2
    if is_max:
        # PyTorch passes over a NaN, unless its row is the first of the bag.
        order = layout.count(count, 1)
        firsts = gather(layout.full([bags + 1, 1], count, torch.int64), order, "Min")
        is_later = order > layout.select_along(firsts, 0, owners)
        rows = where(is_nan(rows) & is_later, -math.inf, rows)
    result = layout.full([bags + 1, rows.shape[1]], -math.inf if is_max else 0, rows.dtype)
    result = gather(result, rows, "Max" if is_max else "Add")
    result = result / maximum(counts, 1) if mode == 1 else where(counts > 0, result, 0)
    return layout.take_slice(result, 0, 0, bags), None, None, None
