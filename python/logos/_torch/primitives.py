"""The only ops that reach torch-mlir, with the dtypes on which a test has checked each."""

from collections.abc import Sequence
from typing import Any

import torch

from logos._torch import sizes
from logos._torch.writer import Refusal, Tensor, Type, define, get_stored, new_name, quote, write

_FLOATS = (torch.float32, torch.float64)
_NARROW_FLOATS = (torch.float16, torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2)
_INTEGERS = (torch.int8, torch.int16, torch.int32, torch.int64)
_NUMBERS = (*_FLOATS, *_INTEGERS)
_BITS = (torch.bool, *_INTEGERS)
_ANY = (torch.bool, *_NUMBERS, *_NARROW_FLOATS)
# What is converted to each dtype directly. `to.dtype` is listed once for each.
_SOURCES = {
    **dict.fromkeys((torch.int8, torch.int16), _BITS),
    **dict.fromkeys((torch.int32, torch.int64, torch.float64), (torch.bool, *_NUMBERS)),
    **dict.fromkeys(_NARROW_FLOATS, (torch.float32,)),
    torch.float32: _ANY,
}

FUNCTIONS = (
    *("exp", "expm1", "log", "log1p", "log2", "log10", "sqrt", "rsqrt", "erf"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
    *("asinh", "acosh", "atanh"),
)

# The dtype is that of the op's first tensor, but for `where`, which starts with its condition.
ALLOWED: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(FUNCTIONS, _FLOATS),
    **dict.fromkeys(("abs", "neg", "relu", "floor", "ceil", "round"), _FLOATS),
    **dict.fromkeys(("div.Tensor", "remainder.Tensor", "pow.Tensor_Tensor", "atan2"), _FLOATS),
    **dict.fromkeys(("add.Tensor", "sub.Tensor", "mul.Tensor"), _NUMBERS),
    **{f"{test}.Tensor": _NUMBERS for test in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{f"bitwise_{op}.Tensor": _BITS for op in ("and", "or", "xor")},
    **{f"bitwise_{side}_shift.Tensor": _INTEGERS for side in ("left", "right")},
    "div.Tensor_mode": _INTEGERS,
    "where.self": _ANY,
    **{f"to.dtype:{to}": tuple(s for s in sources if s != to) for to, sources in _SOURCES.items()},
    **dict.fromkeys(("sum.dim_IntList", "prod.dim_int"), (*_FLOATS, torch.int64)),
    **dict.fromkeys(("max.dim", "min.dim"), _NUMBERS),
    "any.dim": (torch.bool,),
    **dict.fromkeys(("mm", "bmm"), (*_FLOATS, torch.int64)),
    "matmul": _FLOATS,
    **dict.fromkeys(("permute", "broadcast_to", "cat", "embedding"), _ANY),
    "gather": (torch.bool, *_NUMBERS, torch.float16, torch.bfloat16),
    "arange.start_step": (torch.int64,),
}


def apply(op: str, dtype: Any, operands: Sequence[Any], results: Sequence[Type]) -> list[Tensor]:
    """Writes `torch.aten.OP`, between builtin tensors. The list has `op` for `dtype`."""
    if get_stored(dtype) not in ALLOWED.get(op, ()):
        raise Refusal(f"it needs {op} on {dtype}, whose lowering is not checked")
    names, types = zip(*map(_write_operand, operands), strict=True)
    made = [new_name() for _ in results]
    write(
        f'{", ".join(made)} = "torch.aten.{op.partition(":")[0]}"({", ".join(names)}) : '
        f"({', '.join(types)}) -> ({', '.join(result.spell_torch() for result in results)})"
    )
    return [
        Tensor(
            result.shape,
            result.dtype,
            define(
                f"torch_c.to_builtin_tensor {name} : {result.spell_torch()} -> {result.spell()}"
            ),
        )
        for name, result in zip(made, results, strict=True)
    ]


def _write_operand(value: Any) -> tuple[str, str]:
    """Returns its name and type in the torch dialect."""
    if isinstance(value, Tensor):
        if value.is_empty:
            raise Refusal("an operand is empty")
        kind = value.spell_torch()
        return define(f"torch_c.from_builtin_tensor {value.name} : {value.spell()} -> {kind}"), kind
    if isinstance(value, list | tuple):
        items = [_write_operand(item) for item in value]
        kind = f"!torch.list<{'vtensor' if value and isinstance(value[0], Tensor) else 'int'}>"
        names, types = (", ".join(item[part] for item in items) for part in (0, 1))
        return define(f"torch.prim.ListConstruct {names} : ({types}) -> {kind}"), kind
    if value is None:
        return define("torch.constant.none"), "!torch.none"
    if isinstance(value, bool):
        return define(f"torch.constant.bool {str(value).lower()}"), "!torch.bool"
    if isinstance(value, str):
        return define(f"torch.constant.str {quote(value)}"), "!torch.str"
    if isinstance(value := sizes.simplify(value), int):
        return define(f"torch.constant.int {value}"), "!torch.int"
    return define(f"torch_c.from_i64 {sizes.compute(value)}"), "!torch.int"
