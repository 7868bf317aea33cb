"""Finds examples for a model's inputs, and traces it on them."""

from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any

import torch
from torch.export import Dim

from logos._budget import name_budget
from logos._core import Error
from logos._onnx.model import Port, Source, check_array, name_inputs
from logos._onnx.module import Mismatch, Runner
from logos._torch import Model
from logos._torch.program import Program
from logos._torch.translating import read_dimensions, resize

# The extents to try: for the first dimension of an input, and for any other. A trace takes two that
# are equal to be related only where the model relates them.
_GUESSES = ((3, 128), (2, 2), (1, 128), (128, 128), (3, 224), (1, 16000), (1, 1))

# For each input and each of its dimensions: a number, or a Dim.
_Extents = list[list[Any]]


def _read_examples(source: Source, examples: object) -> list[Any] | None:
    if examples is None:
        return None
    names = [port.name for port in source.inputs]
    if not isinstance(examples, Mapping):
        examples = dict(enumerate(examples if isinstance(examples, list | tuple) else [examples]))
    named = name_inputs(examples, names, "example_inputs")
    if missing := [name for name in names if name not in named]:
        raise Error(f"error: example_inputs lacks {', '.join(missing)}")
    return [check_array(port, named[port.name]) for port in source.inputs]


def choose_samples(source: Source, examples: object, options: Mapping[str, Any]) -> Any:
    """By position among the inputs that are not bound."""
    named = name_inputs(options.get("samples"), source.listed, "samples")
    samples = {i: named[port.name] for i, port in enumerate(source.inputs) if port.name in named}
    missing = [port.name for port in source.inputs if port.name not in named]
    if (budget := name_budget(options)) and examples is None and missing:
        raise Error(f"error: {budget} needs example_inputs, or samples of {', '.join(missing)}")
    return samples


def _list_declared(port: Port, example: Any) -> list[int | str | None]:
    if example is None and (port.shape is None or port.dtype is None):
        raise Error(f"error: the model gives no type for '{port.name}', so give example_inputs")
    return list(example.shape) if port.shape is None else port.shape


def _is_extent(value: object) -> bool:
    return isinstance(value, Integral | Dim | type(Dim.AUTO))


def _choose_extents(source: Source, examples: list[Any] | None, given: Any) -> _Extents:
    """Where `given` is silent about a symbolic extent, that may be anything."""
    names = [port.name for port in source.inputs]
    shapes = list(map(_list_declared, source.inputs, examples or [None] * len(names)))
    symbols = dict.fromkeys(each for shape in shapes for each in shape if isinstance(each, str))
    if isinstance(given, list | tuple) and len(given) == len(names):
        given = dict(zip(names, given, strict=True))
    if not isinstance(given := {} if given is None else given, Mapping):
        raise Error("error: dynamic_shapes takes a dict by name, or a tuple of one for each input")
    for key in given.keys() - {*names, *symbols}:
        raise Error(
            f"error: dynamic_shapes has {key!r}, but the inputs are {', '.join(names)}, "
            f"and the symbolic extents {', '.join(symbols) or 'none'}"
        )
    extents: _Extents = []
    for index, (name, shape) in enumerate(zip(names, shapes, strict=True)):
        # An input and a symbolic extent may have one name.
        entry = None if name in symbols and _is_extent(given.get(name)) else given.get(name)
        own = read_dimensions(entry, len(shape), f"'{name}'")
        extents.append(row := [])
        for dim, declared in enumerate(shape):
            chosen = own.get(dim, given.get(declared) if isinstance(declared, str) else None)
            if chosen is Dim.STATIC and examples:
                chosen = examples[index].shape[dim]
            chosen = int(chosen) if isinstance(chosen, Integral) else chosen
            if not (chosen is None or _is_extent(chosen)):
                raise Error(
                    f"error: dimension {dim} of '{name}' takes a number or a Dim, not {chosen!r}"
                )
            if isinstance(declared, int) and source.inputs[index].shape is not None:
                if isinstance(chosen, int | Dim) and chosen != declared:
                    raise Error(f"error: the model fixes dimension {dim} of '{name}' at {declared}")
                chosen = declared
            elif chosen is None:
                chosen = declared if isinstance(declared, int) else Dim.AUTO
            if isinstance(chosen, int) and chosen < 0:
                raise Error(f"error: dimension {dim} of '{name}' cannot have the extent {chosen}")
            row.append(chosen)
    return extents


def _fit(guess: int, extent: Any) -> int:
    if isinstance(extent, int):
        return extent
    least, most = (getattr(extent, side, None) for side in ("min", "max"))
    guess = max(guess, least) if isinstance(least, int) else guess
    return min(guess, most) if isinstance(most, int) else guess


def _propose_shapes(
    source: Source, examples: list[Any] | None, extents: _Extents
) -> Iterator[list[list[int]]]:
    if examples:
        # A trace would fix an extent of 1.
        for least in (2, 0):
            yield [
                [_fit(max(size, least), own) for size, own in zip(x.shape, row, strict=True)]
                for x, row in zip(examples, extents, strict=True)
            ]
        return
    batches = {port.shape[0] for port in source.inputs if port.shape} - {None}
    for batch, other in _GUESSES:
        yield [
            [
                _fit(batch if dim == 0 or declared in batches else other, own)
                for dim, (declared, own) in enumerate(zip(port.shape or [], row, strict=True))
            ]
            for port, row in zip(source.inputs, extents, strict=True)
        ]


def _make_example(port: Port, given: Any, shape: list[int]) -> Any:
    return torch.zeros(shape, dtype=port.dtype) if given is None else resize(given, shape)


def trace(
    source: Source, examples: object, dynamic_shapes: Any, *, is_whole: bool
) -> tuple[Model, Program]:
    given = _read_examples(source, examples)
    extents, runner = _choose_extents(source, given, dynamic_shapes), Runner(source)
    dynamic = [{dim: x for dim, x in enumerate(row) if not isinstance(x, int)} for row in extents]
    changes = {"names": [port.name for port in source.inputs], "place": runner.place}
    symbolic = {"inputs": tuple(dynamic)} if any(dynamic) else None
    takes_all = all(extent is Dim.AUTO for own in dynamic for extent in own.values())
    tried, first = [], None
    for shapes in _propose_shapes(source, given, extents):
        if shapes in tried:
            continue
        tried.append(shapes)
        arrays = tuple(map(_make_example, source.inputs, given or [None] * len(shapes), shapes))
        model = Model(runner, arrays, {}, symbolic, changes, takes_all)
        try:
            return model, model.export(is_whole=is_whole)
        except Mismatch as error:
            first = first or error
    advice = "" if given or len(tried) == 1 else "; give example_inputs that the model takes"
    raise Error(f"{first}\nnote: with inputs of the shapes {tried[0]}{advice}") from first
