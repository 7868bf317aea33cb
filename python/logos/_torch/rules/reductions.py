"""Sums, extremes and running folds along dimensions."""

import math
from functools import partial
from typing import Any

import torch

from logos._torch import folds, layout, lines, sizes
from logos._torch.rules.arithmetic import raise_to
from logos._torch.rules.registry import rule
from logos._torch.values import (
    Value,
    absolute,
    cast,
    divide_toward_zero,
    is_nan,
    minimum,
    where,
    widen,
)
from logos._torch.writer import Type

# From this length on, a line is worth sharing among threads.
_LONG_LINE = 1 << 15


def _list_dims(x: Value, dims: Any) -> list[int]:
    """None and an empty list mean all."""
    dims = [dims] if isinstance(dims, int) else dims or range(x.rank)
    return sorted(layout.wrap_dim(dim, x.rank) for dim in dims) if x.rank else []


def _get_terms(out: Type, x: Value) -> Value:
    return folds.widen_terms(cast(x, out.dtype))


@rule("sum")
def _sum(out: Type, x: Value, dims: Any = None, keep: bool = False) -> Value:
    return folds.total(_get_terms(out, x), _list_dims(x, dims))


@rule("prod")
def _prod(out: Type, x: Value, dims: Any = None, keep: bool = False) -> Value:
    return folds.product(_get_terms(out, x), _list_dims(x, dims))


@rule("mean")
def _mean(out: Type, x: Value, dims: Any = None, keep: bool = False) -> Value:
    return folds.mean(_get_terms(out, x), _list_dims(x, dims))


def _find_moments(x: Value, dims: Any, correction: Any) -> tuple[Value, Value]:
    x, dims = widen(x), _list_dims(x, dims)
    mean = folds.mean(x, dims)
    centered = x - mean
    freedom = sizes.greatest(
        folds.count_terms(x, dims) - (1 if correction is None else correction), 0
    )
    return folds.total(centered * centered, dims) / freedom, mean


@rule("var.correction", "prims.var")
def _var(out: Type, x: Value, dims: Any, correction: Any, keep: bool = False) -> Value:
    return _find_moments(x, dims, correction)[0]


@rule("var_mean.correction")
def _var_mean(out: list[Type], x: Value, dims: Any, correction: Any, keep: bool) -> Any:
    return _find_moments(x, dims, correction)


@rule("any")
def _any(out: Type, x: Value, dims: Any = None, keep: bool = False) -> Value:
    # Here alone, an empty list means no dimension.
    return folds.any_of(cast(x, torch.bool), [] if dims == [] else _list_dims(x, dims))


def _find_extreme(kind: str, out: Type, x: Value, dims: Any = None, keep: bool = False) -> Value:
    return folds.extreme(kind, widen(x), _list_dims(x, dims))


def _locate_extreme(kind: str, out: Any, x: Value, dim: int | None, keep: bool) -> Any:
    """Returns the extreme and its first index."""
    x = widen(x)
    x, dim = (layout.flatten(x), 0) if dim is None else lines.as_lines(x, dim)
    if dim == x.rank - 1 and isinstance(x.shape[dim], int) and x.shape[dim] >= _LONG_LINE:
        # A NaN is the least too, but sorts as the greatest.
        if kind == "min" and x.dtype.is_floating_point:
            best, index = lines.sort(-x, dim, descending=True, count=1)
            return -best, index
        return lines.sort(x, dim, descending=kind == "max", count=1)
    best = folds.extreme(kind, x, [dim])
    return best, folds.find_first(folds.holds(x, best), dim)


def _find_index(kind: str, *arguments: Any) -> Any:
    return _locate_extreme(kind, *arguments)[1]


def _run_extreme(kind: str, out: list[Type], x: Value, dim: int) -> tuple[Value, Value]:
    """Returns the extreme so far, and its last index."""
    x, dim = lines.as_lines(widen(x), dim)
    best = lines.cumulate(x, dim, kind.title())
    reached = where(x.eq(best) | is_nan(x), layout.positions(x, dim), 0)
    return best, lines.cumulate(reached, dim, "Max")


for _kind in ("max", "min"):
    rule(f"a{_kind}", f"{_kind}.default")(partial(_find_extreme, _kind))
    rule(f"{_kind}.dim")(partial(_locate_extreme, _kind))
    rule(f"arg{_kind}")(partial(_find_index, _kind))
    rule(f"cum{_kind}.default")(partial(_run_extreme, _kind))


@rule("cumsum.default")
def _cumsum(out: Type, x: Value, dim: int) -> Value:
    return lines.cumulate(*lines.as_lines(cast(x, out.dtype), dim), "Add")


@rule("cumprod.default")
def _cumprod(out: Type, x: Value, dim: int) -> Value:
    return lines.cumulate(*lines.as_lines(cast(x, out.dtype), dim), "Mul")


@rule("logcumsumexp.default")
def _logcumsumexp(out: Type, x: Value, dim: int) -> Value:
    return lines.cumulate(*lines.as_lines(x, dim), "Add", logarithmic=True)


def _measure(differences: Value, p: float) -> Value:
    """The p-norm along the last dimension."""
    lengths, last = absolute(differences), [differences.rank - 1]
    if p == 0 or lengths.is_empty:
        return folds.total(minimum(lengths.map("ceil"), 1), last)
    if p == math.inf:
        # PyTorch passes over a NaN here.
        return folds.extreme("max", where(is_nan(lengths), 0, lengths), last)
    return raise_to(folds.total(raise_to(lengths, p), last), 1 / p)


@rule("_cdist_forward")
def _cdist(out: Type, a: Value, b: Value, p: float, mode: Any) -> Value:
    return _measure(
        layout.unsqueeze(widen(a), a.rank - 1) - layout.unsqueeze(widen(b), b.rank - 2), p
    )


@rule("_pdist_forward")
def _pdist(out: Type, x: Value, p: float) -> Value:
    """The pairs above the diagonal, row by row. One more place takes the others."""
    rows, count = x.shape[0], out.shape[0]
    i, j = layout.count(rows, 1), layout.count(rows)
    places = where(i < j, i * rows - divide_toward_zero(i * (i + 3), 2) + j - 1, count)
    distances = layout.flatten(_cdist(out, x, x, p, None))
    pairs = layout.full([count + 1], 0, distances.dtype)
    return layout.take_slice(
        lines.scatter(pairs, 0, layout.flatten(places), distances), 0, 0, count
    )


@rule("_assert_async")
def _assert_async(out: None, condition: Value, message: str = "an assertion failed") -> None:
    layout.assert_true(cast(condition, torch.bool), message)
