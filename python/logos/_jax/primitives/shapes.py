"""Primitives that rearrange an array without reading an index."""

from typing import Any

import torch
from torch.nn import functional

from logos._jax.primitives.registry import Result, Tensor, primitive
from logos._torch import translating


@primitive("squeeze", "stop_gradient", "copy", "name", "sharding_constraint", "reshard")
def _keep(x: Tensor, **unused: Any) -> Tensor:
    return x


@primitive("device_put", "optimization_barrier")
def _keep_all(*operands: Tensor, **unused: Any) -> list[Tensor]:
    return list(operands)


@primitive("empty")
def _empty(*, out: Result, **unused: Any) -> Tensor:
    return torch.zeros(out.shape, dtype=out.dtype)


@primitive("dim_as_value")
def _extent(*, dim: Any) -> Tensor:
    return torch.full([], dim)


@primitive("iota")
def _iota(*, dtype: Any, shape: list[Any], dimension: int) -> Tensor:
    trailing = [1] * (len(shape) - dimension - 1)
    return torch.arange(shape[dimension]).view(shape[dimension], *trailing).expand(shape)


@primitive("broadcast_in_dim")
def _broadcast(x: Tensor, *, shape: list[Any], broadcast_dimensions: list[int]) -> Tensor:
    x = x.permute(sorted(range(x.ndim), key=broadcast_dimensions.__getitem__))
    sizes = dict(zip(sorted(broadcast_dimensions), x.shape, strict=True))
    return x.reshape([sizes.get(dim, 1) for dim in range(len(shape))]).expand(shape)


@primitive("reshape")
def _reshape(x: Tensor, *, new_sizes: list[Any], dimensions: list[int] | None) -> Tensor:
    return x if dimensions is None else x.permute(dimensions)


@primitive("transpose")
def _transpose(x: Tensor, *, permutation: list[int]) -> Tensor:
    return x.permute(permutation)


@primitive("rev")
def _reverse(x: Tensor, *, dimensions: list[int]) -> Tensor:
    return x.flip(dimensions)


@primitive("slice")
def _slice(
    x: Tensor, *, start_indices: list[Any], limit_indices: list[Any], strides: list[int] | None
) -> Tensor:
    for dim, bounds in enumerate(zip(start_indices, limit_indices, strict=True)):
        x = torch.ops.aten.slice(x, dim, *bounds, strides[dim] if strides else 1)
    return x


@primitive("concatenate")
def _concatenate(*parts: Tensor, dimension: int) -> Tensor:
    return torch.cat(parts, dimension)


@primitive("stack")
def _stack(*parts: Tensor, axis: int) -> Tensor:
    return torch.stack(parts, axis)


@primitive("unstack")
def _unstack(x: Tensor, *, axis: int) -> list[Tensor]:
    return list(x.unbind(axis))


@primitive("split")
def _split(x: Tensor, *, sizes: list[Any], axis: int) -> list[Tensor]:
    return list(x.split_with_sizes(sizes, axis))


@primitive("tile")
def _tile(x: Tensor, *, reps: list[Any]) -> Tensor:
    return x.repeat(reps)


def dilate(x: Tensor, gaps: list[int], value: Any) -> Tensor:
    """Puts so many of `value` between the elements, along each of the last dimensions."""
    for dim, gap in enumerate(gaps, x.ndim - len(gaps)):
        if gap and x.shape[dim]:
            amounts = [0, 0] * (x.ndim - dim - 1) + [0, gap]
            spread = functional.pad(x.unsqueeze(dim + 1), amounts, value=value)
            x = spread.flatten(dim, dim + 1).narrow(dim, 0, x.shape[dim] * (gap + 1) - gap)
    return x


@primitive("pad")
def _pad(x: Tensor, value: Tensor, *, padding_config: list[list[Any]]) -> Tensor:
    def surround(y: Tensor) -> Tensor:
        y = dilate(y, [gap for *_, gap in padding_config], 0)
        return translating.pad(y, [(before, after) for before, after, _ in padding_config], 0)

    return torch.where(surround(torch.ones_like(x, dtype=torch.bool)), surround(x), value)
