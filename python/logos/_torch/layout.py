"""Moves the elements of tensors, without computing on them.

Reshapes, slices and indexing are written in MLIR's own dialects, with the sizes that torch.export
knows. torch-mlir guesses at the dynamic ones, or gives up.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

import torch

from logos._torch import sizes
from logos._torch.values import (
    Value,
    broadcast_shapes,
    cast,
    define_value,
    get_type,
    nothing,
    primitive,
    write_generic,
)
from logos._torch.writer import (
    DType,
    Refusal,
    Size,
    Type,
    define,
    quote,
    write,
)


def wrap_dim(dim: int, rank: int) -> int:
    """A dimension counted from 0. A tensor of no dimensions is indexed as one of one."""
    return dim % max(rank, 1)


def replace(shape: Sequence[Size], dim: int, *extents: Size) -> list[Size]:
    """`shape` with any number of extents in the place of one."""
    return [*shape[:dim], *extents, *shape[dim + 1 :]]


def relabel(x: Value, shape: Sequence[Size]) -> Value:
    """`x`, with other expressions for its extents."""
    like = get_type(shape, x.dtype)
    if like.spell() == x.spell():
        return Value(like.shape, x.dtype, x.name)
    return define_value(f"tensor.cast {x.name} : {x.spell()} to {like.spell()}", like)


def reshape(x: Value, shape: Sequence[Size]) -> Value:
    result = get_type(shape, x.dtype)
    if result.shape == x.shape:
        return x
    if result.is_empty:
        return nothing(result)
    if not x.rank or not result.rank:
        return _expand_groups(x, [], result) if result.rank else _collapse_groups(x, [], result)
    # Where both shapes have passed equally many elements, a group of dimensions ends in each.
    cuts = [(0, 0)]
    passed = list(accumulate(result.shape[:-1], mul))
    for i, count in enumerate(accumulate(x.shape[:-1], mul), 1):
        later = range(cuts[-1][1] + 1, result.rank)
        if j := next((j for j in later if sizes.are_same(count, passed[j - 1])), 0):
            cuts.append((i, j))
    cuts.append((x.rank, result.rank))
    merged, split = (
        [list(range(*ends)) for ends in pairwise(side)] for side in zip(*cuts, strict=True)
    )
    flat = [math.prod(x.shape[dim] for dim in group) for group in merged]
    x = _collapse_groups(x, merged, get_type(flat, x.dtype))
    x = relabel(x, [math.prod(result.shape[dim] for dim in group) for group in split])
    return _expand_groups(x, split, result)


def _collapse_groups(x: Value, groups: list[list[int]], like: Type) -> Value:
    if like.rank == x.rank:
        return x
    op = f"tensor.collapse_shape {x.name} {groups} : {x.spell()} into {like.spell()}"
    return define_value(op, like)


def _expand_groups(x: Value, groups: list[list[int]], like: Type) -> Value:
    if like.rank == x.rank:
        return x
    op = f"tensor.expand_shape {x.name} {groups} output_shape {spell_indices(like.shape)}"
    return define_value(f"{op} : {x.spell()} into {like.spell()}", like)


def spell_indices(values: Sequence[Size]) -> str:
    return f"[{', '.join(map(sizes.compute_index, values))}]"


def flatten(x: Value) -> Value:
    return reshape(x, [math.prod(x.shape)])


def unsqueeze(x: Value, dim: int) -> Value:
    return reshape(x, [*x.shape[:dim], 1, *x.shape[dim:]])


def permute(x: Value, dims: Sequence[int]) -> Value:
    dims = [wrap_dim(dim, x.rank) for dim in dims]
    if dims == sorted(dims):
        return x
    return primitive("permute", x.dtype, get_type([x.shape[d] for d in dims], x.dtype), x, dims)


def move_dim(x: Value, source: int, destination: int) -> Value:
    dims = [dim for dim in range(x.rank) if dim != source]
    dims.insert(destination, source)
    return permute(x, dims)


def expand(x: Value, shape: Sequence[Size]) -> Value:
    result = get_type(shape, x.dtype)
    own = (None,) * (result.rank - x.rank) + x.shape
    wanted = [new if old in (1, None) else -1 for old, new in zip(own, result.shape, strict=True)]
    if x.rank == result.rank and all(size in (-1, 1) for size in wanted):
        return relabel(x, shape)
    return primitive("broadcast_to", x.dtype, result, x, wanted)


def full(shape: Sequence[Size], value: Any, dtype: DType) -> Value:
    return expand(cast(value, dtype), shape)


def count(size: Size, trailing: int = 0) -> Value:
    """0, 1, 2 and so on in int64, followed by `trailing` dimensions of 1."""
    result = get_type([size], torch.int64)
    operands = 0, size, 1, None, None, None, None
    counted = primitive("arange.start_step", torch.int64, result, *operands)
    return reshape(counted, [size, *[1] * trailing])


def positions(x: Type, dim: int) -> Value:
    """Each element's index along `dim`, in a shape that broadcasts to that of `x`."""
    return count(x.shape[dim], x.rank - dim - 1)


def concatenate(parts: Sequence[Value], dim: int) -> Value:
    first = parts[0]
    extent = sum(part.shape[dim] for part in parts)
    result = get_type(replace(first.shape, dim, extent), first.dtype)
    parts = [part for part in parts if not part.is_empty]
    return parts[0] if len(parts) == 1 else primitive("cat", first.dtype, result, parts, dim)


