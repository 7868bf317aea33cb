"""The table of primitives.

A primitive's function takes its operands by position and its parameters by name. A parameter that
it lacks is refused, unless it takes `**unused`. If it has the keyword `out`, that gets the type of
the result, or a list of them. It may return any dtype, and any shape with the right elements in
order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

Tensor = Any
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Result:
    shape: list[Any]
    dtype: Any


_PRIMITIVES: dict[str, Callable[..., Any]] = {}


def primitive(*names: str) -> Callable[[F], F]:
    def register(function: F) -> F:
        _PRIMITIVES.update(dict.fromkeys(names, function))
        return function

    return register


def find_primitive(name: str) -> Callable[..., Any] | None:
    return _PRIMITIVES.get(name)
