"""Reductions. A reduced dimension stays, with an extent of 1."""

import math
from collections.abc import Sequence
from typing import Any

import torch

from logos._torch import layout, sizes
from logos._torch.values import Value, cast, get_type, is_nan, primitive, where, widen
from logos._torch.writer import DType, Type

Dims = Sequence[int]


def _reduce_type(x: Value, dims: Dims, dtype: DType = None) -> Type:
    return get_type([1 if d in dims else size for d, size in enumerate(x.shape)], dtype or x.dtype)


def count_terms(x: Value, dims: Dims) -> Any:
    return math.prod(x.shape[dim] for dim in dims)


def widen_terms(x: Value) -> Value:
    """In the dtype in which PyTorch sums them."""
    return widen(x) if x.dtype.is_floating_point else cast(x, torch.int64)


def total(x: Value, dims: Dims) -> Value:
    result = _reduce_type(x, dims)
    if x.is_empty:
        return layout.full(result.shape, 0, x.dtype)
    return primitive("sum.dim_IntList", x.dtype, result, x, dims, True, None) if dims else x


def mean(x: Value, dims: Dims) -> Value:
    return total(x, dims) / cast(count_terms(x, dims), x.dtype)


def product(x: Value, dims: Dims) -> Value:
    if x.is_empty:
        return layout.full(_reduce_type(x, dims).shape, 1, x.dtype)
    for dim in reversed(dims):
        x = primitive("prod.dim_int", x.dtype, _reduce_type(x, [dim]), x, dim, True, None)
    return x


def any_of(x: Value, dims: Dims) -> Value:
    if x.is_empty:
        return layout.full(_reduce_type(x, dims).shape, False, x.dtype)
    for dim in reversed(dims):
        x = primitive("any.dim", x.dtype, _reduce_type(x, [dim]), x, dim, True)
    return x


def extreme(kind: str, x: Value, dims: Dims) -> Value:
    """The "max" or the "min", which is NaN if any term is."""
    for dim in reversed(dims):
        sizes.require(x.shape[dim] > 0, f"no elements have a {kind}")
        indices = _reduce_type(x, [dim], torch.int64)
        x = primitive(f"{kind}.dim", x.dtype, _reduce_type(x, [dim]), x, dim, True, extra=[indices])
    return x


def holds(x: Value, best: Value) -> Value:
    """Where `x` is `best`, an extreme of it."""
    return x.eq(best) | is_nan(x) if x.dtype.is_floating_point else x.eq(best)


def find_first(found: Value, dim: int) -> Value:
    """The least index along `dim` at which `found` is true."""
    return extreme("min", where(found, layout.positions(found, dim), found.shape[dim]), [dim])


def get_limit(how: str, dtype: DType) -> Any:
    """What a "sum", "prod", "max" or "min" of nothing gives."""
    if how in ("sum", "prod"):
        return int(how == "prod")
    if dtype == torch.bool:
        return how == "min"
    if dtype.is_floating_point:
        return torch.inf if how == "min" else -torch.inf
    return torch.iinfo(dtype).max if how == "min" else torch.iinfo(dtype).min
