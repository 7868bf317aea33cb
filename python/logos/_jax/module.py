"""Runs a jaxpr in PyTorch."""

import ast
import inspect
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jax
import numpy as np
import torch
from jax.extend import core

from logos._core import Error
from logos._jax import primitives
from logos._torch import places
from logos._torch.translating import to_weight
from logos._torch.writer import Refusal, get_stored

# Parameters that change no value, or that the type of the result already says.
_IGNORED = frozenset(
    {"accuracy", "precision", "preferred_element_type", "out_dtype", "weak_type", "unroll"}
    | {"sharding", "out_sharding", "indices_are_sorted", "unique_indices", "linear"}
)
# What JAX writes in a symbolic extent.
_OPERATORS: dict[Any, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    "mod": operator.mod,
    "floordiv": operator.floordiv,
    "max": torch.sym_max,
    "min": torch.sym_min,
}


def get_dtype(dtype: Any) -> Any:
    if not isinstance(found := getattr(torch, str(dtype), None), torch.dtype):
        is_key = jax.dtypes.issubdtype(dtype, jax.dtypes.prng_key)
        raise Refusal("it draws random numbers" if is_key else f"Logos has no {dtype}")
    get_stored(found.to_real())
    return found


def _open(jaxpr: Any) -> tuple[Any, list[Any]]:
    return (jaxpr.jaxpr, jaxpr.consts) if isinstance(jaxpr, core.ClosedJaxpr) else (jaxpr, [])


def _is_jaxpr(value: object) -> bool:
    return isinstance(value, core.Jaxpr | core.ClosedJaxpr)


def _list_arrays(closed: Any) -> Iterator[Any]:
    """All that it closes over, at any depth."""
    jaxpr, constants = _open(closed)
    yield from constants
    for atom in (*jaxpr.outvars, *(atom for each in jaxpr.eqns for atom in each.invars)):
        if isinstance(atom, core.Literal) and atom.aval.shape:
            yield atom.val
    for equation in jaxpr.eqns:
        for value in equation.params.values():
            for each in filter(_is_jaxpr, value if isinstance(value, tuple) else [value]):
                yield from _list_arrays(each)


def _locate(equation: Any) -> places.Place | None:
    """The innermost line of the user's. One inside a function of JAX's own may have none."""
    trace, own = equation.source_info.traceback, (*jax.__path__, str(Path(__file__).parent))
    for frame in trace.frames if trace else ():
        if frame.file_name.startswith(own[-1]):
            break
        if places.is_model(frame.file_name) and not frame.file_name.startswith(own):
            return places.Place(frame.file_name, frame.line_num)
    return None


@dataclass(frozen=True)
class Function:
    """A jaxpr, with the tensors that stand for what it closes over."""

    closed: Any
    # By the identity of JAX's array.
    arrays: dict[int, Any]
    # The value of each symbolic extent.
    extents: dict[str, Any]
    # Where it is called.
    place: places.Place | None = None

    def list_captured(self) -> dict[int, Any]:
        return {id(each): self.arrays[id(each)] for each in _list_arrays(self.closed)}

    def capture(self, arrays: dict[int, Any]) -> "Function":
        """The body of a loop or a branch is traced apart, and is passed tensors of its own."""
        return replace(self, arrays=arrays)

    def __call__(self, *inputs: Any) -> list[Any]:
        jaxpr, constants = _open(self.closed)
        values = dict(zip(jaxpr.constvars, [self.arrays[id(x)] for x in constants], strict=True))
        values |= zip(jaxpr.invars, inputs, strict=True)

        def read(atom: Any) -> Any:
            if not isinstance(atom, core.Literal):
                return values[atom].to(get_dtype(atom.aval.dtype))
            dtype = get_dtype(atom.aval.dtype)
            if atom.aval.shape:
                return self.arrays[id(atom.val)].to(dtype)
            return torch.full([], np.asarray(atom.val).astype(atom.aval.dtype).item(), dtype=dtype)

        for equation in jaxpr.eqns:
            place = _locate(equation) or self.place
            try:
                run, operands = replace(self, place=place)._run, list(map(read, equation.invars))
                results = places.call_from(place, run, equation, operands)
            except Error:
                raise
            except Exception as error:
                complaint = f"cannot compile {equation.primitive.name}: {error}"
                raise places.complain(place, complaint) from error
            values |= zip(equation.outvars, results, strict=True)
        return list(map(read, jaxpr.outvars))

    def _run(self, equation: Any, inputs: list[Any]) -> list[Any]:
        types = [
            primitives.Result(self._convert(each.aval.shape), get_dtype(each.aval.dtype))
            for each in equation.outvars
        ]
        if not (rule := primitives.find_primitive(equation.primitive.name)):
            raise Refusal("Logos has no checked lowering for it")
        parameters, keywords = inspect.signature(rule).parameters, {}
        for name, value in equation.params.items():
            if name in parameters:
                keywords[name] = self._convert(value)
            elif not (value is None or name in _IGNORED or "unused" in parameters):
                raise Refusal(f"Logos does not know its parameter '{name}'")
        if "out" in parameters:
            keywords["out"] = types if equation.primitive.multiple_results else types[0]
        made = rule(*inputs, **keywords)
        results = made if equation.primitive.multiple_results else [made]
        return [x.to(out.dtype).reshape(out.shape) for x, out in zip(results, types, strict=True)]

    def _convert(self, value: Any) -> Any:
        if _is_jaxpr(value):
            return replace(self, closed=value)
        if type(value) in (tuple, list):
            return list(map(self._convert, value))
        if jax.export.is_symbolic_dim(value):
            return self._evaluate(ast.parse(str(value).replace("^", "**"), mode="eval").body)
        return value.item() if isinstance(value, np.integer) else value

    def _evaluate(self, node: Any) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return self.extents[node.id]
        operands: Sequence[Any]
        if isinstance(node, ast.Call):
            key, operands = getattr(node.func, "id", None), node.args
        else:
            key = type(node.op)
            operands = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
        return _OPERATORS[key](*map(self._evaluate, operands))


class Runner(torch.nn.Module):  # type: ignore[misc]
    """Takes the leaves of the function's arguments, and returns those of its result."""

    def __init__(self, closed: Any, symbols: list[dict[int, str]]) -> None:
        """`symbols` names the dynamic dimensions of each input."""
        super().__init__()
        self.closed, self.symbols = closed, symbols
        self.names: dict[int, str] = {}
        for array in _list_arrays(closed):
            if id(array) not in self.names:
                get_dtype(getattr(array, "dtype", "float32"))
                self.names[id(array)] = name = f"w{len(self.names)}"
                tensor = to_weight(np.asarray(array), "an array that the function closes over")
                self.register_parameter(name, torch.nn.Parameter(tensor, False))

    def forward(self, *inputs: Any) -> tuple[Any, ...]:
        extents: dict[str, Any] = {}
        for tensor, names in zip(inputs, self.symbols, strict=True):
            for dim, name in names.items():
                torch._check(extents.setdefault(name, tensor.shape[dim]) == tensor.shape[dim])
        arrays = {key: getattr(self, name) for key, name in self.names.items()}
        return tuple(Function(self.closed, arrays, extents)(*inputs))
