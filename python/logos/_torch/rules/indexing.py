"""Ops that read at indices which come from tensors. Every index is checked."""

from typing import Any

import torch

from logos._torch import layout
from logos._torch.rules.registry import rule
from logos._torch.values import Value, cast, get_type, primitive
from logos._torch.writer import Refusal, Type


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


def gather(x: Value, dim: int, index: Value) -> Value:
    x, index = _at_least_1d(x), _at_least_1d(cast(index, torch.int64))
    return primitive("gather", x.dtype, Type(index.shape, x.dtype), x, dim % x.rank, index, False)


rule("gather.default")(lambda out, x, dim, index, sparse_gradient: gather(x, dim, index))


def read_indices(indices: list[Value | None]) -> tuple[dict[int, Value], int]:
    """Returns them by dimension, and where their shape goes among the other dimensions."""
    given = {dim: index for dim, index in enumerate(indices) if index is not None}
    if any(index.dtype in (torch.bool, torch.uint8) for index in given.values()):
        raise Refusal("how many elements a mask selects depends on its values")
    return given, min(given) if max(given) - min(given) < len(given) else 0


@rule("index.Tensor", "_unsafe_index.Tensor")
def _index(out: Type, x: Value, indices: list[Value | None]) -> Value:
    return layout.pick(x, *read_indices(indices), wraps=True)
