"""Primitives that fold an axis or a window, or that run along an axis."""

from collections.abc import Callable
from typing import Any

import torch

from logos._jax.primitives.elementwise import flip_negatives, order_totally
from logos._jax.primitives.registry import Tensor, primitive
from logos._jax.primitives.shapes import dilate
from logos._torch.folds import get_limit
from logos._torch.translating import fold, pool
from logos._torch.writer import Refusal


def _add_reduction(name: str, how: str) -> None:
    @primitive(f"reduce_{name}")
    def reduce(x: Tensor, *, axes: list[int]) -> Tensor:
        if name != how and x.dtype != torch.bool:
            raise Refusal("it folds the bits of integers")
        return fold(how, x, axes)


def _add_window(how: str) -> None:
    @primitive(f"reduce_window_{how}")
    def slide(
        x: Tensor,
        *,
        window_dimensions: list[int],
        window_strides: list[int],
        padding: list[tuple[Any, Any]],
        base_dilation: list[int],
        window_dilation: list[int],
    ) -> Tensor:
        x = dilate(x, [factor - 1 for factor in base_dilation], get_limit(how, x.dtype))
        settings = window_dimensions, window_strides, padding, window_dilation
        pooled = [
            dim
            for dim, (size, stride, pads, _) in enumerate(zip(*settings, strict=True))
            if (size, stride, *pads) != (1, 1, 0, 0)
        ]
        last = list(range(x.ndim - len(pooled), x.ndim))
        chosen: list[Any] = [[each[dim] for dim in pooled] for each in settings]
        return pool(how, x.movedim(pooled, last), *chosen).movedim(last, pooled)


def _add_search(name: str) -> None:
    @primitive(name)
    def search(x: Tensor, *, axes: list[int], index_dtype: Any) -> Tensor:
        return getattr(torch, name)(x.int() if x.dtype == torch.bool else x, *axes)


def _add_scan(name: str, function: Callable[[Tensor, int], Tensor]) -> None:
    @primitive(name)
    def scan(x: Tensor, *, axis: int, reverse: bool) -> Tensor:
        return function(x.flip(axis), axis).flip(axis) if reverse else function(x, axis)


for _how in ("sum", "prod", "max", "min"):
    _add_reduction(_how, _how)
for _how in ("sum", "max", "min"):
    _add_window(_how)
_add_reduction("and", "min")
_add_reduction("or", "max")
_add_search("argmax")
_add_search("argmin")
_add_scan("cumsum", torch.cumsum)
_add_scan("cumprod", torch.cumprod)
_add_scan("cumlogsumexp", torch.logcumsumexp)
_add_scan("cummax", lambda x, axis: torch.cummax(x, axis).values)
_add_scan("cummin", lambda x, axis: torch.cummin(x, axis).values)


@primitive("sort")
def _sort(*operands: Tensor, dimension: int, is_stable: bool, num_keys: int) -> list[Tensor]:
    arrays = list(operands)
    for key in reversed(range(num_keys)):
        order = arrays[key].sort(dim=dimension, stable=True).indices
        arrays = [each.gather(dimension, order) for each in arrays]
    return arrays


@primitive("top_k")
def _top(x: Tensor, *, k: Any, axis: int = -1, is_stable: bool = True) -> list[Tensor]:
    keys, positions = order_totally(x).topk(k, axis)
    return [flip_negatives(keys).view(x.dtype) if x.is_floating_point() else keys, positions]
