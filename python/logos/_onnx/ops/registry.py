"""The table of ops.

An op's function takes the node's inputs by position, and its attributes by name, so what was an
attribute in one opset and an input in the next needs one parameter. An attribute that the function
lacks is refused. If it has the keywords `version` or `outputs`, they get the opset in which the op
last changed, and the number of outputs. It returns a value, or a tuple of them.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import torch

from logos._onnx import known
from logos._onnx.known import Known
from logos._torch.writer import Refusal

# How a parameter takes its input, by its annotation.
Tensor = Any
# As a number or a list. It must not depend on the data.
Static = Annotated[Any, "static"]
# As a number if it is a constant scalar, and otherwise as a tensor.
Scalar = Annotated[Any, "scalar"]
# As it is, which may be a `Known`.
Raw = Annotated[Any, "raw"]

F = TypeVar("F", bound=Callable[..., Any])


def as_tensor(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(as_tensor, value))
    return value.to_tensor() if isinstance(value, Known) else value


def as_static(value: Any, name: str) -> Any:
    if not isinstance(value, Known | None):
        raise Refusal(
            f"its '{name}' depends on the values of the inputs; bind the input that it comes "
            "from, or fix the extents with dynamic_shapes"
        )
    return None if value is None else value.elements.tolist()


def as_number(value: Any) -> Any:
    """Models give a scalar as a list of one too."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def require_fixed(size: Any, what: str) -> int:
    if not isinstance(size, int):
        raise Refusal(f"{what} must be a fixed number, so give it one in dynamic_shapes")
    return size


def _convert(value: Any, parameter: inspect.Parameter) -> Any:
    if parameter.annotation == Static:
        return as_static(value, parameter.name)
    is_scalar = isinstance(value, Known) and not value.elements.ndim and not value.is_symbolic
    if parameter.annotation == Scalar and is_scalar:
        return value.elements.item()
    return value if parameter.annotation == Raw else as_tensor(value)


@dataclass(frozen=True)
class Op:
    function: Callable[..., Any]
    # Whether it only rearranges its first input, or else all of them if it takes any number.
    moves: bool
    # What it makes of Python's integers, if it is elementwise and models apply it to extents.
    on_sizes: Callable[..., Any] | None

    def apply(
        self, inputs: list[Any], attributes: dict[str, Any], version: int, outputs: int
    ) -> list[Any]:
        """What is small, and depends only on constants and extents, is computed at once."""
        parameters = inspect.signature(self.function).parameters
        # One that passes its keywords on leaves this to the function that gets them.
        if not any(each.kind == each.VAR_KEYWORD for each in parameters.values()):
            for name in attributes.keys() - parameters.keys():
                raise Refusal(f"Logos does not know its attribute '{name}'")
        extra = {"version": version, "outputs": outputs}
        keywords = attributes | {name: extra[name] for name in extra.keys() & parameters.keys()}
        taken = [each for each in parameters.values() if each.kind < each.KEYWORD_ONLY]
        is_variadic = bool(taken) and taken[-1].kind == taken[-1].VAR_POSITIONAL
        taken += taken[-1:] * (len(inputs) - len(taken)) * is_variadic
        if len(inputs) > len(taken):
            raise Refusal(f"it has {len(inputs)} inputs, of which Logos knows {len(taken)}")

        def call(values: list[Any]) -> list[Any]:
            results = self.function(*map(_convert, values, taken), **keywords)
            return list(results) if isinstance(results, tuple) else [results]

        given = [each for each in inputs if each is not None]
        is_raw = any(each.annotation == Raw for each in parameters.values())
        if is_raw or not all(isinstance(each, Known) for each in given):
            return call(inputs)
        if not any(each.is_symbolic for each in given):
            return _fold(call, inputs) or call(inputs)
        if self.on_sizes and not attributes.get("fmod"):
            return [known.map_elements(self.on_sizes, given)]
        count = len(inputs) if is_variadic else 1
        data, rest = inputs[:count], inputs[count:]
        if self.moves and not any(each and each.is_symbolic for each in rest):
            return known.move_elements(lambda moved: call(moved + rest), data)
        return call(inputs)


def _fold(call: Callable[[list[Any]], list[Any]], inputs: list[Any]) -> list[Known] | None:
    with known.untraced():
        try:
            results = call(inputs)
        except NotImplementedError:
            # PyTorch computes little with its wider unsigned types, but it traces them.
            return None
        if all(torch.is_tensor(x) and x.numel() <= known.MOST_ELEMENTS for x in results):
            return list(map(Known.of_tensor, results))
    return None


_OPS: dict[str, Op] = {}


def op(
    *names: str, moves: bool = False, on_sizes: Callable[..., Any] | None = None
) -> Callable[[F], F]:
    def register(function: F) -> F:
        _OPS.update(dict.fromkeys(names, Op(function, moves, on_sizes)))
        return function

    return register


def find_op(name: str) -> Op | None:
    return _OPS.get(name)
