"""Tells whether a tensor has changed, mostly without reading it.

A tensor's version misses a write through `.data`. So its storage is marked as copy-on-write, though
nothing shares it: PyTorch then clears the mark, and copies nothing, before it lets anyone write.
Weights that are mapped from a file, as transformers loads them, cannot be marked. But there Linux
itself copies a page on the first write, and says which pages are still the file's.
"""

import mmap
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch

from logos import _core
from logos._arrays import Array, view_memory

# The top three bits of an entry of /proc/self/pagemap: present, swapped, and of a file.
_ABSENT, _OF_FILE = 0b000, 0b101


@dataclass
class _Note:
    """What is known of a storage."""

    # Its address, if it is in a private mapping of a file and no page had been written.
    address: int | None = None
    # Those of its views, since it was last seen to be unchanged.
    hashes: dict[object, int] = field(default_factory=dict)


_NOTES: WeakKeyDictionary[Any, _Note] = WeakKeyDictionary()


def _read_pages(storage: Any) -> Array:
    start = storage.data_ptr()
    first, end = start // mmap.PAGESIZE, -(-(start + storage.nbytes()) // mmap.PAGESIZE)
    with Path("/proc/self/pagemap").open("rb", buffering=0) as file:
        file.seek(8 * first)
        return np.frombuffer(file.read(8 * (end - first)), np.uint64, end - first) >> 61


def _is_as_in_file(storage: Any) -> bool:
    """For one that has just been read, so that a system which reports no page at all fails."""
    with suppress(OSError, ValueError):
        if (_read_pages(storage) == _OF_FILE).all():
            for line in Path("/proc/self/maps").read_bytes().splitlines():
                span, access, *_ = line.split()
                start, end = (int(each, 16) for each in span.split(b"-"))
                if start <= storage.data_ptr() <= end - storage.nbytes():
                    return access.endswith(b"p")
    return False


def _is_unchanged(tensor: Any, storage: Any, note: _Note) -> bool:
    if note.address is None:
        return bool(torch._C._is_cow_tensor(tensor))
    with suppress(OSError, ValueError):
        pages = _read_pages(storage)
        is_clean = ((pages == _OF_FILE) | (pages == _ABSENT)).all()
        return bool(is_clean and note.address == storage.data_ptr())
    return False


def find_stamp(tensor: Any) -> object:
    """It is equal for tensors of one shape and dtype only if their elements are."""
    storage, strides = tensor.untyped_storage(), tensor.stride()
    if (note := _NOTES.get(storage)) is None or not _is_unchanged(tensor, storage, note):
        note = _NOTES[storage] = _Note()
    version = None if tensor.is_inference() else tensor._version
    view = tensor.storage_offset(), tensor.shape, strides, tensor.dtype, version
    if view not in note.hashes:
        array = view_memory(tensor.detach(), "a weight")
        assert array is not None
        # In the order of its memory, so that one which is dense is not copied.
        note.hashes[view] = _core.hash_bytes(np.ravel(array, "K").view(np.uint8))
        # Memory that PyTorch does not own, or that NumPy has seen, may be written behind its back.
        if storage.resizable():
            with suppress(RuntimeError):
                torch._lazy_clone(tensor.detach())
        elif _is_as_in_file(storage):
            note.address = storage.data_ptr()
    return note.hashes[view], strides
