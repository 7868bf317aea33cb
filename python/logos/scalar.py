"""The scalars that a function given to `Stream.vector_map` computes with.

Each operator or function here becomes an `arith` or `math` op. Operands have one type, which a
Python number takes on. Integers are signed and wrap.
"""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any

from logos import _core
from logos._arrays import name_element
from logos._places import find_caller, make_error

__all__ = [
    "Scalar",
    "ceil",
    "cos",
    "erf",
    "exp",
    "floor",
    "log",
    "maximum",
    "minimum",
    "rint",
    "rsqrt",
    "sin",
    "sqrt",
    "tanh",
    "where",
]

# Each comparison's predicate in arith.cmpi and in arith.cmpf. As in NumPy, only != holds for NaN.
_PREDICATES = {"==": (0, 1), "!=": (1, 13), "<": (2, 4), "<=": (3, 5), ">": (4, 2), ">=": (5, 3)}
_CASTS = {
    ("i1", "i32"): "arith.extui",
    ("i1", "f32"): "arith.uitofp",
    ("i32", "f32"): "arith.sitofp",
    ("f32", "i32"): "arith.fptosi",
}


class _Region:
    """The ops of one vector_map so far."""

    def __init__(self, dtypes: list[str]) -> None:
        self.arguments = [Scalar(self, number, dtype) for number, dtype in enumerate(dtypes)]
        self.steps: list[_core.ScalarStep] = []

    def add(self, op: str, dtype: str, *operands: Scalar, literal: float | None = None) -> Scalar:
        if any(operand._region is not self for operand in operands):
            raise make_error("a scalar cannot leave the vector_map that it was made in")
        uses = [operand._number for operand in operands]
        self.steps.append(_core.ScalarStep(op, dtype, uses, literal, find_caller()))
        return Scalar(self, len(self.arguments) + len(self.steps) - 1, dtype)

    def unify(self, *values: Any) -> list[Scalar]:
        """Makes constants of the numbers among `values`, and checks that all have one type."""
        dtypes = sorted({value.dtype for value in values if isinstance(value, Scalar)})
        if len(dtypes) > 1:
            raise make_error(f"cannot combine {' with '.join(dtypes)}; convert one with astype")
        whole = all(isinstance(value, numbers.Integral) for value in values)
        dtype = dtypes[0] if dtypes else "i32" if whole else "f32"
        return [x if isinstance(x, Scalar) else self._make_constant(x, dtype) for x in values]

    def _make_constant(self, value: Any, dtype: str) -> Scalar:
        if dtype == "f32" and isinstance(value, numbers.Real):
            return self.add("arith.constant", dtype, literal=float(value))
        low, high = (0, 2) if dtype == "i1" else (-(2**31), 2**31)
        if isinstance(value, numbers.Integral) and low <= int(value) < high:
            return self.add("arith.constant", dtype, literal=int(value))
        raise make_error(f"{value!r} is not a value of {dtype}")


def _find_region(*values: object) -> _Region:
    for value in values:
        if isinstance(value, Scalar):
            return value._region
    raise make_error("expected a scalar of a vector_map")


def _apply(name: str, ops: dict[str, str], *values: object) -> Scalar:
    region = _find_region(*values)
    operands = region.unify(*values)
    dtype = operands[0].dtype
    if dtype not in ops:
        raise make_error(f"{name} takes {' or '.join(ops)}, not {dtype}; convert it with astype")
    return region.add(ops[dtype], dtype, *operands)


_Operator = Callable[["Scalar", "Scalar | float"], "Scalar"]


def _make_operators(name: str, **ops: str) -> tuple[_Operator, _Operator]:
    """An operator's method, and its reflection."""
    return lambda x, y: _apply(name, ops, x, y), lambda x, y: _apply(name, ops, y, x)


def _make_comparison(name: str) -> _Operator:
    def compare(x: Scalar, y: Scalar | float) -> Scalar:
        is_float = x.dtype == "f32"
        # A signed comparison would read a true i1 as -1.
        operands = [z.astype("i32") if z.dtype == "i1" else z for z in x._region.unify(x, y)]
        op = "arith.cmpf" if is_float else "arith.cmpi"
        return x._region.add(op, "i1", *operands, literal=_PREDICATES[name][is_float])

    return compare


