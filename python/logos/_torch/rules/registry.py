"""The table of rules.

A rule takes the type of its op's result, or a list of them, and then the op's arguments in the
order of its schema, less those that only say how to store the result. It may return any dtype, and
any shape with the right elements in order: the caller converts and reshapes. None stands for
a result that it does not compute.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Rule = Callable[..., Any]
R = TypeVar("R", bound=Rule)

_RULES: dict[str, Rule] = {}


def rule(*names: str) -> Callable[[R], R]:
    """Registers a rule for an overload of ATen, such as "max.dim", or for all, such as "add"."""

    def register(function: R) -> R:
        for name in names:
            _RULES[name if name.startswith(("prims.", "logos.")) else f"aten.{name}"] = function
        return function

    return register


def find_rule(op: Any) -> Rule | None:
    name = str(op)
    return _RULES.get(name) or _RULES.get(name.rpartition(".")[0])
