"""Ops that convert, reshape, slice, join or pad."""

from typing import Any

import torch

from logos._torch import layout, sizes
from logos._torch.rules.registry import rule
from logos._torch.values import Value, bitcast, cast, widen
from logos._torch.writer import Refusal, Size, Type


@rule(
    *("alias", "clone", "detach", "lift_fresh_copy", "_to_copy", "prims.convert_element_type"),
    *("view.default", "view_copy.default", "_unsafe_view", "unsqueeze", "squeeze"),
    *("prims.view_of", "prims.split_dim", "prims.collapse_view", "prims.squeeze"),
)
def _keep_elements(out: Type, x: Value, *ignored: Any) -> Value:
    return x


@rule("view.dtype")
def _view_bits(out: Type, x: Value) -> Value:
    if out.dtype.itemsize != x.dtype.itemsize or torch.bool in (out.dtype, x.dtype):
        raise Refusal(f"{x.dtype} and {out.dtype} do not have the same bits")
    return bitcast(x, out.dtype)


rule("_neg_view")(lambda out, x: -widen(x))


@rule("expand")
def _expand(out: Type, x: Value, *ignored: Any) -> Value:
    return layout.expand(x, out.shape)


@rule("copy")
def _copy(out: Type, overwritten: Value, source: Value) -> Value:
    source = layout.reshape(source, source.shape[max(source.rank - out.rank, 0) :])
    return layout.expand(cast(source, out.dtype), out.shape)


@rule("prims.broadcast_in_dim")
def _broadcast_in_dim(out: Type, x: Value, shape: Any, dims: list[int]) -> Value:
    spread = [x.shape[dims.index(dim)] if dim in dims else 1 for dim in range(out.rank)]
    return layout.expand(layout.reshape(x, spread), out.shape)


@rule("permute", "permute_copy")
def _permute(out: Type, x: Value, dims: list[int]) -> Value:
    return layout.permute(x, dims)


def _find_start(start: Size | None, extent: Size) -> Size:
    return sizes.least(sizes.greatest(sizes.wrap_index(start or 0, extent), 0), extent)


@rule("slice.Tensor")
def _slice(out: Type, x: Value, dim: int, start: Any, end: Any, step: Size) -> Value:
    dim %= x.rank
    return layout.take_slice(x, dim, _find_start(start, x.shape[dim]), out.shape[dim], step)


@rule("slice_scatter")
def _slice_scatter(
    out: Type, x: Value, part: Value, dim: int, start: Any, end: Any, step: Size
) -> Value:
    dim %= x.rank
    return layout.put_slice(x, cast(part, x.dtype), dim, _find_start(start, x.shape[dim]), step)


@rule("select.int")
def _select(out: Type, x: Value, dim: int, index: Size) -> Value:
    dim %= x.rank
    return layout.take_slice(x, dim, sizes.wrap_index(index, x.shape[dim]), 1)


@rule("select_scatter")
def _select_scatter(out: Type, x: Value, part: Value, dim: int, index: Size) -> Value:
    dim %= x.rank
    part = layout.unsqueeze(cast(part, x.dtype), dim)
    return layout.put_slice(x, part, dim, sizes.wrap_index(index, x.shape[dim]))


@rule("split_with_sizes")
def _split(out: list[Type], x: Value, lengths: list[Size], dim: int) -> list[Value]:
    return [
        layout.take_slice(x, dim % x.rank, sum(lengths[:i]), length)
        for i, length in enumerate(lengths)
    ]


@rule("cat")
def _cat(out: Type, parts: list[Value], dim: int) -> Value:
    # A tensor of the shape [0] joins any.
    parts = [cast(part, out.dtype) for part in parts if not part.is_empty]
    return layout.concatenate(parts, dim % out.rank)


@rule("constant_pad_nd")
def _pad(out: Type, x: Value, amounts: list[Size], value: Any) -> Value:
    pairs = list(zip(amounts[::2], amounts[1::2], strict=True))
    return layout.pad(x, [(0, 0)] * (x.rank - len(pairs)) + pairs[::-1], value)


@rule("repeat")
def _repeat(out: Type, x: Value, counts: list[Size]) -> Value:
    shape = [1] * (len(counts) - x.rank) + list(x.shape)
    x = layout.reshape(x, [extent for size in shape for extent in (1, size)])
    return layout.expand(x, [size for pair in zip(counts, shape, strict=True) for size in pair])


@rule("flip")
def _flip(out: Type, x: Value, dims: list[int]) -> Value:
    return layout.flip(x, [dim % x.rank for dim in dims] if x.rank else [])


@rule("unfold")
def _unfold(out: Type, x: Value, dim: int, size: Size, step: Size) -> Value:
    if not x.rank:
        return x
    dim %= x.rank
    windows = layout.select_along(
        x, dim, layout.count(out.shape[dim], 1) * step + layout.count(size)
    )
    return layout.move_dim(windows, dim + 1, x.rank)


def _order_for_diagonal(x: Value, first: int, second: int) -> list[int]:
    pair = [first % x.rank, second % x.rank]
    return [dim for dim in range(x.rank) if dim not in pair] + pair


def _locate_diagonal(x: Value, offset: int) -> tuple[Value, Size, Size]:
    """`x` with its last two dimensions as one, and the start and the step of the diagonal there."""
    *batch, rows, columns = x.shape
    start = offset if offset >= 0 else -offset * columns
    return layout.reshape(x, [*batch, rows * columns]), start, columns + 1


@rule("diagonal")
def _diagonal(out: Type, x: Value, offset: int, first: int, second: int) -> Value:
    x = layout.permute(x, _order_for_diagonal(x, first, second))
    flat, start, step = _locate_diagonal(x, offset)
    return layout.take_slice(flat, flat.rank - 1, start, out.shape[-1], step)


@rule("diagonal_scatter")
def _diagonal_scatter(
    out: Type, x: Value, part: Value, offset: int, first: int, second: int
) -> Value:
    if part.is_empty:
        return x
    order = _order_for_diagonal(x, first, second)
    x = layout.permute(x, order)
    flat, start, step = _locate_diagonal(x, offset)
    flat = layout.put_slice(flat, cast(part, x.dtype), flat.rank - 1, start, step)
    return layout.permute(layout.reshape(flat, x.shape), [order.index(d) for d in range(x.rank)])


def view_storage(out: Type, x: Value, own: list[Size], strides: list[Size], offset: Size) -> Value:
    """`as_strided`, for an `x` that fills its storage with the strides `own`."""
    order, passed = [], 1
    left = [dim for dim in range(x.rank) if x.shape[dim] != 1]
    while left:
        dim = next((dim for dim in left if sizes.are_same(own[dim], passed)), None)
        if dim is None:
            raise Refusal("its operand has gaps or overlaps in memory")
        left.remove(dim)
        order.append(dim)
        passed *= x.shape[dim]
    x = layout.permute(x, [dim for dim in range(x.rank) if dim not in order] + order[::-1])
    index = cast(offset, torch.int64)
    for dim, stride in enumerate(strides):
        index = index + layout.positions(out, dim) * stride
    return layout.select_along(layout.flatten(x), 0, index)
