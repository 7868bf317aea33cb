"""Ops that make a tensor from numbers."""

from typing import Any

import torch

from logos._torch import layout, sizes
from logos._torch.rules.registry import rule
from logos._torch.values import Value, cast, get_working, where
from logos._torch.writer import Type


@rule("full", "full_like", "scalar_tensor")
def _full(out: Type, *arguments: Any) -> Value:
    return layout.full(out.shape, arguments[-1], out.dtype)


@rule("empty", "empty_strided", "empty_permuted", "new_empty_strided", "_efficientzerotensor")
def _empty(out: Type, *arguments: Any) -> Value:
    return layout.full(out.shape, 0, out.dtype)


@rule("arange.start_step")
def _arange(out: Type, start: Any, end: Any, step: Any) -> Value:
    steps = layout.count(out.shape[0])
    if out.dtype.is_floating_point and "f64" in map(sizes.get_kind, (start, step)):
        steps = cast(steps, torch.float64)
    steps = steps if step == 1 else steps * step
    return steps if start == 0 else steps + start


@rule("prims.iota")
def _iota(out: Type, length: Any, start: Any, step: Any) -> Value:
    return _arange(out, start, None, step)


@rule("linspace")
def _linspace(out: Type, start: Any, end: Any, steps: Any) -> Value:
    """PyTorch's decomposition rounds the ends and the step otherwise than its kernel does."""
    dtype = get_working(out.dtype) if out.dtype.is_floating_point else torch.float64
    first, last = (cast(cast(bound, out.dtype), dtype) for bound in (start, end))
    if steps == 1:
        return first
    step, index = (last - first) / (steps - 1), layout.count(steps)
    rising, falling = cast(index, dtype), cast(cast(steps - 1, torch.int64) - index, dtype)
    return where(index < steps // 2, first + step * rising, last - step * falling)
