"""Resizes images along each dimension in turn: by the nearest element, or with antialiasing."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from logos._torch import layout, sizes
from logos._torch.rules.registry import rule
from logos._torch.values import Value, absolute, cast, maximum, minimum, where, widen
from logos._torch.writer import Refusal, Type

Filter = Callable[[Value], Value]


def _weigh_linearly(distance: Value) -> Value:
    return maximum(1 - distance, 0)


def _weigh_cubically(distance: Value) -> Value:
    near = (distance * 1.5 - 2.5) * distance * distance + 1
    far = (((distance - 5) * distance + 8) * distance - 4) * -0.5
    return where(distance < 1, near, where(distance < 2, far, 0))


def _resize_along(x: Value, dim: int, size: int, scale: float, weigh: Filter, reach: int) -> Value:
    """`scale` is the inputs to an output. `weigh` is 0 from `reach` on, before it is stretched."""
    stretch = max(scale, 1)
    centers = (cast(layout.count(size), x.dtype) + 0.5) * scale
    first, end = (cast(centers + side * reach * stretch + 0.5, torch.int64) for side in (-1, 1))
    first, end = maximum(first, 0), minimum(end, x.shape[dim])
    taps = [first + tap for tap in range(2 * math.ceil(reach * stretch) + 1)]
    weights = [
        where(at < end, weigh(absolute(cast(at, x.dtype) - centers + 0.5) / stretch), 0)
        for at in taps
    ]
    total = sum(weights[1:], weights[0])
    shape, result = [size, *[1] * (x.rank - dim - 1)], cast(0, x.dtype)
    for at, weight in zip(taps, weights, strict=True):
        term = layout.select_along(x, dim, minimum(at, x.shape[dim] - 1))
        term = term * layout.reshape(where(total.eq(0), 0, weight / total), shape)
        result = result + where(layout.reshape(at < end, shape), term, 0)
    return result


def _resize(
    weigh: Filter,
    reach: int,
    out: Type,
    x: Value,
    shape: list[int],
    aligns_corners: bool,
    *factors: float | None,
) -> Value:
    x = widen(x)
    for dim in (3, 2):
        old, new, factor = x.shape[dim], out.shape[dim], factors[dim - 2]
        if not isinstance(old + new, int):
            raise Refusal("the sizes of its images are dynamic")
        if aligns_corners:
            scale = (old - 1) / (new - 1) if new > 1 else 0
        else:
            scale = 1 / factor if factor else old / new
        x = x if old == new else _resize_along(x, dim, new, scale, weigh, reach)
    return x


rule("_upsample_bilinear2d_aa.default")(partial(_resize, _weigh_linearly, 1))
rule("_upsample_bicubic2d_aa.default")(partial(_resize, _weigh_cubically, 2))


@rule("upsample_nearest1d.vec", "upsample_nearest2d.vec", "upsample_nearest3d.vec")
def _upsample(out: Type, x: Value, shape: Any, factors: list[float] | None) -> Value:
    # On a small image, PyTorch ignores a factor that only keeps or doubles an extent.
    sides = [side for side in out.shape[2:] if isinstance(side, int)]
    is_small = x.rank == 4 and len(sides) == 2 and sum(sides) <= 128
    for dim, factor in enumerate(factors or [None] * (x.rank - 2), 2):
        extent, count = x.shape[dim], out.shape[dim]
        # PyTorch finds each source in float32, which is exact for these.
        times = next((n for n in (1, 2, 4, 8) if sizes.are_same(count, n * extent)), None)
        if times and (factor in (None, times) or (is_small and times <= 2)):
            x = layout.unsqueeze(x, dim + 1)
            x = layout.expand(x, layout.replace(x.shape, dim + 1, times))
            x = layout.reshape(x, layout.replace(layout.replace(x.shape, dim + 1), dim, count))
            continue
        step = cast(1 / factor if factor else extent, torch.float32)
        step = step if factor else step / cast(count, torch.float32)
        sources = cast(cast(layout.count(count), torch.float32) * step, torch.int64)
        x = layout.select_along(x, dim, minimum(sources, extent - 1))
    return x