class Scalar:
    """One element of a stream or of a VRF operand, or a value computed from them.

    Attributes:
        dtype: "f32", "i32", or "i1" for the result of a comparison.
    """

    # A NumPy scalar on the left then leaves the operator to this class.
    __array_ufunc__ = None

    def __init__(self, region: _Region, number: int, dtype: str) -> None:
        self._region, self._number, self.dtype = region, number, dtype

    def astype(self, dtype: Any) -> Scalar:
        """Converts to "f32" or "i32". A float is truncated, and must fit."""
        target = name_element(dtype) or str(dtype)
        if target == self.dtype:
            return self
        if (self.dtype, target) not in _CASTS:
            raise make_error(f"a scalar converts to f32 or i32, not to {target}")
        return self._region.add(_CASTS[self.dtype, target], target, self)

    def __bool__(self) -> bool:
        raise make_error("a scalar has no value yet; use where, maximum or minimum, and & or |")

    def __neg__(self) -> Scalar:
        return _apply("-", {"f32": "arith.negf"}, self) if self.dtype == "f32" else 0 - self

    def __abs__(self) -> Scalar:
        return _apply("abs", {"f32": "math.absf", "i32": "math.absi"}, self)

    def __invert__(self) -> Scalar:
        return self ^ (1 if self.dtype == "i1" else -1)

    __add__, __radd__ = _make_operators("+", f32="arith.addf", i32="arith.addi")
    __sub__, __rsub__ = _make_operators("-", f32="arith.subf", i32="arith.subi")
    __mul__, __rmul__ = _make_operators("*", f32="arith.mulf", i32="arith.muli")
    __truediv__, __rtruediv__ = _make_operators("/", f32="arith.divf")
    __floordiv__, __rfloordiv__ = _make_operators("//", i32="arith.floordivsi")
    __pow__, __rpow__ = _make_operators("**", f32="math.powf")
    __lshift__, __rlshift__ = _make_operators("<<", i32="arith.shli")
    __rshift__, __rrshift__ = _make_operators(">>", i32="arith.shrsi")
    __and__, __rand__ = _make_operators("&", i32="arith.andi", i1="arith.andi")
    __or__, __ror__ = _make_operators("|", i32="arith.ori", i1="arith.ori")
    __xor__, __rxor__ = _make_operators("^", i32="arith.xori", i1="arith.xori")
    __lt__ = _make_comparison("<")
    __le__ = _make_comparison("<=")
    __gt__ = _make_comparison(">")
    __ge__ = _make_comparison(">=")
    __eq__ = _make_comparison("==")  # type: ignore[assignment]
    __ne__ = _make_comparison("!=")  # type: ignore[assignment]


def maximum(x: Scalar | float, y: Scalar | float) -> Scalar:
    """The greater of two values, or NaN if either is."""
    return _apply("maximum", {"f32": "arith.maximumf", "i32": "arith.maxsi"}, x, y)


def minimum(x: Scalar | float, y: Scalar | float) -> Scalar:
    """The lesser of two values, or NaN if either is."""
    return _apply("minimum", {"f32": "arith.minimumf", "i32": "arith.minsi"}, x, y)


def where(condition: Scalar, x: Scalar | float, y: Scalar | float) -> Scalar:
    """`x` if the comparison `condition` holds, and otherwise `y`."""
    region = _find_region(condition)
    if condition.dtype != "i1":
        raise make_error(f"where takes the result of a comparison, not {condition.dtype}")
    chosen = region.unify(x, y)
    return region.add("arith.select", chosen[0].dtype, condition, *chosen)


def _make_function(name: str, op: str = "") -> Callable[[Scalar], Scalar]:
    def function(x: Scalar) -> Scalar:
        return _apply(name, {"f32": f"math.{op or name}"}, x)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"`math.{op or name}` of an f32 scalar."
    return function


ceil = _make_function("ceil")
cos = _make_function("cos")
erf = _make_function("erf")
exp = _make_function("exp")
floor = _make_function("floor")
log = _make_function("log")
rint = _make_function("rint", "roundeven")
rsqrt = _make_function("rsqrt")
sin = _make_function("sin")
sqrt = _make_function("sqrt")
tanh = _make_function("tanh")


def _trace(function: Callable[..., object], dtypes: list[str]) -> list[_core.ScalarStep]:
    """The ops that `function` computes from scalars of these types, ending in the yield."""
    region = _Region(dtypes)
    [result] = region.unify(function(*region.arguments))
    if result.dtype == "i1":
        raise make_error("vector_map yields f32 or i32; convert the comparison with astype")
    region.add("logos.yield", result.dtype, result)
    return region.steps
