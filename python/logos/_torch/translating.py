"""What ONNX and JAX both have and PyTorch has only in part, written in PyTorch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from logos._arrays import name_element, view_memory
from logos._core import Error
from logos._torch.folds import get_limit
from logos._torch.writer import Refusal

Tensor = Any
# Before and after, for each of the last dimensions.
Pads = Sequence[tuple[Any, Any]]


def to_tensor(value: object, name: str, usual: Any = None) -> Tensor:
    """It may share an array's memory. A Python number gets the `usual` dtype."""
    if isinstance(value, torch.Tensor):
        return value.detach()
    if isinstance(value, int | float) and not isinstance(value, np.generic):
        return torch.tensor(value, dtype=usual)
    array = np.asarray(value) if isinstance(value, np.generic) else view_memory(value, name)
    if array is None or name_element(array.dtype) is None:
        found = type(value).__name__ if array is None else array.dtype
        raise Error(f"error: {name} needs an array of real numbers, but got {found}")
    # PyTorch takes neither the dtypes of ml_dtypes nor an array that is read-only.
    array = np.require(array, array.dtype.newbyteorder("="), ["C", "A", "W"])
    return torch.from_numpy(array.view(f"i{array.itemsize}")).view(getattr(torch, array.dtype.name))


def to_weight(array: Any, name: str) -> Tensor:
    """Unlike an input, it may be complex."""
    return torch.tensor(array) if array.dtype.kind == "c" else to_tensor(array, name)


def read_dimensions(entry: object, rank: int, name: str) -> Mapping[int, Any]:
    """What `dynamic_shapes` says of one input, by dimension."""
    entry = dict(enumerate(entry or ())) if isinstance(entry, list | tuple | None) else entry
    if not isinstance(entry, Mapping) or not entry.keys() <= set(range(rank)):
        raise Error(
            f"error: dynamic_shapes takes extents for the {rank} dimension(s) of {name}, "
            f"in a list or a dict by position, but got {entry!r}"
        )
    return entry


def resize(example: Tensor, shape: Sequence[int]) -> Tensor:
    """It is cut or repeated, since `max_error` is measured on it."""
    if not example.numel():
        return example.new_zeros(shape)
    for dim, size in enumerate(shape):
        if example.shape[dim] != size:
            example = example.index_select(dim, torch.arange(size) % example.shape[dim])
    return example


def along(values: Tensor, axis: int, rank: int) -> Tensor:
    """A vector, in a shape that broadcasts along that axis of a tensor of that rank."""
    return values.view([-1] + [1] * (rank - axis - 1))


def widen(x: Tensor) -> Tensor:
    """Narrow floats are computed on in float32."""
    return x.float() if x.dtype.itemsize < 4 else x


def overflow_to_nan(x: Tensor) -> Tensor:
    """Prepares for float8_e4m3fn, which has no infinity, and to which PyTorch would saturate."""
    # This is half way from its greatest value to the next.
    return torch.where(x.abs() > 464, torch.nan, x)


def reinterpret(x: Tensor, dtype: Any) -> Tensor:
    if dtype.itemsize != x.dtype.itemsize:
        raise Refusal("its two types differ in width")
    return x.view(dtype)


def fold(how: str, x: Tensor, axes: Sequence[int]) -> Tensor:
    """A "sum", "prod", "max" or "min" over any axes, even none or empty ones, which it keeps."""
    if any(isinstance(x.shape[axis], int) and not x.shape[axis] for axis in axes):
        shape = [1 if axis in axes else size for axis, size in enumerate(x.shape)]
        return x.new_full(shape, get_limit(how, x.dtype))
    if how == "prod":
        result = x
        for axis in axes:
            result = result.prod(axis, keepdim=True)
        return result.to(x.dtype)
    function = {"sum": torch.sum, "max": torch.amax, "min": torch.amin}[how]
    return function(x, list(axes), keepdim=True).to(x.dtype) if axes else x


