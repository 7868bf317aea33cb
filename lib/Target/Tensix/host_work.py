"""The work that a program leaves to the host: integers, masks, gathers and assertions.

A `Work` is a list of operations, each on all the points of some loops at once. A value has one
axis for each loop, of length 1 where it does not change.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Value = NDArray[Any]


def signed(x: Value) -> Value:
    return -x.astype(np.int8) if x.dtype == np.bool_ else x


def unsigned(x: Value) -> Value:
    return x.astype(np.uint8 if x.dtype == np.bool_ else f"u{x.itemsize}")


def widened(x: Value) -> Value:
    return x.astype(np.float64)


def require(holds: Value, message: str) -> Value:
    if not holds.all():
        raise ValueError(f"assertion failed: {message}")
    return holds


def divisor(y: Value) -> Value:
    require(y != 0, "division by zero")
    return y


def floor_divide(x: Value, y: Value) -> Value:
    if x.dtype.kind == "i":
        require((x != np.iinfo(x.dtype).min) | (y != -1), "a quotient overflows")
    return x // divisor(y)


def ceil_divide(x: Value, y: Value) -> Value:
    quotient: Value = floor_divide(x, y) + (x % y != 0)
    return quotient


def divide(x: Value, y: Value) -> Value:
    return np.where((x < 0) == (y < 0), floor_divide(x, y), ceil_divide(x, y))


def extract(table: Value, *indices: Value) -> Value:
    for index, extent in zip(indices, table.shape, strict=True):
        require((index >= 0) & (index < extent), "out-of-bounds access")
    return np.asarray(table[indices])


def order_zeros(choose: np.ufunc, negative: np.ufunc) -> Callable[[Value, Value], Value]:
    """NumPy's maximum and minimum take -0 and +0 for equal."""

    def apply(x: Value, y: Value) -> Value:
        zero = np.where(negative(np.signbit(x), np.signbit(y)), -0.0, 0.0)
        return np.where((x == 0) & (y == 0), zero, choose(x, y))

    return apply


def round_away(x: Value) -> Value:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


COMPARISONS: dict[str, Callable[..., Any]] = {
    "eq": np.equal,
    "ne": lambda x, y: (x < y) | (x > y),
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
    "rd": lambda x, y: ~(np.isnan(x) | np.isnan(y)),
}


def compare_integers(predicate: str, x: Value, y: Value) -> Any:
    take = unsigned if predicate[0] == "u" else signed
    return COMPARISONS[predicate[-2:]](take(x), take(y))


def compare_floats(predicate: str, x: Value, y: Value) -> Any:
    if predicate in ("true", "false"):
        return predicate == "true"
    is_unordered = predicate[0] == "u" and (np.isnan(x) | np.isnan(y))
    return is_unordered if predicate == "uno" else is_unordered | COMPARISONS[predicate[1:]](x, y)


# By how they take their operands. One with a detail is given that first.
FUNCTIONS: dict[Callable[[Value], Value], dict[str, Callable[..., Any]]] = {
    signed: {
        "addi": np.add,
        "subi": np.subtract,
        "muli": np.multiply,
        "divsi": divide,
        "floordivsi": floor_divide,
        "ceildivsi": ceil_divide,
        "remsi": lambda x, y: np.fmod(x, divisor(y)),
        "andi": np.bitwise_and,
        "ori": np.bitwise_or,
        "xori": np.bitwise_xor,
        "shli": np.left_shift,
        "shrsi": np.right_shift,
        "maxsi": np.maximum,
        "minsi": np.minimum,
        "absi": np.abs,
        "extsi": np.asarray,
        "trunci": np.asarray,
        "index_cast": np.asarray,
        "sitofp": np.asarray,
    },
    unsigned: {
        "divui": floor_divide,
        "ceildivui": ceil_divide,
        "remui": lambda x, y: x % divisor(y),
        "shrui": np.right_shift,
        "maxui": np.maximum,
        "minui": np.minimum,
        "extui": np.asarray,
        "index_castui": np.asarray,
        "uitofp": np.asarray,
    },
    widened: {
        "addf": np.add,
        "subf": np.subtract,
        "mulf": np.multiply,
        "divf": np.divide,
        "remf": np.fmod,
        "maximumf": order_zeros(np.maximum, np.logical_and),
        "minimumf": order_zeros(np.minimum, np.logical_or),
        "maxnumf": order_zeros(np.fmax, np.logical_and),
        "minnumf": order_zeros(np.fmin, np.logical_or),
        "fptosi": np.trunc,
        "fptoui": lambda x: x.astype(np.uint64),
        "floor": np.floor,
        "ceil": np.ceil,
        "trunc": np.trunc,
        "round": round_away,
        "roundeven": np.rint,
        "fma": lambda x, y, z: x * y + z,
        "sqrt": np.sqrt,
        "rsqrt": lambda x: 1 / np.sqrt(x),
        "powf": np.power,
        "fpowi": np.power,
        "exp": np.exp,
        "exp2": np.exp2,
        "expm1": np.expm1,
        "log": np.log,
        "log2": np.log2,
        "log10": np.log10,
        "log1p": np.log1p,
        "sin": np.sin,
        "cos": np.cos,
        "tan": np.tan,
        "tanh": np.tanh,
        "atan": np.arctan,
        "atan2": np.arctan2,
        "erf": np.vectorize(math.erf),
    },
    np.asarray: {
        "convert": np.asarray,
        "extf": np.asarray,
        "truncf": np.asarray,
        "negf": np.negative,
        "absf": np.abs,
        "copysign": np.copysign,
        "isnan": np.isnan,
        "isinf": np.isinf,
        "isfinite": np.isfinite,
        "select": np.where,
        "cmpi": compare_integers,
        "cmpf": compare_floats,
        "bitcast": lambda dtype, x: x.view(dtype),
        "constant": lambda dtype, bits: np.array(bits, f"u{np.dtype(dtype).itemsize}").view(dtype),
        "extract": extract,
        "assert": lambda message, holds: require(holds, message),
    },
}
OPERATIONS = {name: (take, f) for take, named in FUNCTIONS.items() for name, f in named.items()}


