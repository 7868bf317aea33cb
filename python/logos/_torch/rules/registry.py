"""The table of rules.

A rule takes the type of its op's result, or a list of them, and then the op's arguments in the
order of its schema, less those that only say how to store the result. It may return any dtype, and
any shape with the right elements in order: the caller converts and reshapes. None stands for
a result that it does not compute. Where an operand or a result is complex, the rule comes from a
table of its own.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

Rule = Callable[..., Any]
R = TypeVar("R", bound=Rule)

_RULES: dict[str, Rule] = {}
_COMPLEX_RULES: dict[str, Rule] = {}


def _register(table: dict[str, Rule], names: tuple[str, ...], function: R) -> R:
    for name in names:
        table[name if name.startswith(("prims.", "logos.")) else f"aten.{name}"] = function
    return function


def rule(*names: str) -> Callable[[R], R]:
    """Registers a rule for an overload of ATen, such as "max.dim", or for all, such as "add"."""
    return partial(_register, _RULES, names)


def complex_rule(*names: str) -> Callable[[R], R]:
    return partial(_register, _COMPLEX_RULES, names)


def find_rule(op: Any, *, is_complex: bool = False) -> Rule | None:
    name, table = str(op), _COMPLEX_RULES if is_complex else _RULES
    return table.get(name) or table.get(name.rpartition(".")[0])
