"""Pools.

Windows that slide evenly are one fold. For the others, and for the places of maxima, each
dimension's windows are gathered and reduced in turn.
"""

import math
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import torch

from logos._torch import folds, layout, sizes, windows
from logos._torch.rules.registry import rule
from logos._torch.values import (
    Value,
    cast,
    divide_toward_zero,
    is_nan,
    maximum,
    minimum,
    where,
    widen,
)
from logos._torch.windows import Sliding
from logos._torch.writer import Size, Type

# A kernel gains nothing from vectors along a window this short.
_MOST_UNROLLED_TAPS = 4


@dataclass(frozen=True)
class _Windows:
    """Those along one dimension. The tensors are of windows by taps."""

    dim: int
    taps: Value
    # Which taps are elements, and which count towards an average that includes padding.
    inside: Value
    padded: Value

    def gather(self, x: Value) -> Value:
        """The taps, as a dimension after `dim`. Those outside repeat an element."""
        return layout.select_along(
            x, self.dim, minimum(maximum(self.taps, 0), x.shape[self.dim] - 1)
        )

    def align(self, table: Value, x: Value) -> Value:
        """Makes `table` broadcast to `x`, from `dim` on."""
        return layout.reshape(table, [*table.shape, *[1] * (x.rank - self.dim - table.rank)])

    def add_up(self, x: Value) -> Value:
        length = self.taps.shape[1]
        if not isinstance(length, int) or length > _MOST_UNROLLED_TAPS:
            taps = self.gather(x)
            masked = where(self.align(self.inside, taps), taps, 0)
            return self.drop_taps(folds.total(masked, [self.dim + 1]))
        terms = []
        for tap in range(length):
            at, inside = (
                layout.flatten(layout.take_slice(table, 1, tap, 1))
                for table in (self.taps, self.inside)
            )
            term = layout.select_along(x, self.dim, where(inside, at, 0))
            terms.append(where(self.align(inside, term), term, 0))
        return reduce(Value.__add__, terms)

    def drop_taps(self, x: Value) -> Value:
        return layout.reshape(x, layout.replace(x.shape, self.dim + 1))


