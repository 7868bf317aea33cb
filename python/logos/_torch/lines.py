"""Writes the ops of the `logos` dialect that sort, fold and update along one dimension.

torch-mlir does not know them, and passes their generic form on.
"""

from typing import Any

import torch

from logos._torch import layout
from logos._torch.values import Value, cast, define_value, get_type, nothing, widen
from logos._torch.writer import SIGNED, Refusal, Size, Type, new_name, spell_all, write


def as_lines(x: Value, dim: int) -> tuple[Value, int]:
    """A tensor of no dimensions is one line of one element."""
    return (x, dim % x.rank) if x.rank else (layout.flatten(x), 0)


def _as_numbers(x: Value) -> Value:
    """In a dtype whose order is that of its MLIR type."""
    is_native = x.dtype not in (torch.bool, *SIGNED) and not x.element.startswith("f8")
    x = x if is_native else widen(x)
    if x.dtype in SIGNED:
        raise Refusal(f"{x.dtype} has no arithmetic")
    return x


def _spell(op: str, operands: list[Value], dim: int, clauses: list[str], *results: Type) -> str:
    names = ", ".join(operand.name for operand in operands)
    attributes = ", ".join([f"dimension = {dim} : i64", *clauses])
    return (
        f'"logos.{op}"({names}) <{{{attributes}}}> : '
        f"({spell_all(operands)}) -> ({spell_all(results)})"
    )


def _spell_kind(kind: str | None) -> list[str]:
    return [f"kind = #logos.reduce_kind<{kind}>"] if kind else []


def sort(x: Value, dim: int, descending: bool = False, count: Size = None) -> tuple[Value, Value]:
    """The first `count` elements of each line in order, or all, and their positions.

    Equal elements keep their order, and NaN is the greatest.
    """
    x = _as_numbers(x)
    shape = layout.replace(x.shape, dim, count) if isinstance(count, int) else x.shape
    types = get_type(shape, x.dtype), get_type(shape, torch.int64)
    names = new_name(), new_name()
    op = _spell("sort", [x], dim, ["descending"] * bool(descending), *types)
    write(f"{', '.join(names)} = {op}")
    values, positions = (
        layout.take_slice(
            Value(like.shape, like.dtype, name), dim, 0, shape[dim] if count is None else count
        )
        for like, name in zip(types, names, strict=True)
    )
    return values, positions


def cumulate(x: Value, dim: int, kind: str, *, logarithmic: bool = False) -> Value:
    """Folds each element with those before it, by "Add", "Mul", "Max" or "Min"."""
    x = _as_numbers(x)
    if x.is_empty:
        return nothing(x)
    clauses = _spell_kind(kind) + ["logarithmic"] * logarithmic
    return define_value(_spell("cumulate", [x], dim, clauses, x), x)


def scatter(x: Value, dim: int, positions: Value, updates: Any, kind: str | None = None) -> Value:
    """Stores each update in turn at its position along `dim`, or combines it as `cumulate` does.

    `positions` has the rank of `x`. It and `updates` broadcast to the lines of `x`. Logos checks
    each position, and a negative one fails.
    """
    shape = layout.replace(x.shape, dim, positions.shape[dim])
    if 0 in shape:
        return x
    updates = cast(updates, x.dtype)
    if kind:
        x, updates = _as_numbers(widen(x)), widen(updates)
    if positions.dtype != torch.int32:
        positions = cast(positions, torch.int64)
    operands = [x, positions, layout.expand(updates, shape)]
    return define_value(_spell("scatter", operands, dim, _spell_kind(kind), x), x)
