"""Finds the line of the user's Python that a builder's op or error belongs to."""

import inspect
import linecache

from logos._core import Error, Place


def find_caller() -> Place:
    """The innermost line outside this package, at its first word."""
    frame = inspect.currentframe()
    assert frame is not None
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    file = frame.f_code.co_filename
    text = linecache.getline(file, frame.f_lineno)
    name = file.encode(errors="replace").decode()
    return Place(name, frame.f_lineno, len(text) - len(text.lstrip()) + 1)


def make_error(message: str) -> Error:
    """An error at that line, in the form of MLIR's."""
    return Error(f"{find_caller()}: error: {message}")
