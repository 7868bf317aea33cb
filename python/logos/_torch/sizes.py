"""Computes, at run time, the SymPy expressions in which torch.export gives sizes and guards."""

import struct
from functools import reduce
from typing import Any

import sympy
import torch
from torch.utils._sympy.functions import Max, Min
from torch.utils._sympy.numbers import int_oo
from torch.utils._sympy.value_ranges import ValueRanges, bound_sympy

from logos._torch.writer import DType, Refusal, Size, define, get_body, quote, write

# By the name of SymPy's or PyTorch's class: the op on integers, and that on reals.
_BINARY = {
    "Add": ("arith.addi", "arith.addf"),
    "Mul": ("arith.muli", "arith.mulf"),
    "Min": ("arith.minsi", "arith.minimumf"),
    "Max": ("arith.maxsi", "arith.maximumf"),
    "FloorDiv": ("arith.floordivsi", None),
    "CleanDiv": ("arith.divsi", None),
    "IntTrueDiv": (None, "arith.divf"),
    "FloatTrueDiv": (None, "arith.divf"),
    "FloatPow": (None, "math.powf"),
}
_COMPARISONS = {
    "==": ("eq", "oeq"),
    "!=": ("ne", "une"),
    "<": ("slt", "olt"),
    "<=": ("sle", "ole"),
    ">": ("sgt", "ogt"),
    ">=": ("sge", "oge"),
}
_ROUNDINGS = {
    "CeilToInt": "ceil",
    "ceiling": "ceil",
    "FloorToInt": "floor",
    "floor": "floor",
    "RoundToInt": "roundeven",
    "TruncToFloat": "trunc",
}


def _is_always_one(size: Any) -> bool:
    # The symbols of extents are positive, and those of data have no known sign.
    if not all(symbol.is_positive for symbol in size.free_symbols):
        return False
    ranges = dict.fromkeys(size.free_symbols, ValueRanges(1, int_oo))
    return bool(size.is_integer and bound_sympy(size, ranges) == ValueRanges(1, 1))


def simplify(value: Any) -> Any:
    """A Python number if `value` is a known one, and otherwise a SymPy expression."""
    if isinstance(value, torch.SymInt | torch.SymFloat | torch.SymBool):
        value = value.node.expr
        # PyTorch broadcasts such an extent, so the program must see that it is 1.
        if isinstance(value, sympy.Expr) and value.has(Max, Min) and _is_always_one(value):
            return 1
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return bool(value)
    if isinstance(value, sympy.Number):
        return int(value) if value.is_Integer else float(value)
    return value


def are_same(a: Size, b: Size) -> bool:
    """Whether two sizes are known to be equal."""
    difference = a - b
    return bool((difference if isinstance(difference, int) else difference.expand()) == 0)


def greatest(a: Size, b: Size) -> Size:
    return max(a, b) if isinstance(a, int) and isinstance(b, int) else simplify(sympy.Max(a, b))


def least(a: Size, b: Size) -> Size:
    return min(a, b) if isinstance(a, int) and isinstance(b, int) else simplify(sympy.Min(a, b))


def wrap_index(index: Size, extent: Size) -> Size:
    """Counts a negative index from the end."""
    if isinstance(index, int):
        return index + extent if index < 0 else index
    return simplify(sympy.Piecewise((index + extent, index < 0), (index, True)))


def get_kind(value: Any) -> str:
    """The type in which `value` is computed."""
    if isinstance(value, float):
        return "f64"
    value = sympy.sympify(value)
    if not isinstance(value, sympy.Expr):
        return "i1"
    return "i64" if value.is_integer else "f64"


def get_dtype(value: Any) -> DType:
    return {"i1": torch.bool, "i64": torch.int64, "f64": torch.float64}[get_kind(value)]