def divide(a: Tensor, b: Tensor) -> Tensor:
    """A quotient of integers is cut toward zero."""
    return a / b if a.is_floating_point() else torch.div(a, b, rounding_mode="trunc")


def shift(x: Tensor, amount: Tensor, *, is_left: bool) -> Tensor:
    """By a negative amount, or by the type's width or more, it shifts every bit out."""
    bits, amount = 8 * x.dtype.itemsize, amount.long()
    is_within = (amount >= 0) & (amount < bits)
    amount = torch.where(is_within, amount, bits - 1)
    # PyTorch shifts few unsigned types.
    wide = x.view(torch.int64) if x.dtype == torch.uint64 else x.long()
    moved = wide << amount if is_left else wide >> amount
    if not is_left and x.dtype == torch.uint64:
        moved = moved & ~(torch.full([], -2) << (63 - amount))
    if is_left or not x.dtype.is_signed:
        moved = torch.where(is_within, moved, 0)
    return moved.view(x.dtype) if x.dtype == torch.uint64 else moved.to(x.dtype)


def pad(x: Tensor, pads: Pads, value: Any) -> Tensor:
    """A negative amount cuts, and may reach into what the other side adds."""
    flat = [amount for pair in reversed(pads) for amount in pair]
    cuts = [amount if isinstance(amount, int) and amount < 0 else 0 for amount in flat]
    for amounts in [amount - cut for amount, cut in zip(flat, cuts, strict=True)], cuts:
        if not all(isinstance(amount, int) and not amount for amount in amounts):
            x = functional.pad(x, amounts, value=value)
    return x


def _split_pads(pads: Pads) -> tuple[list[int], Pads]:
    """What both sides share, which PyTorch's own ops take, and the rest."""
    shared = [max(min(pair), 0) if all(isinstance(n, int) for n in pair) else 0 for pair in pads]
    return shared, [(a - both, b - both) for (a, b), both in zip(pads, shared, strict=True)]


def convolve(
    x: Tensor,
    weight: Tensor,
    bias: Tensor,
    strides: Sequence[int],
    pads: Pads,
    dilations: Sequence[int],
    groups: int,
) -> Tensor:
    shared, rest = _split_pads(pads)
    zeros = [0] * len(shared)
    return torch.convolution(
        pad(x, rest, 0), weight, bias, strides, shared, dilations, False, zeros, groups
    )


def pool(
    how: str,
    x: Tensor,
    window: Sequence[int],
    strides: Sequence[int],
    pads: Pads,
    dilations: Sequence[int],
) -> Tensor:
    """Folds each window over the last dimensions, as `fold` does."""
    count, is_dense = len(window), set(dilations) == {1}
    if count == 1 and x.ndim == 3:
        settings: list[Any] = [[1, *window], [1, *strides], [(0, 0), *pads], [1, *dilations]]
        return pool(how, x.unsqueeze(2), *settings).squeeze(2)
    if x.is_floating_point() and x.ndim == count + 2 and count in (2, 3):
        shared, rest = _split_pads(pads)
        if any(2 * amount > size for amount, size in zip(shared, window, strict=True)):
            shared, rest = [0] * count, pads
        if how == "max":
            own = getattr(functional, f"max_pool{count}d")
            return own(pad(x, rest, -torch.inf), window, strides, shared, dilations)
        if how == "sum" and is_dense and count == 2:
            padded = pad(x, rest, 0)
            return functional.avg_pool2d(padded, window, strides, shared, divisor_override=1)
    rank, x = x.ndim, pad(x, pads, get_limit(how, x.dtype))
    for dim, (size, stride, gap) in enumerate(zip(window, strides, dilations, strict=True)):
        x = x.unfold(rank - count + dim, (size - 1) * gap + 1, stride)[..., ::gap]
    return fold(how, x, range(rank, x.ndim)).reshape(x.shape[:rank])
