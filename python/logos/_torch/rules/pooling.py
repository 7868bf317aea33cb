"""Pools. Each dimension's windows are gathered and reduced in turn."""

from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import torch

from logos._torch import folds, layout, sizes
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


def _slide(spatial: int, out: Type, x: Value, *settings: list[int]) -> list[_Windows]:
    """`settings` are the kernel, the stride, the padding and the dilation."""
    windows = []
    for i, dim in enumerate(range(x.rank - spatial, x.rank)):
        kernel, stride, padding, dilation = (
            (each or settings[0])[i if len(each or settings[0]) > 1 else 0] for each in settings
        )
        taps = layout.count(out.shape[dim], 1) * stride + layout.count(kernel) * dilation - padding
        inside = (taps >= 0) & (taps < x.shape[dim])
        windows.append(_Windows(dim, taps, inside, taps < x.shape[dim] + padding))
    return windows


def _adapt(spatial: int, out: Type, x: Value) -> list[_Windows]:
    windows = []
    for dim in range(x.rank - spatial, x.rank):
        extent: Size = x.shape[dim]
        count = out.shape[dim]
        starts = layout.count(count, 1) * extent
        ends = divide_toward_zero(starts + (extent + count - 1), count)
        is_even = isinstance(extent % count, int) and extent % count == 0
        longest = sizes.simplify(extent // count + (0 if is_even else 2))
        taps = divide_toward_zero(starts, count) + layout.count(longest)
        windows.append(_Windows(dim, taps, taps < ends, taps < ends))
    return windows


def _average(x: Value, windows: list[_Windows], with_padding: bool, divisor: int | None) -> Value:
    x = widen(x) if x.dtype.is_floating_point else cast(x, torch.int64)
    counts = cast(1, torch.int64)
    for each in windows:
        x = each.add_up(x)
        counted = folds.total(cast(each.padded if with_padding else each.inside, torch.int64), [1])
        counts = counts * each.align(layout.flatten(counted), x)
    by = cast(divisor or counts, x.dtype)
    return x / by if x.dtype.is_floating_point else divide_toward_zero(x, by)


def _find_maxima(x: Value, windows: list[_Windows]) -> tuple[Value, Value]:
    """Also returns where each is in its plane: the first such place, or the last NaN."""
    x = widen(x)
    places, stride = None, 1
    for each in reversed(windows):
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
    kernel, stride, padding, _, with_padding, divisor = arguments
    return _average(x, _slide(spatial, out, x, kernel, stride, padding, [1]), with_padding, divisor)


def _max_pool(spatial: int, out: list[Type], x: Value, *arguments: Any) -> tuple[Value, Value]:
    return _find_maxima(x, _slide(spatial, out[0], x, *arguments[:4]))


def _adaptive_avg_pool(spatial: int, out: Type, x: Value, shape: Any) -> Value:
    return _average(x, _adapt(spatial, out, x), False, None)


def _adaptive_max_pool(spatial: int, out: list[Type], x: Value, shape: Any) -> tuple[Value, Value]:
    return _find_maxima(x, _adapt(spatial, out[0], x))


for _spatial in (2, 3):
    rule(f"avg_pool{_spatial}d")(partial(_avg_pool, _spatial))
    rule(f"max_pool{_spatial}d_with_indices")(partial(_max_pool, _spatial))
    rule(f"_adaptive_avg_pool{_spatial}d")(partial(_adaptive_avg_pool, _spatial))
    rule(f"adaptive_max_pool{_spatial}d")(partial(_adaptive_max_pool, _spatial))
