"""Elementwise arithmetic and conversions on the tensors of the function being written.

Nothing here promotes: the tensors of one op have one dtype, and a number takes that dtype.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

import torch

from logos._torch import primitives, sizes
from logos._torch.writer import (
    SIGNED,
    DType,
    Refusal,
    Shape,
    Tensor,
    Type,
    define,
    get_stored,
    is_integer,
    new_name,
    spell_all,
    write,
)

# PyTorch's numbers for the dtypes, as `to.dtype` takes them.
_CODES = {
    torch.int8: 1,
    torch.int16: 2,
    torch.int32: 3,
    torch.int64: 4,
    torch.float16: 5,
    torch.float32: 6,
    torch.float64: 7,
    torch.bfloat16: 15,
    torch.float8_e5m2: 23,
    torch.float8_e4m3fn: 24,
}


class Value(Tensor):
    """A tensor with Python's operators. `/` is for floats."""

    def __add__(self, other: Any) -> "Value":
        return elementwise("add.Tensor", self, other, also=[1])

    def __sub__(self, other: Any) -> "Value":
        return elementwise("sub.Tensor", self, other, also=[1])

    def __rsub__(self, other: Any) -> "Value":
        return cast(other, self.dtype) - self

    def __mul__(self, other: Any) -> "Value":
        return elementwise("mul.Tensor", self, other)

    def __truediv__(self, other: Any) -> "Value":
        return elementwise("div.Tensor", self, other)

    def __rtruediv__(self, other: Any) -> "Value":
        return cast(other, self.dtype) / self

    def __neg__(self) -> "Value":
        return self.map("neg") if self.dtype.is_floating_point else 0 - self

    def __and__(self, other: Any) -> "Value":
        return elementwise("bitwise_and.Tensor", self, other)

    def __or__(self, other: Any) -> "Value":
        return elementwise("bitwise_or.Tensor", self, other)

    def __xor__(self, other: Any) -> "Value":
        return elementwise("bitwise_xor.Tensor", self, other)

    def __invert__(self) -> "Value":
        return self ^ -1

    def __lt__(self, other: Any) -> "Value":
        return self.compare("lt", other)

    def __le__(self, other: Any) -> "Value":
        return self.compare("le", other)

    def __gt__(self, other: Any) -> "Value":
        return self.compare("gt", other)

    def __ge__(self, other: Any) -> "Value":
        return self.compare("ge", other)

    def eq(self, other: Any) -> "Value":
        return self.compare("eq", other)

    def ne(self, other: Any) -> "Value":
        return self.compare("ne", other)

    def compare(self, test: str, other: Any) -> "Value":
        return elementwise(f"{test}.Tensor", self, other, dtype=torch.bool)

    def map(self, function: str) -> "Value":
        return elementwise(function, self)


def define_value(op: str, like: Type) -> Value:
    """Writes an op on builtin tensors."""
    return Value(like.shape, like.dtype, define(op))


def write_generic(
    out: Value,
    kept: list[str],
    folded: list[str],
    inputs: Sequence[tuple[Value, list[str]]],
    step: Callable[..., str],
) -> Value:
    """Writes a `linalg.generic` over the loops `kept`, which index `out`, and `folded`.

    Each input comes with its indices. `step` takes the inputs' elements and then that of `out`.
    """
    tensors, accesses = zip(*inputs, strict=True)
    maps = [
        f"affine_map<({', '.join(kept + folded)}) -> ({', '.join(access)})>"
        for access in (*accesses, kept)
    ]
    iterators = ["parallel"] * len(kept) + ["reduction"] * len(folded)
    name, elements = new_name(), {new_name(): each.element for each in (*tensors, out)}
    write(
        f"{name} = linalg.generic {{indexing_maps = [{', '.join(maps)}], "
        f"iterator_types = {json.dumps(iterators)}}} "
        f"ins({', '.join(each.name for each in tensors)} : {spell_all(tensors)}) "
        f"outs({out.name} : {out.spell()}) {{"
    )
    write(f"^bb0({', '.join(f'{own}: {element}' for own, element in elements.items())}):")
    write(f"linalg.yield {step(*elements)} : {out.element}")
    write(f"}} -> {out.spell()}")
    return Value(out.shape, out.dtype, name)


def get_type(shape: Sequence[Any], dtype: DType) -> Type:
    return Type(tuple(map(sizes.simplify, shape)), dtype)


def nothing(like: Type) -> Value:
    """A tensor that has no elements."""
    dynamic = [sizes.compute_index(size) for size in like.shape if not isinstance(size, int)]
    return define_value(f"tensor.empty({', '.join(dynamic)}) : {like.spell()}", like)


def primitive(op: str, dtype: DType, result: Type, *operands: Any, extra: Any = ()) -> Value:
    """Applies an op of torch-mlir. `extra` are the types of results that are not wanted."""
    if result.is_empty:
        return nothing(result)
    made = primitives.apply(op, dtype, operands, [result, *extra])[0]
    return Value(made.shape, made.dtype, made.name)


def broadcast_shapes(*shapes: Shape) -> Shape:
    rank = max(map(len, shapes))
    columns = zip(*((1,) * (rank - len(shape)) + shape for shape in shapes), strict=True)
    # Extents that are not 1 are equal, so a static one says the most.
    return tuple(
        min(column, key=lambda size: (size == 1, not isinstance(size, int))) for column in columns
    )