@dataclass
class Access:
    """Walks a flat array. Without one, it gives the positions themselves."""

    operand: int | None
    dtype: Any
    offset: int
    strides: list[int]

    def locate(self, extents: list[int]) -> Value:
        steps = zip(np.ix_(*map(np.arange, extents)), self.strides, strict=True)
        start = np.full([1] * len(extents), self.offset)
        return sum((index * stride for index, stride in steps if stride), start)


@dataclass
class Table:
    operand: int
    dtype: Any
    shape: list[int]


@dataclass
class Operation:
    name: str
    dtype: Any
    # The positions of earlier values.
    operands: list[int]
    details: tuple[Any, ...] = ()


@dataclass
class Fold:
    """Combines along some axes. A running fold keeps each step."""

    name: str
    operand: int
    axes: tuple[int, ...]
    is_running: bool = False


@dataclass
class Work:
    extents: list[int]
    values: list[Access | Table | Operation | Fold]
    # Where the last value goes. Its operand, if any, has the other elements.
    result: Access

    def __call__(self, operands: Sequence[Value], output: Value) -> None:
        """Takes each array as its bytes."""
        values: list[Value] = []
        with np.errstate(all="ignore"):
            for step in self.values:
                values.append(self.evaluate(step, values, operands))
        if self.result.operand is not None:
            output[...] = operands[self.result.operand]
        output.view(self.result.dtype)[self.result.locate(self.extents)] = values[-1]

    def evaluate(
        self,
        step: Access | Table | Operation | Fold,
        values: list[Value],
        operands: Sequence[Value],
    ) -> Value:
        if isinstance(step, Operation):
            take, function = OPERATIONS[step.name]
            result = np.asarray(function(*step.details, *(take(values[i]) for i in step.operands)))
            keeps_a_bit = step.dtype == np.bool_ and result.dtype.kind in "iu"
            return (result & 1 if keeps_a_bit else result).astype(step.dtype)
        if isinstance(step, Fold):
            return self.fold(step, values[step.operand])
        if isinstance(step, Access) and step.operand is None:
            return step.locate(self.extents)
        memory = operands[step.operand or 0]
        flat: Value = memory != 0 if step.dtype == np.bool_ else memory.view(step.dtype)
        if isinstance(step, Table):
            return flat.reshape(step.shape)
        return np.asarray(flat[step.locate(self.extents)])

    def fold(self, step: Fold, value: Value) -> Value:
        take, function = OPERATIONS[step.name]
        terms = take(np.broadcast_to(value, self.extents))
        assert isinstance(function, np.ufunc)
        folded: Value = (
            function.accumulate(terms, step.axes[0], terms.dtype)
            if step.is_running
            else function.reduce(terms, step.axes, terms.dtype, keepdims=True)
        )
        return (folded & 1 if value.dtype == np.bool_ else folded).astype(value.dtype)
