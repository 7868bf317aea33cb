"""Sorts, and what follows from the order of elements. Of equal ones, the earlier comes first."""

import math
from functools import partial
from typing import Any

import torch

from logos._torch import folds, layout, lines, sizes
from logos._torch.rules.indexing import gather
from logos._torch.rules.registry import rule
from logos._torch.values import Value, cast, divide_toward_zero, is_nan, minimum, where, widen
from logos._torch.writer import Refusal, Size, Type

Pair = tuple[Value, Value]


@rule("sort.default")
def _sort(out: list[Type], x: Value, dim: int, descending: bool) -> Pair:
    return lines.sort(*lines.as_lines(x, dim), descending)


rule("sort.stable")(lambda out, x, stable, *rest: _sort(out, x, *rest))


@rule("topk.default")
def _topk(out: list[Type], x: Value, k: Size, dim: int, largest: bool, is_sorted: bool) -> Pair:
    return lines.sort(*lines.as_lines(x, dim), largest, k)


@rule("kthvalue.default")
def _kthvalue(out: list[Type], x: Value, k: Size, dim: int, keep: bool) -> Any:
    x, dim = lines.as_lines(x, dim)
    return [layout.take_slice(each, dim, k - 1, 1) for each in lines.sort(x, dim, count=k)]


def _find_median(skips_nan: bool, out: Any, x: Value, dim: int, keep: bool = False) -> Any:
    """The lower of two in the middle. NaNs sort last, so the first comes after the numbers."""
    x, dim = lines.as_lines(widen(x), dim)
    length = x.shape[dim]
    sizes.require(length > 0, "no elements have a median")
    numbers = folds.total(cast(~is_nan(x), torch.int64), [dim])
    rank = divide_toward_zero(numbers - 1, 2)
    rank = rank if skips_nan else where(numbers < length, numbers, rank)
    return [gather(each, dim, rank) for each in lines.sort(x, dim)]


def _find_whole_median(skips_nan: bool, out: Type, x: Value) -> Any:
    if x.is_empty and x.dtype.is_floating_point:
        return cast(math.nan, x.dtype)
    return _find_median(skips_nan, out, layout.flatten(x), 0)[0]


for _name in ("median", "nanmedian"):
    rule(f"{_name}.dim")(partial(_find_median, _name == "nanmedian"))
    rule(f"{_name}.default")(partial(_find_whole_median, _name == "nanmedian"))


@rule("mode.default")
def _mode(out: list[Type], x: Value, dim: int, keep: bool) -> Any:
    """The least of the most frequent elements, and its last index."""
    x, dim = lines.as_lines(widen(x), dim)
    values, indices = lines.sort(x, dim)
    ranks = layout.positions(x, dim)
    previous = layout.pad(values, layout.replace([(0, 0)] * x.rank, dim, (1, -1)), 0)
    repeats = ranks - lines.cumulate(where(values.eq(previous), 0, ranks), dim, "Max")
    rank = folds.find_first(repeats.eq(folds.extreme("max", repeats, [dim])), dim)
    return [gather(each, dim, rank) for each in (values, indices)]


@rule("searchsorted")
def _searchsorted(
    out: Type, edges: Value, x: Any, narrow: bool, right: bool, side: Any, sorter: Value | None
) -> Value:
    """Halves every range at once, as PyTorch does for each."""
    *batch, length = edges.shape
    if not length:
        return layout.full(out.shape, 0, out.dtype)
    if not isinstance(length, int):
        raise Refusal("the length of its sorted sequence is dynamic")
    sample = torch.empty(1, dtype=x.dtype) if isinstance(x, Value) else x
    dtype = torch.result_type(torch.empty(1, dtype=edges.dtype), sample)
    edges, x = (widen(cast(each, dtype)) for each in (edges, x))
    edges = edges if sorter is None else gather(edges, len(batch), sorter)
    x = x if batch else layout.flatten(x)
    start, end = (layout.full(x.shape, bound, torch.int64) for bound in (0, length))
    for _ in range(length.bit_length()):
        middle = divide_toward_zero(start + end, 2)
        edge = gather(edges, len(batch), minimum(middle, length - 1))
        is_before = (edge > x if right or side == "right" else edge >= x) | (start >= end)
        start, end = where(is_before, start, middle + 1), where(is_before, middle, end)
    return start