def _read_settings(spatial: int, *settings: list[int]) -> list[tuple[Sliding, int]]:
    """`settings` are the kernel, the stride, the padding and the dilation."""
    lists = (list(each or settings[0]) for each in settings)
    columns = zip(*(each * (spatial // len(each)) for each in lists), strict=True)
    return [
        (Sliding(taps, stride, dilation), padding) for taps, stride, padding, dilation in columns
    ]


def _slide(out: Type, x: Value, settings: list[tuple[Sliding, int]]) -> list[_Windows]:
    dimensions = []
    for dim, (each, padding) in enumerate(settings, x.rank - len(settings)):
        starts = layout.count(out.shape[dim], 1) * each.stride - padding
        taps = starts + layout.count(each.taps) * each.dilation
        inside = (taps >= 0) & (taps < x.shape[dim])
        dimensions.append(_Windows(dim, taps, inside, taps < x.shape[dim] + padding))
    return dimensions


def _fold(
    out: Type, x: Value, settings: list[tuple[Sliding, int]], rounds_up: bool, op: str, start: Any
) -> Value:
    """With `rounds_up`, a last window may reach past the padding."""
    ends = [(padding, padding + rounds_up * (each.stride - 1)) for each, padding in settings]
    leading = x.rank - len(settings)
    x = layout.pad(x, [(0, 0)] * leading + ends, start)
    return windows.pool(x, [each for each, _ in settings], out.shape[leading:], op, start)


def _add_up(out: Type, x: Value, settings: list[tuple[Sliding, int]], rounds_up: bool) -> Value:
    op = "addf" if x.dtype.is_floating_point else "addi"
    return _fold(out, folds.widen_terms(x), settings, rounds_up, op, 0)


def _divide(sums: Value, count: Any) -> Value:
    by = cast(count, sums.dtype)
    return sums / by if sums.dtype.is_floating_point else divide_toward_zero(sums, by)


def _adapt(spatial: int, out: Type, x: Value) -> list[_Windows]:
    dimensions = []
    for dim in range(x.rank - spatial, x.rank):
        extent: Size = x.shape[dim]
        count = out.shape[dim]
        starts = layout.count(count, 1) * extent
        ends = divide_toward_zero(starts + (extent + count - 1), count)
        is_even = isinstance(extent % count, int) and extent % count == 0
        longest = sizes.simplify(extent // count + (0 if is_even else 2))
        taps = divide_toward_zero(starts, count) + layout.count(longest)
        dimensions.append(_Windows(dim, taps, taps < ends, taps < ends))
    return dimensions


def _count_terms(sums: Value, dimensions: list[_Windows], with_padding: bool) -> Value:
    counts = cast(1, torch.int64)
    for each in dimensions:
        counted = folds.total(cast(each.padded if with_padding else each.inside, torch.int64), [1])
        counts = counts * each.align(layout.flatten(counted), sums)
    return counts


def _find_maxima(x: Value, dimensions: list[_Windows]) -> tuple[Value, Value]:
    """Also returns where each is in its plane: the first such place, or the last NaN."""
    x = widen(x)
    places, stride = None, 1
    for each in reversed(dimensions):
        along = [each.dim + 1]
        taps = each.gather(x)
        inside = each.align(each.inside, taps)
        candidates = each.align(each.taps, taps) * stride
        candidates = candidates if places is None else candidates + each.gather(places)
        stride *= x.shape[each.dim]
        best = folds.extreme("max", where(inside, taps, folds.get_limit("max", x.dtype)), along)
        first = folds.extreme("min", where(inside & taps.eq(best), candidates, stride), along)
        last_nan = folds.extreme("max", where(inside & is_nan(taps), candidates, 0), along)
        x, places = each.drop_taps(best), each.drop_taps(where(is_nan(best), last_nan, first))
    assert places is not None
    return x, places


def _avg_pool(spatial: int, out: Type, x: Value, *arguments: Any) -> Value:
    kernel, stride, padding, rounds_up, with_padding, divisor = arguments
    settings = _read_settings(spatial, kernel, stride, padding, [1])
    sums = _add_up(out, x, settings, rounds_up)
    if not divisor and not rounds_up and (with_padding or not any(padding)):
        divisor = math.prod(each.taps for each, _ in settings)
    return _divide(sums, divisor or _count_terms(sums, _slide(out, x, settings), with_padding))


def _max_pool(spatial: int, out: list[Type], x: Value, *arguments: Any) -> tuple[Value, Value]:
    settings, x = _read_settings(spatial, *arguments[:4]), widen(x)
    op = "maximumf" if x.dtype.is_floating_point else "maxsi"
    best = _fold(out[0], x, settings, arguments[4], op, folds.get_limit("max", x.dtype))
    return best, _find_maxima(x, _slide(out[0], x, settings))[1]


def _adaptive_avg_pool(spatial: int, out: Type, x: Value, shape: Any) -> Value:
    pairs = list(zip(x.shape[-spatial:], out.shape[-spatial:], strict=True))
    if all(isinstance(extent % count, int) and extent % count == 0 for extent, count in pairs):
        taps = [sizes.simplify(extent // count) for extent, count in pairs]
        if all(isinstance(each, int) for each in taps):
            return _avg_pool(spatial, out, x, taps, taps, [0], False, False, None)
    dimensions = _adapt(spatial, out, x)
    sums = reduce(lambda terms, each: each.add_up(terms), dimensions, folds.widen_terms(x))
    return _divide(sums, _count_terms(sums, dimensions, False))


def _adaptive_max_pool(spatial: int, out: list[Type], x: Value, shape: Any) -> tuple[Value, Value]:
    return _find_maxima(x, _adapt(spatial, out[0], x))


for _spatial in (2, 3):
    rule(f"avg_pool{_spatial}d")(partial(_avg_pool, _spatial))
    rule(f"max_pool{_spatial}d_with_indices")(partial(_max_pool, _spatial))
    rule(f"_adaptive_avg_pool{_spatial}d")(partial(_adaptive_avg_pool, _spatial))
    rule(f"adaptive_max_pool{_spatial}d")(partial(_adaptive_max_pool, _spatial))
