"""Has JAX trace a function, and makes a model of the jaxpr."""

import inspect
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import torch
from torch.export import Dim

from logos import _nesting
from logos._core import Error
from logos._jax.module import Runner, get_dtype
from logos._torch import Model, places
from logos._torch.translating import read_dimensions, resize, to_tensor
from logos._torch.writer import Refusal


def _name_arguments(function: Callable[..., Any], count: int) -> list[str]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        parameters = []
    names = [each.name for each in parameters if each.kind < each.VAR_POSITIONAL][:count]
    return names + [f"input{index}" for index in range(len(names), count)]


def _list_extents(examples: tuple[object, ...], given: Any) -> list[dict[int, Any]]:
    """The Dims of each leaf, by dimension."""
    given = [None] * len(examples) if given is None else given
    if not isinstance(given, list | tuple) or len(given) != len(examples):
        raise Error("error: dynamic_shapes takes a tuple, with an entry for each example")
    extents: list[dict[int, Any]] = []
    for example, entry in zip(examples, given, strict=True):
        shape = jax.tree.structure(example)
        entries = [None] * shape.num_leaves if entry is None else shape.flatten_up_to(entry)
        for leaf, given_dims in zip(jax.tree.leaves(example), entries, strict=True):
            own = read_dimensions(given_dims, np.ndim(leaf), f"example {len(extents)}")
            extents.append({d: x for d, x in own.items() if x is not None and x is not Dim.STATIC})
    return extents


def _make_symbols(extents: list[dict[int, Any]]) -> tuple[list[dict[int, str]], Any]:
    """JAX's name for each Dim, and the scope that has their bounds."""
    known: dict[object, str] = {}
    symbols: list[dict[int, str]] = []
    constraints = set()
    for index, own in enumerate(extents):
        symbols.append(names := {})
        for dim, extent in own.items():
            if hasattr(extent, "root") or not hasattr(extent, "max"):
                raise Error(f"error: dynamic_shapes takes plain Dims, but got {extent!r}")
            key = getattr(extent, "__name__", (index, dim))
            names[dim] = name = known.setdefault(key, f"n{len(known)}")
            for bound, test in ((extent.min, ">="), (extent.max, "<=")):
                if isinstance(bound, int) and bound > 0:
                    constraints.add(f"{name} {test} {bound}")
    return symbols, jax.export.SymbolicScope(sorted(constraints))


def _read_example(leaf: Any, index: int) -> Any:
    if isinstance(leaf, jax.ShapeDtypeStruct):
        return torch.zeros(leaf.shape, dtype=get_dtype(leaf.dtype))
    leaf = np.asarray(leaf) if isinstance(leaf, jax.Array) else leaf
    is_number = isinstance(leaf, int | float)
    return to_tensor(
        leaf, f"example {index}", get_dtype(jax.typeof(leaf).dtype) if is_number else None
    )


def make_model(function: Callable[..., Any], examples: tuple[object, ...], given: Any) -> Model:
    if not callable(function):
        raise Error(f"error: expected a function, but got {type(function).__name__}")
    try:
        leaves, structure = jax.tree.flatten(examples)
        tensors = list(map(_read_example, leaves, range(len(leaves))))
        extents = _list_extents(examples, given)
        symbols, scope = _make_symbols(extents)
        for index, names in enumerate(symbols):
            if names:
                sizes = [names.get(dim, str(size)) for dim, size in enumerate(leaves[index].shape)]
                shape = jax.export.symbolic_shape(", ".join(sizes), scope=scope)
                leaves[index] = jax.ShapeDtypeStruct(shape, leaves[index].dtype)
                # A trace would fix an extent of 1.
                own = [max(n, 2) if d in names else n for d, n in enumerate(tensors[index].shape)]
                tensors[index] = resize(tensors[index], own)
        jaxpr = jax.make_jaxpr(function)(*jax.tree.unflatten(structure, leaves))
        runner = Runner(jaxpr, symbols)
    except Error:
        raise
    except Exception as error:
        place = None if isinstance(error, Refusal) else places.find_exception(error)
        name = getattr(function, "__name__", type(function).__name__)
        raise places.complain(place, f"cannot trace {name}: {error}") from error
    changes = {
        "names": _name_arguments(function, len(examples)),
        "parts": [_nesting.describe(each, "jax") for each in examples],
        "place": places.find_function(function),
    }
    dynamic_shapes = {"inputs": tuple(extents)} if any(extents) else None
    return Model(runner, tuple(tensors), {}, dynamic_shapes, changes)