def compute(value: Any, kind: str = "i64") -> str:
    """Writes the ops that give `value` as an i1, an i64 or an f64, and returns its name."""
    value = sympy.sympify(value)
    own = get_kind(value)
    name = _compute_condition(value) if own == "i1" else _compute_number(value, own)
    if own == kind:
        return name
    op = {"i1": "extui" if kind == "i64" else "uitofp", "i64": "sitofp", "f64": "fptosi"}[own]
    return define(f"arith.{op} {name} : {own} to {kind}")


def compute_index(size: Size) -> str:
    """A literal if the size is static, and otherwise the name of an index."""
    size = simplify(size)
    if isinstance(size, int):
        return str(size)
    return define(f"arith.index_cast {compute(size)} : i64 to index")


def require(condition: Any, complaint: str) -> None:
    """Refuses the op if the condition is known to fail. One that may fail is asserted."""
    condition = simplify(condition)
    if condition is False:
        raise Refusal(complaint)
    if condition is not True:
        write(f"cf.assert {compute(condition, 'i1')}, {quote(complaint)}")


def _compute_condition(value: Any) -> str:
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return define(f"arith.constant {str(bool(value)).lower()}")
    if isinstance(value, sympy.Rel):
        real = "f64" in map(get_kind, value.args)
        kind, op = ("f64", "cmpf") if real else ("i64", "cmpi")
        a, b = (compute(side, kind) for side in value.args)
        return define(f"arith.{op} {_COMPARISONS[value.rel_op][real]}, {a}, {b} : {kind}")
    if isinstance(value, sympy.Not):
        return _fold("arith.xori", [*value.args, True], "i1")
    if isinstance(value, sympy.And | sympy.Or):
        return _fold(f"arith.{type(value).__name__.lower()}i", value.args, "i1")
    raise Refusal(f"the condition {value} cannot be computed")


def _compute_number(value: Any, kind: str) -> str:
    function, operands, real = type(value).__name__, value.args, kind == "f64"
    if value.is_Number:
        literal = "0x" + struct.pack(">d", float(value)).hex() if real else int(value)
        return define(f"arith.constant {literal} : {kind}")
    if value in get_body().symbols:
        return get_body().symbols[value]
    if op := _BINARY.get(function, (None, None))[real]:
        return _fold(op, operands, kind)
    if function in ("Mod", "PythonMod") and not real:
        a, b = (compute(operand) for operand in operands)
        whole = define(f"arith.muli {define(f'arith.floordivsi {a}, {b} : i64')}, {b} : i64")
        return define(f"arith.subi {a}, {whole} : i64")
    if function == "Pow" and real:
        return _fold("math.powf", operands, kind)
    if function in ("Pow", "PowByNatural") and operands[1].is_Integer and operands[1] > 0:
        return _fold("arith.muli", [operands[0]] * int(operands[1]), kind)
    if function in ("ToFloat", "Identity"):
        return compute(operands[0], kind)
    if function == "OpaqueUnaryFn_sqrt":
        return define(f"math.sqrt {compute(operands[0], kind)} : f64")
    if function == "floor" and all(each.is_integer for each in operands[0].as_numer_denom()):
        return _fold("arith.floordivsi", operands[0].as_numer_denom(), kind)
    if function == "TruncToInt":
        return define(f"arith.fptosi {compute(operands[0], 'f64')} : f64 to i64")
    if function in _ROUNDINGS:
        name = define(f"math.{_ROUNDINGS[function]} {compute(operands[0], 'f64')} : f64")
        return name if real else define(f"arith.fptosi {name} : f64 to i64")
    if function == "Piecewise" and len(operands) == 2:
        (first, condition), (second, _) = operands
        choices = f"{compute(first, kind)}, {compute(second, kind)}"
        return define(f"arith.select {compute(condition, 'i1')}, {choices} : {kind}")
    raise Refusal(f"the number {value} cannot be computed")


def _fold(op: str, operands: Any, kind: str) -> str:
    names = [compute(operand, kind) for operand in operands]
    return reduce(lambda a, b: define(f"{op} {a}, {b} : {kind}"), names)