def elementwise(op: str, x: Value, *others: Any, also: Any = (), dtype: DType = None) -> Value:
    """`also` are the op's operands that are not tensors, and `dtype` is its result's."""
    operands = [x, *(_match(other, x.dtype) for other in others)]
    if x.dtype in SIGNED:
        raise Refusal(f"{x.dtype} has no arithmetic")
    shape = broadcast_shapes(*(operand.shape for operand in operands))
    return primitive(op, x.dtype, Type(shape, dtype or x.dtype), *operands, *also)


def where(condition: Value, a: Any, b: Any) -> Value:
    dtype = (a if isinstance(a, Value) else b).dtype
    a, b = _match(a, dtype), _match(b, dtype)
    shape = broadcast_shapes(condition.shape, a.shape, b.shape)
    return primitive("where.self", dtype, Type(shape, dtype), condition, a, b)


def _match(value: Any, dtype: DType) -> Value:
    assert not isinstance(value, Value) or value.dtype == dtype, f"{value} is not of {dtype}"
    return cast(value, dtype)


def get_working(dtype: DType) -> DType:
    """The dtype that holds all values of `dtype`, and in which Logos computes on them."""
    if dtype.is_floating_point:
        return dtype if dtype == torch.float64 else torch.float32
    if dtype in (torch.bool, torch.uint8, torch.uint16):
        return torch.int32
    return torch.int64 if dtype == torch.uint32 else dtype


def widen(x: Value) -> Value:
    return cast(x, get_working(x.dtype))


def cast(x: Any, dtype: DType) -> Value:
    """Converts a tensor, a number or a SymPy expression, as PyTorch's `to` does."""
    if not isinstance(x, Value):
        x = sizes.simplify(x)
        if isinstance(x, bool | int | float):
            return _write_number(x, dtype)
        if isinstance(x, complex):
            raise Refusal("a complex number cannot stand here")
        kind = sizes.get_kind(x)
        op = f"tensor.from_elements {sizes.compute(x, kind)} : tensor<{kind}>"
        x = define_value(op, Type((), sizes.get_dtype(x)))
    source = x.dtype
    if get_stored(source) == get_stored(dtype):
        return Value(x.shape, dtype, x.name)
    if source in SIGNED:
        bits = cast(x, SIGNED[source])
        if is_integer(dtype) and dtype.itemsize < source.itemsize:
            return cast(bits, dtype)
        if source == torch.uint64:
            raise Refusal(f"{source} has no arithmetic")
        return cast(cast(bits, get_working(source)) & torch.iinfo(source).max, dtype)
    if dtype == torch.bool:
        return widen(x).ne(0)
    if dtype == torch.uint64 and source.is_floating_point:
        raise Refusal(f"{dtype} has no arithmetic")
    # PyTorch too goes through float32, and through an integer that holds more than a narrow one.
    step = dtype
    if _is_narrow_float(source) or (_is_narrow_float(dtype) and source != torch.float32):
        step = torch.float32
    elif source.is_floating_point and is_integer(dtype):
        step = torch.int32 if dtype.itemsize < 4 or dtype == torch.int32 else torch.int64
    # It has no infinity, and PyTorch saturates where MLIR gives NaN.
    if step == torch.float8_e4m3fn:
        x = minimum(maximum(x, torch.finfo(step).min), torch.finfo(step).max)
    stored = get_stored(step)
    operands = x, _CODES[stored], False, False, None
    return cast(primitive(f"to.dtype:{stored}", source, Type(x.shape, step), *operands), dtype)


def _is_narrow_float(dtype: DType) -> bool:
    return bool(dtype.is_floating_point and dtype.itemsize < 4)


def _write_number(number: float, dtype: DType) -> Value:
    if dtype == torch.bool:
        return write_element(torch.tensor(bool(number)))
    if dtype.is_floating_point:
        return write_element(torch.tensor(float(number), dtype=torch.float64).to(dtype))
    wrapped = (int(number) + 2**63) % 2**64 - 2**63
    return cast(write_element(torch.tensor(wrapped).to(get_stored(dtype))), dtype)


def write_element(tensor: Any) -> Value:
    """A constant from a PyTorch tensor that has one element."""
    like = Type(tuple(tensor.shape), tensor.dtype)
    if like.dtype.is_floating_point:
        literal = "0x" + bytes(tensor.reshape(1).view(torch.uint8).tolist()[::-1]).hex()
    else:
        literal = str(tensor.view(get_stored(like.dtype)).item()).lower()
    return define_value(f"arith.constant dense<{literal}> : {like.spell()}", like)


def bitcast(x: Value, dtype: DType) -> Value:
    """The same bits as another dtype of that width."""
    like = Type(x.shape, dtype)
    if like.element == x.element:
        return cast(x, dtype)
    return define_value(f"arith.bitcast {x.name} : {x.spell()} to {like.spell()}", like)


def is_nan(x: Value) -> Value:
    return x.ne(x)


def absolute(x: Value) -> Value:
    return x.map("abs") if x.dtype.is_floating_point else where(x < 0, -x, x)


def maximum(a: Value, b: Any) -> Value:
    """NaN if either is."""
    return _pick("lt", a, b)


def minimum(a: Value, b: Any) -> Value:
    """NaN if either is."""
    return _pick("gt", a, b)


def _pick(loses: str, a: Value, b: Any) -> Value:
    may_be_nan = a.dtype.is_floating_point and (not isinstance(b, int | float) or b != b)
    b = _match(b, a.dtype)
    takes_b = a.compare(loses, b)
    return where(takes_b | is_nan(b) if may_be_nan else takes_b, b, a)


def divide_toward_zero(a: Value, b: Any) -> Value:
    """For integers."""
    return elementwise("div.Tensor_mode", a, b, also=["trunc"])
