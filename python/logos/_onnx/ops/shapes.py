"""Constants, shapes, and the ops that rearrange a tensor without reading an index."""

import math
from typing import Any

import numpy as np
import torch

from logos._onnx.known import Known
from logos._onnx.model import get_dtype
from logos._onnx.ops.registry import Raw, Scalar, Static, Tensor, as_number, as_static, op
from logos._torch.translating import pad
from logos._torch.writer import Refusal

# Models write the end of an axis as the greatest or the least int32 or int64.
_ENDLESS = 2**31 - 1


def _is(size: Any, number: int) -> bool:
    """Without a question to the trace."""
    return isinstance(size, int) and size == number


def wrap_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise Refusal(f"a tensor of rank {rank} has no axis {axis}")
    return axis % rank


@op("Constant")
def _constant(
    *,
    value: Raw = None,
    value_int: Any = None,
    value_ints: Any = None,
    value_float: Any = None,
    value_floats: Any = None,
) -> Any:
    for dtype, *given in (
        (torch.int64, value_int, value_ints),
        (torch.float32, value_float, value_floats),
    ):
        for each in given:
            if each is not None:
                return Known(np.array(each, object), dtype)
    return value


@op("Identity")
def _identity(x: Raw) -> Any:
    return x


@op("Shape")
def _shape(x: Raw, *, start: int = 0, end: int | None = None) -> Known:
    sizes = x.shape[start:end]
    return Known.of_sizes(sizes, [len(sizes)])


@op("Size")
def _size(x: Raw) -> Known:
    return Known.of_sizes([math.prod(x.shape)], [])


@op("ConstantOfShape")
def _constant_of_shape(shape: Static, *, value: Any = None) -> Tensor:
    element, dtype = (value.elements.item(), value.dtype) if value else (0, torch.float32)
    return torch.full([], element, dtype=dtype).expand(shape)


@op("EyeLike")
def _eye_like(x: Tensor, *, dtype: int = 0, k: int = 0) -> Tensor:
    rows, columns = map(torch.arange, x.shape)
    return (rows[:, None] + k == columns).to(get_dtype(dtype) if dtype else x.dtype)


@op("Range")
def _range(start: Raw, limit: Raw, delta: Raw, *, stash_type: int = 1) -> Any:
    dtype, bounds = start.dtype, {"start": start, "limit": limit, "delta": delta}
    first, end, step = (as_number(as_static(value, name)) for name, value in bounds.items())
    if dtype.is_floating_point:
        if dtype.itemsize < 4 and get_dtype(stash_type) != torch.float32:
            raise Refusal("it counts in a narrow float")
        count, wide = math.ceil((end - first) / step), torch.promote_types(dtype, torch.float32)
        return (torch.arange(max(count, 0)).to(wide) * step + first).to(dtype)
    # A short one may be a list of axes.
    is_fixed = all(isinstance(each, int) for each in (first, end, step))
    if is_fixed and len(items := range(first, end, step)) <= 16:
        return Known(np.array(items, object), dtype)
    return torch.arange(first, end, step).to(dtype)


@op("Reshape", moves=True)
def _reshape(x: Tensor, shape: Static, *, allowzero: int = 0) -> Tensor:
    return x.reshape(
        [x.shape[i] if _is(n, 0) and not allowzero else n for i, n in enumerate(shape)]
    )


@op("Flatten", moves=True)
def _flatten(x: Tensor, *, axis: int = 1) -> Tensor:
    return x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:]))


@op("Squeeze", moves=True)
def _squeeze(x: Tensor, axes: Static = None) -> Tensor:
    if axes is None:
        return x.squeeze()
    dropped = {wrap_axis(axis, x.ndim) for axis in np.ravel(axes).tolist()}
    for axis in dropped:
        torch._check(x.shape[axis] == 1, lambda: "an axis to squeeze is longer than 1")
    return x.reshape([size for axis, size in enumerate(x.shape) if axis not in dropped])


@op("Unsqueeze", moves=True)
def _unsqueeze(x: Tensor, axes: Static) -> Tensor:
    axes = np.ravel(axes).tolist()
    for axis in sorted([wrap_axis(axis, x.ndim + len(axes)) for axis in axes]):
        x = x.unsqueeze(axis)
    return x


@op("Transpose", moves=True)
def _transpose(x: Tensor, *, perm: list[int] | None = None) -> Tensor:
    return x.permute(list(reversed(range(x.ndim))) if perm is None else perm)


@op("Concat", moves=True)
def _concat(*parts: Tensor, axis: int) -> Tensor:
    return torch.cat(parts, axis)


@op("Split", moves=True)
def _split(
    x: Tensor, split: Static = None, *, axis: int = 0, num_outputs: int = 0, outputs: int
) -> tuple[Tensor, ...]:
    if split is None:
        count, size = num_outputs or outputs, x.shape[axis]
        part = (size + count - 1) // count
        split = [part] * (count - 1) + [size - part * (count - 1)]
    return tuple(x.split_with_sizes(split, axis))