def _spell_window(x: Value, dim: int, start: Size, length: Size, step: Size) -> str:
    """The offsets, sizes and strides of a slice, which is checked to lie within `x`."""
    complaint = "the slice is outside the extents that the module was exported for"
    for room in (start, length, x.shape[dim] - start - (length - 1) * step - 1):
        # Most cannot fail, and the less is asserted the more a library can loop over.
        if not getattr(room, "is_nonnegative", False):
            sizes.require(room >= 0, complaint)
    defaults = [0] * x.rank, x.shape, [1] * x.rank
    pairs = zip(defaults, (start, length, step), strict=True)
    return " ".join(spell_indices(replace(default, dim, own)) for default, own in pairs)


def take_slice(x: Value, dim: int, start: Size, length: Size, step: Size = 1) -> Value:
    result = get_type(replace(x.shape, dim, length), x.dtype)
    if result.is_empty:
        return nothing(result)
    if start == 0 and step == 1 and sizes.are_same(length, x.shape[dim]):
        return relabel(x, result.shape)
    window = _spell_window(x, dim, start, length, step)
    op = f"tensor.extract_slice {x.name}{window} : {x.spell()} to {result.spell()}"
    return define_value(op, result)


def put_slice(x: Value, part: Value, dim: int, start: Size, step: Size = 1) -> Value:
    length = part.shape[dim]
    if part.is_empty:
        return x
    if start == 0 and step == 1 and sizes.are_same(length, x.shape[dim]):
        return relabel(part, x.shape)
    part = relabel(part, replace(x.shape, dim, length))
    window = _spell_window(x, dim, start, length, step)
    op = f"tensor.insert_slice {part.name} into {x.name}{window} : {part.spell()} into {x.spell()}"
    return define_value(op, x)


def pad(x: Value, amounts: Sequence[tuple[Size, Size]], value: Any) -> Value:
    """Adds elements before and after each dimension. A negative amount crops."""
    shape = [size + sum(ends) for size, ends in zip(x.shape, amounts, strict=True)]
    added = [[sizes.greatest(amount, 0) for amount in ends] for ends in amounts]
    for dim, ends in enumerate(amounts):
        before, after = (sizes.greatest(-amount, 0) for amount in ends)
        x = take_slice(x, dim, before, sizes.greatest(x.shape[dim] - before - after, 0))
    if x.is_empty:
        return full(shape, value, x.dtype)
    if all(ends == [0, 0] for ends in added):
        return relabel(x, shape)
    result = get_type(shape, x.dtype)
    low, high = (spell_indices(side) for side in zip(*added, strict=True))
    element = extract(cast(value, x.dtype))
    arguments = ", ".join(f"%i{dim}: index" for dim in range(x.rank))
    region = f"{{ ^bb0({arguments}): tensor.yield {element} : {x.element} }}"
    op = f"tensor.pad {x.name} low{low} high{high} {region} : {x.spell()} to {result.spell()}"
    return define_value(op, result)


def extract(x: Value) -> str:
    """The name of the scalar that is the only element of `x`."""
    x = reshape(x, [])
    return define(f"tensor.extract {x.name}[] : {x.spell()}")


def pick(x: Value, indices: dict[int, Value], place: int, *, wraps: bool = False) -> Value:
    """Indexes some dimensions by tensors, whose common shape goes to `place` among the others.

    Logos checks each index. A negative one fails, or counts from the end if it `wraps`.
    """
    inserted = broadcast_shapes(*(index.shape for index in indices.values()))
    kept = [dim for dim in range(x.rank) if dim not in indices]
    shape = [x.shape[dim] for dim in kept]
    result = get_type([*shape[:place], *inserted, *shape[place:]], x.dtype)
    start = nothing(result)
    if result.is_empty:
        return start
    if x.is_empty:
        raise Refusal("it indexes an empty tensor")

    loops, end = [f"d{i}" for i in range(result.rank)], place + len(inserted)
    inputs = [cast(index, torch.int64) for index in indices.values()]
    accesses = [
        [
            "0" if size == 1 else loop
            for size, loop in zip(i.shape, loops[end - i.rank :], strict=False)
        ]
        for i in inputs
    ]

    def read(*elements: str) -> str:
        coordinates = {}
        for dim, element in zip(indices, elements[:-1], strict=True):
            if wraps:
                is_negative = define(f"arith.cmpi slt, {element}, {sizes.compute(0)} : i64")
                from_end = define(f"arith.addi {element}, {sizes.compute(x.shape[dim])} : i64")
                element = define(f"arith.select {is_negative}, {from_end}, {element} : i64")
            coordinates[dim] = define(f"arith.index_cast {element} : i64 to index")
        for i, dim in enumerate(kept):
            coordinates[dim] = define(f"linalg.index {i + len(inserted) * (i >= place)} : index")
        at = ", ".join(coordinates[dim] for dim in range(x.rank))
        return define(f"tensor.extract {x.name}[{at}] : {x.spell()}")

    return write_generic(start, loops, [], list(zip(inputs, accesses, strict=True)), read)


def select_along(x: Value, dim: int, index: Value) -> Value:
    """Puts the dimensions of `index` in the place of `dim`."""
    return pick(x, {dim: index}, dim)


def assert_true(condition: Value, complaint: str) -> None:
    """Fails the call unless the only element of `condition` is true."""
    write(f"cf.assert {extract(condition)}, {quote(complaint)}")


def flip(x: Value, dims: Sequence[int]) -> Value:
    for dim in dims:
        x = select_along(x, dim, cast(x.shape[dim] - 1, torch.int64) - count(x.shape[dim]))
    return x
