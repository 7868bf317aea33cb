"""Finds the line of the user's model that an op or an exception comes from."""

import inspect
import re
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from linecache import getline
from pathlib import Path
from typing import Any

import torch

from logos._core import Error
from logos._torch.writer import quote

_LIBRARIES = (f"{Path(torch.__file__).parent}/", f"{Path(__file__).parent}/", "<eval_with_key>")
_STANDARD = sysconfig.get_path("stdlib")


@dataclass(frozen=True)
class Place:
    file: str
    line: int


def complain(place: Place | None, complaint: str) -> Error:
    """An error in the form of MLIR's, which quotes the line."""
    if place is None:
        return Error(f"error: {complaint}")
    source = getline(place.file, place.line).strip()
    return Error(f"{place.file}:{place.line}: error: {complaint}" + (source and f"\n  {source}"))


def is_model(file: str) -> bool:
    is_standard = file.startswith(_STANDARD) and "-packages" not in file
    return not is_standard and not file.startswith(_LIBRARIES)


def _choose(frames: Iterable[Place]) -> Place | None:
    """The innermost that is not PyTorch's own, if there is one."""
    places = list(frames)
    places = [place for place in places if is_model(place.file)] or places
    return places[-1] if places else None


def _read_trace(text: str) -> list[Place]:
    return [Place(file, int(line)) for file, line in re.findall(r'File "(.*)", line (\d+)', text)]


def call_from(place: Place | None, function: Callable[..., Any], *arguments: Any) -> Any:
    """The ops that `function` traces come from `place`, for a model that is not a module's code.

    A trace records the frames that are named `forward`.
    """
    caller: Any = lambda: function(*arguments)  # noqa: E731
    if place:
        changes: dict[str, Any] = {"co_filename": place.file, "co_firstlineno": place.line}
        caller.__code__ = caller.__code__.replace(co_name="forward", **changes)
    return caller()


def find_node(node: Any) -> Place | None:
    return _choose(_read_trace(node.meta.get("stack_trace") or ""))


def find_exception(error: BaseException) -> Place | None:
    """An exception from a pass over a graph has the model's frames in its text."""
    if quoted := _read_trace(str(error).partition("Original traceback:")[2]):
        return _choose(quoted)
    frames = [Place(f.filename, f.lineno or 0) for f in traceback.extract_tb(error.__traceback__)]
    return _choose(place for place in frames if is_model(place.file))


def find_forward(module: Any) -> Place | None:
    return find_function(module.forward)


def find_function(function: Any) -> Place | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return Place(code.co_filename, code.co_firstlineno) if code else None


def spell(place: Place | None) -> str:
    """As the end of an op's line."""
    return f" loc({quote(place.file)}:{place.line}:1)" if place else " loc(unknown)"