@op("Expand", moves=True)
def _expand(x: Tensor, shape: Static) -> Tensor:
    rank = max(x.ndim, len(shape))
    own, wanted = ([1] * (rank - len(each)) + list(each) for each in (x.shape, shape))
    return x.expand([a if _is(b, 1) else b for a, b in zip(own, wanted, strict=True)])


@op("Tile", moves=True)
def _tile(x: Tensor, repeats: Static) -> Tensor:
    return x.repeat(repeats)


def _is_endless(index: Any, sign: int) -> bool:
    return isinstance(index, int) and sign * index >= _ENDLESS


@op("Slice", moves=True)
def _slice(
    x: Tensor, starts: Static, ends: Static, axes: Static = None, steps: Static = None
) -> Tensor:
    axes = range(len(starts)) if axes is None else axes
    for start, end, axis, step in zip(starts, ends, axes, steps or [1] * len(axes), strict=True):
        if step < 0:
            # Counted from the other end. A start before the first element is that element.
            size = x.shape[axis]
            x, start, end, step = x.flip(axis), _mirror(start, size), -1 - end, -step
        start = 0 if _is_endless(start, -1) else start
        x = torch.ops.aten.slice(x, axis, start, None if _is_endless(end, 1) else end, step)
    return x


def _mirror(start: Any, size: Any) -> Any:
    if _is_endless(start, 1):
        return 0
    mirrored = -1 - start if start < 0 else size - 1 - start
    return torch.sym_max(torch.sym_min(mirrored, size - 1), 0)


def _fold_back(positions: Tensor, size: Any, mode: str) -> Tensor:
    if mode == "edge" or _is(size, 1):
        return positions.clamp(0, size - 1)
    if mode == "wrap":
        return positions % size
    if mode != "reflect":
        raise Refusal(f"Logos does not know its mode '{mode}'")
    return size - 1 - (positions % (2 * size - 2) - (size - 1)).abs()


@op("Pad")
def _pad(
    x: Tensor, pads: Static, value: Scalar = None, axes: Static = None, *, mode: str = "constant"
) -> Tensor:
    axes = [wrap_axis(axis, x.ndim) for axis in (range(x.ndim) if axes is None else axes)]
    amounts = dict(zip(axes, zip(pads[: len(axes)], pads[len(axes) :], strict=True), strict=True))
    if mode == "constant":
        pairs = [amounts.get(axis, (0, 0)) for axis in range(x.ndim)]
        if not torch.is_tensor(value):
            return pad(x, pairs, value or 0)
        is_inside = pad(torch.ones_like(x, dtype=torch.bool), pairs, False)
        return torch.where(is_inside, pad(x, pairs, 0), value.reshape([]))
    for axis, (before, after) in amounts.items():
        # What is cut off goes first.
        cut = [-each if isinstance(each, int) and each < 0 else 0 for each in (before, after)]
        if any(cut):
            x = x.narrow(axis, cut[0], x.shape[axis] - sum(cut))
        before, after = before + cut[0], after + cut[1]
        if not (_is(before, 0) and _is(after, 0)):
            positions = torch.arange(x.shape[axis] + before + after) - before
            x = x.index_select(axis, _fold_back(positions, x.shape[axis], mode))
    return x


@op("Trilu")
def _triangle(x: Tensor, k: Scalar = None, *, upper: int = 1) -> Tensor:
    rows, columns = map(torch.arange, x.shape[-2:])
    above, k = columns - rows[:, None], 0 if k is None else k
    return torch.where(above >= k if upper else above <= k, x, x.new_zeros([]))


@op("DepthToSpace")
def _depth_to_space(x: Tensor, *, blocksize: int, mode: str = "DCR") -> Tensor:
    (batch, depth, height, width), n = x.shape, blocksize
    depth //= n * n
    if {"DCR": True, "CRD": False}[mode]:
        x = x.reshape(batch, n, n, depth, height, width).permute(0, 3, 4, 1, 5, 2)
    else:
        x = x.reshape(batch, depth, n, n, height, width).permute(0, 1, 4, 2, 5, 3)
    return x.reshape(batch, depth, height * n, width * n)


@op("SpaceToDepth")
def _space_to_depth(x: Tensor, *, blocksize: int, mode: str = "DCR") -> Tensor:
    (batch, depth, height, width), n = x.shape, blocksize
    x = x.reshape(batch, depth, height // n, n, width // n, n)
    x = x.permute({"DCR": (0, 3, 5, 1, 2, 4), "CRD": (0, 1, 3, 5, 2, 4)}[mode])
    return x.reshape(batch, depth * n * n, height // n, width // n)
