"""Ops that read or write at indices which come from tensors. Every index is checked."""

import math
from collections.abc import Sequence
from typing import Any

import torch

from logos._torch import folds, layout, sizes
from logos._torch.rules.arithmetic import divide_down
from logos._torch.rules.registry import rule
from logos._torch.values import (
    Value,
    broadcast_shapes,
    cast,
    get_type,
    maximum,
    primitive,
    where,
    widen,
)
from logos._torch.writer import Refusal, Size, Type, define, new_name, write

# By the name of a reduction: its op on integers, and that on floats.
_COMBINATIONS = {
    "sum": ("addi", "addf"),
    "prod": ("muli", "mulf"),
    "amax": ("maxsi", "maximumf"),
    "amin": ("minsi", "minimumf"),
}


def _at_least_1d(x: Value) -> Value:
    return x if x.rank else layout.flatten(x)


@rule("embedding")
def _embedding(out: Type, table: Value, ids: Value, *for_gradients: Any) -> Value:
    ids = _at_least_1d(cast(ids, torch.int64))
    result = get_type([*ids.shape, table.shape[1]], table.dtype)
    return primitive("embedding", table.dtype, result, table, ids, -1, False, False)


@rule("index_select.default")
def _index_select(out: Type, x: Value, dim: int, index: Value) -> Value:
    return layout.select_along(_at_least_1d(x), layout.wrap_dim(dim, x.rank), index)


@rule("gather.default")
def _gather(out: Type, x: Value, dim: int, index: Value, sparse_gradient: bool) -> Value:
    x, index = _at_least_1d(x), _at_least_1d(cast(index, torch.int64))
    return primitive("gather", x.dtype, Type(index.shape, x.dtype), x, dim % x.rank, index, False)


def _read_indices(indices: list[Value | None]) -> tuple[dict[int, Value], int]:
    """Returns them by dimension, and where their shape goes among the other dimensions."""
    given = {dim: index for dim, index in enumerate(indices) if index is not None}
    if any(index.dtype in (torch.bool, torch.uint8) for index in given.values()):
        raise Refusal("how many elements a mask selects depends on its values")
    return given, min(given) if max(given) - min(given) < len(given) else 0


@rule("index.Tensor", "_unsafe_index.Tensor")
def _index(out: Type, x: Value, indices: list[Value | None]) -> Value:
    return layout.pick(x, *_read_indices(indices), wraps=True)


def _check_range(index: Value, extent: Size) -> Value:
    outside = folds.any_of(layout.flatten((index < 0) | (index >= extent)), [0])
    layout.assert_true(~outside, "an index is out of range")
    return index


def _find_offsets(x: Value, coordinates: Sequence[Value]) -> Value:
    offsets = cast(0, torch.int64)
    for dim, coordinate in enumerate(coordinates):
        offsets = offsets + coordinate * math.prod(x.shape[dim + 1 :])
    return offsets


def _update(x: Value, offsets: Value, updates: Value, reduction: str | None) -> Value:
    """Stores or combines each update in turn, at its offset in the flattened `x`."""
    if offsets.is_empty:
        return x
    updates = cast(updates, x.dtype)
    if reduction:
        x, updates = widen(x), widen(updates)
    updates = layout.flatten(layout.expand(updates, offsets.shape))
    flat, offsets = layout.flatten(x), layout.flatten(offsets)
    start, end, step = (
        define(f"arith.index_cast {sizes.compute(bound)} : i64 to index")
        for bound in (0, offsets.shape[0], 1)
    )
    result, i, so_far = new_name(), new_name(), new_name()
    write(
        f"{result} = scf.for {i} = {start} to {end} step {step} "
        f"iter_args({so_far} = {flat.name}) -> {flat.spell()} {{"
    )
    offset = define(f"tensor.extract {offsets.name}[{i}] : {offsets.spell()}")
    place = f"{so_far}[{define(f'arith.index_cast {offset} : i64 to index')}] : {flat.spell()}"
    element = define(f"tensor.extract {updates.name}[{i}] : {updates.spell()}")
    if reduction:
        op = _COMBINATIONS[reduction][x.dtype.is_floating_point]
        element = define(f"arith.{op} {define(f'tensor.extract {place}')}, {element} : {x.element}")
    write(f"scf.yield {define(f'tensor.insert {element} into {place}')} : {flat.spell()}")
    write("}")
    return layout.reshape(Value(flat.shape, flat.dtype, result), x.shape)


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
    given, place = _read_indices(indices)
    inserted = broadcast_shapes(*(index.shape for index in given.values()))
    kept = [dim for dim in range(x.rank) if dim not in given]
    shape = [x.shape[dim] for dim in kept]
    selection = get_type([*shape[:place], *inserted, *shape[place:]], x.dtype)
    coordinates = {
        dim: layout.positions(selection, i + len(inserted) * (i >= place))
        for i, dim in enumerate(kept)
    }
    for dim, index in given.items():
        index = cast(index, torch.int64)
        index = _check_range(where(index < 0, index + x.shape[dim], index), x.shape[dim])
        coordinates[dim] = layout.reshape(index, [*index.shape, *[1] * (len(kept) - place)])
    offsets = _find_offsets(x, [coordinates[dim] for dim in range(x.rank)])
    updates = layout.reshape(updates, updates.shape[max(updates.rank - selection.rank, 0) :])
    return _update(x, offsets, updates, "sum" if accumulate else None)


