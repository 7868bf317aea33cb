"""A kernel's bound arrays as they were given, kept out of memory so that it can be saved.

Packed weights are of use to one compilation alone, and quantised ones have lost bits.
"""

import math
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from logos import _core
from logos._archive import BLOCK, Bytes, Chunk, Held, borrow_together, read_together
from logos._arrays import Array, get_dtype, name_element, view_bytes
from logos._core import Error


def _require_dtype(element: str) -> np.dtype[Any]:
    if (dtype := get_dtype(element)) is None:
        raise Error(f"error: there is no element type '{element}'")
    return dtype


@dataclass(frozen=True)
class Original:
    # MLIR's name for the array's dtype.
    element: str
    shape: tuple[int, ...]
    # The narrower float in which the chunk holds its f32 exactly, or "".
    narrow: str
    chunk: Chunk

    @property
    def size(self) -> int:
        """The bytes of the array."""
        return math.prod(self.shape) * _require_dtype(self.element).itemsize

    def view(self, data: Bytes) -> Array:
        """The array, from the bytes of its chunk."""
        stored = data.view(_require_dtype(self.narrow or self.element)).reshape(self.shape)
        return stored.astype(_require_dtype(self.element), copy=False)


def _view_all(originals: Mapping[int, Original], parts: list[Bytes]) -> dict[int, Array]:
    return {
        index: each.view(part) for (index, each), part in zip(originals.items(), parts, strict=True)
    }


def read_originals(originals: Mapping[int, Original]) -> dict[int, Array]:
    return _view_all(originals, read_together([each.chunk for each in originals.values()]))


@contextmanager
def borrow_originals(originals: Mapping[int, Original]) -> Iterator[dict[int, Array]]:
    """The arrays must not be used afterwards."""
    with borrow_together([each.chunk for each in originals.values()]) as parts:
        yield _view_all(originals, parts)


@dataclass(frozen=True)
class _Lost:
    reason: str

    def read(self) -> Bytes:
        raise Error(f"error: the kernel cannot be saved: {self.reason}")


def _flatten(array: Array, narrow: str) -> Bytes:
    dtype = _require_dtype(narrow or _name(array))
    return view_bytes(np.ascontiguousarray(array, dtype))


def _spool(parts: Iterable[Bytes]) -> list[Bytes]:
    """Copies them to a file that has no name, and maps that. Each starts on a cache line."""
    with tempfile.TemporaryFile(prefix="logos") as file:
        places = []
        for part in parts:
            places.append(slice(file.tell(), file.tell() + len(part)))
            file.write(part.data)
            file.write(bytes(-len(part) % 64))
        file.flush()
        whole = _core.map_file(file.fileno(), file.tell())
    return [whole[place] for place in places]


def hold(data: Bytes) -> Bytes:
    """The same bytes, which no one will change: out of memory, if they are many and that works."""
    try:
        return _spool([data])[0] if len(data) > 4 * BLOCK else data
    except (OSError, Error):
        return data


def _name(array: Array) -> str:
    element = name_element(array.dtype)
    assert element is not None
    return element


def view_original(array: Array) -> Original:
    """For an array that will not change while the result is used."""
    return Original(_name(array), array.shape, "", Held(_flatten(array, "")))


def keep_originals(arrays: Mapping[int, Array], *, savable: bool) -> dict[int, Original]:
    narrow = {
        index: _core.find_narrow_float(np.ascontiguousarray(array, np.float32))
        if _name(array) == "f32"
        else ""
        for index, array in arrays.items()
    }
    parts = map(_flatten, arrays.values(), narrow.values())
    chunks: list[Chunk]
    if not savable:
        chunks = [_Lost("it was compiled with savable=False")] * len(arrays)
    elif sum(array.nbytes for array in arrays.values()) < BLOCK:
        chunks = [Held(part.copy()) for part in parts]
    elif _core.rank() != 0:
        chunks = [_Lost("only rank 0 keeps a copy of its weights")] * len(arrays)
    else:
        try:
            chunks = [Held(part) for part in _spool(parts)]
        except (OSError, Error) as error:
            reason = f"no copy of its weights could be written under TMPDIR ({error})"
            chunks = [_Lost(reason)] * len(arrays)
    return {
        index: Original(_name(array), array.shape, narrow[index], chunk)
        for (index, array), chunk in zip(arrays.items(), chunks, strict=True)
    }


def mark_stationary(recipe: _core.Recipe, originals: Mapping[int, Original]) -> _core.Recipe:
    return recipe.with_stationary({index: each.narrow for index, each in originals.items()})
