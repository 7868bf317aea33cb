"""Resizing, one axis at a time."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import torch

from logos._onnx.ops.registry import Static, Tensor, op, require_fixed
from logos._onnx.ops.shapes import wrap_axis
from logos._torch.translating import along, widen
from logos._torch.writer import Refusal

_ROUNDINGS = {
    "floor": torch.floor,
    "ceil": torch.ceil,
    "round_prefer_floor": lambda x: torch.ceil(x - 0.5),
    "round_prefer_ceil": lambda x: torch.floor(x + 0.5),
}
# With a whole scale, these repeat each element.
_REPEATING = {
    ("asymmetric", "floor"),
    ("half_pixel", "round_prefer_floor"),
    ("half_pixel", "round_prefer_ceil"),
}


@dataclass(frozen=True)
class _Axis:
    size: Any
    resized: Any
    # The scale is their ratio, which is kept apart so that a coordinate is rounded once.
    over: Any
    under: Any
    # The part that is cropped, as fractions.
    start: float
    end: float

    def locate(self, transformation: str) -> Tensor:
        """Where in the input each element of the output is."""
        size, x = self.size, torch.arange(self.resized, dtype=torch.float64)
        width = x.new_full([], size) * self.over / self.under
        centred = (x + 0.5) * self.under / self.over - 0.5
        is_long = torch.full([], self.resized) > 1
        match transformation:
            case "half_pixel":
                return centred
            case "half_pixel_symmetric":
                return centred + (1 - self.resized / width) * size / 2
            case "pytorch_half_pixel":
                return torch.where(is_long, centred, 0)
            case "tf_half_pixel_for_nn":
                return (x + 0.5) * self.under / self.over
            case "asymmetric":
                return x * self.under / self.over
            case "align_corners":
                return torch.where(is_long, x * (size - 1) / (x.new_full([], self.resized) - 1), 0)
            case "tf_crop_and_resize":
                spread = (
                    x * (size - 1) * (self.end - self.start) / (x.new_full([], self.resized) - 1)
                )
                middle = x.new_full([], size - 1) * (self.end - self.start) / 2
                return torch.where(is_long, spread, middle) + x.new_full([], size - 1) * self.start
        raise Refusal(f"Logos does not know its transformation '{transformation}'")


def _weigh(distance: Tensor, cubic: float | None) -> Tensor:
    d = distance.abs()
    if cubic is None:
        return (1 - d).clamp_min(0)
    near, far = ((cubic + 2) * d - (cubic + 3)) * d * d + 1, (((d - 5) * d + 8) * d - 4) * cubic
    return torch.where(d <= 1, near, torch.where(d < 2, far, 0))


def _interpolate(
    x: Tensor, dim: int, at: Tensor, cubic: float | None, narrowing: float, *, is_inside: bool
) -> Tensor:
    reach, size = math.ceil((1 if cubic is None else 2) / narrowing), x.shape[dim]
    taps = [at.floor() + offset for offset in range(1 - reach, reach + 1)]
    weights = [_weigh((tap - at) * narrowing, cubic) for tap in taps]
    if is_inside:
        weights = [w * (tap >= 0) * (tap < size) for w, tap in zip(weights, taps, strict=True)]
    total = sum(weights)
    terms = [
        x.index_select(dim, tap.long().clamp(0, size - 1))
        * along((w / total).to(x.dtype), dim, x.ndim)
        for w, tap in zip(weights, taps, strict=True)
    ]
    return sum(terms[1:], terms[0])


def _find_ratio(scale: float) -> tuple[float, int]:
    """An f32 of 0.7 stands for 7/10, since ONNX Runtime and ONNX's shapes multiply in f32."""
    over, under = Fraction(scale).limit_denominator(1000).as_integer_ratio()
    own, multiples = np.float32(scale), np.arange(1, 1025, dtype=np.float32)
    is_same = np.float32(over / under) == own and all(multiples * under * own >= multiples * over)
    return (over, under) if is_same else (scale, 1)


def _scale_length(length: Any, over: float, under: int) -> Any:
    if isinstance(over, int):
        return length * over // under
    length = require_fixed(length, f"a length that it scales by {over:g}")
    return math.floor(np.float32(length) * np.float32(over))


def _list_axes(lengths: list[Any], roi: Any, scales: Any, sizes: Any, policy: str) -> list[_Axis]:
    count = len(lengths)
    roi = roi or [0.0] * count + [1.0] * count
    if scales:
        ratios = list(map(_find_ratio, scales))
        sizes = [_scale_length(n, *ratio) for n, ratio in zip(lengths, ratios, strict=True)]
    else:
        ratios = list(zip(sizes, lengths, strict=True))
        if policy != "stretch":
            choose = {"not_larger": min, "not_smaller": max}[policy]
            over, under = choose(ratios, key=lambda ratio: ratio[0] / ratio[1])
            ratios = [(over, under)] * count
            sizes = [(2 * n * over + under) // (2 * under) for n in lengths]
    parts = zip(lengths, sizes, ratios, roi[:count], roi[count:], strict=True)
    return [_Axis(size, resized, *ratio, start, end) for size, resized, ratio, start, end in parts]


@op("Resize", "Upsample")
def _resize(
    x: Tensor,
    roi: Static = None,
    scales: Static = None,
    sizes: Static = None,
    *,
    antialias: int = 0,
    axes: list[int] | None = None,
    coordinate_transformation_mode: str = "half_pixel",
    cubic_coeff_a: float = -0.75,
    exclude_outside: int = 0,
    extrapolation_value: float = 0.0,
    keep_aspect_ratio_policy: str = "stretch",
    mode: str = "nearest",
    nearest_mode: str = "round_prefer_floor",
    version: int,
) -> Tensor:
    transformation, dtype = coordinate_transformation_mode, x.dtype
    if version < 11:
        roi, scales, transformation, nearest_mode = None, scales or roi, "asymmetric", "floor"
        if mode == "nearest" and min(scales) < 1:
            raise Refusal("before opset 11 it is not defined which element is nearest")
    crops = transformation == "tf_crop_and_resize"
    if mode != "nearest":
        if not x.is_floating_point():
            raise Refusal("it interpolates integers, whose rounding ONNX leaves open")
        x = widen(x)
    dims = [wrap_axis(axis, x.ndim) for axis in (range(x.ndim) if axes is None else axes)]
    lengths = [x.shape[dim] for dim in dims]
    found = _list_axes(lengths, roi if crops else None, scales, sizes, keep_aspect_ratio_policy)
    outside = []
    for dim, axis in zip(dims, found, strict=True):
        if str(axis.over) == str(axis.under) and (axis.start, axis.end) == (0, 1):
            continue
        is_even = isinstance(axis.over, int) and str(axis.under) == "1"
        if mode == "nearest" and is_even and (transformation, nearest_mode) in _REPEATING:
            x = x.repeat_interleave(axis.over, dim)
            continue
        at = axis.locate(transformation)
        if crops:
            outside.append(along((at < 0) | (at > axis.size - 1), dim, x.ndim))
        if mode == "nearest":
            x = x.index_select(dim, _ROUNDINGS[nearest_mode](at).long().clamp(0, axis.size - 1))
            continue
        narrowing = 1.0
        if antialias:
            under = require_fixed(axis.under, "the length of an axis that it filters")
            narrowing = min(axis.over / under, 1.0)
        cubic = {"linear": None, "bilinear": None, "cubic": cubic_coeff_a}[mode]
        x = _interpolate(x, dim, at, cubic, narrowing, is_inside=bool(exclude_outside))
    for each in outside:
        x = torch.where(each, extrapolation_value, x)
    return x.to(dtype)