def _scatter(x: Value, dim: int, index: Value, source: Any, reduction: str | None) -> Value:
    if index.is_empty:
        return x
    x, index = _at_least_1d(x), _at_least_1d(cast(index, torch.int64))
    coordinates = [layout.positions(index, each) for each in range(x.rank)]
    coordinates[dim] = _check_range(index, x.shape[dim])
    source = cast(source, x.dtype)
    for each in range(source.rank):
        source = layout.take_slice(source, each, 0, index.shape[each])
    return _update(x, _find_offsets(x, coordinates), source, reduction)


@rule("scatter.src", "scatter.value", "scatter.reduce", "scatter.value_reduce")
def _scatter_op(out: Type, x: Value, dim: int, index: Value, source: Any, how: str = "") -> Value:
    return _scatter(x, dim, index, source, {"add": "sum", "multiply": "prod", "": None}[how])


@rule("scatter_add.default")
def _scatter_add(out: Type, x: Value, dim: int, index: Value, source: Value) -> Value:
    return _scatter(x, dim, index, source, "sum")


@rule("scatter_reduce.two")
def _scatter_reduce(
    out: Type, x: Value, dim: int, index: Value, source: Any, how: str, include_self: bool
) -> Value:
    x = widen(x)
    if how == "mean":
        ones = layout.full(x.shape, 1, x.dtype)
        sums = _scatter_reduce(out, x, dim, index, source, "sum", include_self)
        counts = _scatter_reduce(out, ones, dim, index, 1, "sum", include_self)
        return sums / counts if x.dtype.is_floating_point else divide_down(sums, counts)
    if not include_self:
        identity = (
            {"sum": 0, "prod": 1}[how] if how[0] != "a" else folds.get_limit(how[1:], x.dtype)
        )
        x = _scatter(x, dim, index, identity, None)
    return _scatter(x, dim, index, source, how)


@rule("_embedding_bag", "_embedding_bag_forward_only")
def _embedding_bag(
    out: list[Type], table: Value, ids: Value, starts: Value, *options: Any
) -> tuple[Value | None, ...]:
    _, mode, _, scales, _, padding = options
    bags, ids = out[0].shape[0], cast(ids, torch.int64)
    rows = widen(layout.select_along(table, 0, ids))
    rows = rows if scales is None else rows * layout.unsqueeze(widen(scales), 1)
    has_started = cast(starts, torch.int64) <= layout.count(ids.shape[0], 1)
    owners = folds.total(cast(has_started, torch.int64), [1]) - 1
    # One more bag takes the padding, and what follows the last offset.
    owners = where(layout.unsqueeze(ids.eq(padding), 1), bags, owners)
    counts = _scatter(layout.full([bags + 1, 1], 0, rows.dtype), 0, owners, 1, "sum")
    is_max = mode == 2
    result = layout.full([bags + 1, rows.shape[1]], -math.inf if is_max else 0, rows.dtype)
    result = _scatter(
        result, 0, layout.expand(owners, rows.shape), rows, "amax" if is_max else "sum"
    )
    result = result / maximum(counts, 1) if mode == 1 else where(counts > 0, result, 0)
    return layout.take_slice(result, 0, 0, bags), None, None, None
