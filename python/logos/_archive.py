"""The container of a saved file: chunks of bytes, and a manifest in JSON that refers to them.

docs/saving.md has the layout. Every byte is covered by a digest, which is checked before use.
"""

import fcntl
import itertools
import json
import mmap
import os
import secrets
import shutil
import signal
import stat
import struct
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from logos import _core
from logos._core import Error

Bytes = NDArray[np.uint8]

VERSION = 1
_MAGIC = b"\x89LOGOS\r\n"
_HEAD = struct.Struct("<8sQ")
# The size and the digest of the manifest.
_TAIL = struct.Struct("<QQ")
# A block is hashed while it is still in the cache.
BLOCK = 1 << 20


def as_bytes(data: bytes) -> Bytes:
    return np.frombuffer(data, np.uint8)


def _split(data: Bytes) -> Iterator[Bytes]:
    return (data[start : start + BLOCK] for start in range(0, len(data), BLOCK))


def _digest(blocks: Iterable[Bytes]) -> int:
    hashes = np.fromiter(map(_core.hash_bytes, blocks), "<u8")
    return _core.hash_bytes(hashes.view(np.uint8))


class Chunk(Protocol):
    """Bytes that may be out of memory."""

    def read(self) -> Bytes: ...


@dataclass(frozen=True)
class Held:
    """A chunk in memory, or in a mapping of a file that no one else can reach."""

    data: Bytes

    def read(self) -> Bytes:
        return self.data


class Writer:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._numbers: dict[tuple[int, int], int] = {}
        file.write(_HEAD.pack(_MAGIC, VERSION))

    def add(self, data: Bytes) -> int:
        """Returns the chunk's number. Equal chunks are written once."""
        key = len(data), _digest(_split(data))
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
            self._file.write(data.data)
        return self._numbers[key]

    def finish(self, root: dict[str, Any]) -> None:
        chunks = [[size, f"{digest:016x}"] for size, digest in self._numbers]
        manifest = json.dumps({"written_by": _core.version, "chunks": chunks, "root": root})
        data = manifest.encode()
        self._file.write(data + _TAIL.pack(len(data), _digest(_split(as_bytes(data)))))


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole and on the disk."""
    if not isinstance(path, str | os.PathLike):
        raise Error(f"error: expected a path, but got {type(path).__name__}")
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device cannot be replaced.
            with Path(path).open("wb") as file:
                yield file
            return
        destination = Path(os.path.realpath(path))
        draft = destination.with_name(f".logos-{secrets.token_hex(6)}")
        try:
            with draft.open("xb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(destination, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise Error(f"error: cannot write {path}: {getattr(error, 'strerror', error)}") from error


def _end_lease(descriptor: int) -> None:
    # Linux ends it by itself if a writer has waited for long.
    with suppress(OSError):
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)


class Source:
    """What was saved. A large file stays open, and not mapped, since others may change it."""

    def __init__(self, saved: str | bytes | os.PathLike[str], hold: Callable[[Bytes], Bytes]):
        """`hold` is given all the bytes of any other, and returns them as they are to be kept."""
        self._data: Bytes | None = None
        if isinstance(saved, bytes):
            self.name, self.size, self._data = "<bytes>", len(saved), hold(as_bytes(saved))
            return
        if not isinstance(saved, str | os.PathLike):
            raise Error(f"error: expected a path or bytes, but got {type(saved).__name__}")
        self.name = os.fspath(saved)
        try:
            with Path(saved).open("rb") as file:
                status = os.fstat(file.fileno())
                if stat.S_ISREG(status.st_mode) and status.st_size > 4 * BLOCK:
                    self.size, self._descriptor = status.st_size, os.dup(file.fileno())
                    weakref.finalize(self, os.close, self._descriptor)
                else:
                    self._data = hold(as_bytes(file.read()))
                    self.size = len(self._data)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise Error(f"error: cannot read {self.name}: {reason}") from error

    def fill(self, block: Bytes, offset: int) -> Bytes:
        if self._data is not None:
            block[:] = self._data[offset : offset + len(block)]
            return block
        try:
            count = os.preadv(self._descriptor, [block.data], offset)
        except OSError as error:
            raise Error(f"error: cannot read {self.name}: {error.strerror}") from error
        if count != len(block):
            raise self.complain("it has been cut short since it was opened")
        return block

    @contextmanager
    def lend(self) -> Iterator[Bytes | None]:
        """A large file where it lies in the page cache, if Linux grants a lease on it.

        Whoever would write to it then waits. Otherwise a file that shrinks would be a SIGBUS.
        """
        with ExitStack() as stack:
            mapping = None
            with suppress(OSError, ValueError):
                if self._data is None:
                    # A lease belongs to an open file, and another thread may want one too.
                    own = os.open(f"/proc/self/fd/{self._descriptor}", os.O_RDONLY)
                    stack.callback(os.close, own)
                    # It tells of a writer by a signal. This one is ignored.
                    fcntl.fcntl(own, fcntl.F_SETSIG, signal.SIGURG)
                    fcntl.fcntl(own, fcntl.F_SETLEASE, fcntl.F_RDLCK)
                    stack.callback(_end_lease, own)
                    mapping = mmap.mmap(own, self.size, access=mmap.ACCESS_READ)
            yield None if mapping is None else np.frombuffer(mapping, np.uint8)

    def read(self, offset: int, size: int) -> bytes:
        return self.fill(np.empty(size, np.uint8), offset).tobytes()

    def complain(self, reason: str) -> Error:
        return Error(f"error: {self.name} is damaged: {reason}")


@dataclass
class Stored:
    """A chunk of a saved file."""

    source: Source
    offset: int
    size: int
    digest: int
    is_checked: bool = False

    def read(self) -> Bytes:
        return read_together([self])[0]

    def read_into(self, data: Bytes) -> Bytes:
        self._fill(_split(data))
        return data

    def view(self, whole: Bytes) -> Bytes:
        """Its part of the source's bytes."""
        data = whole[self.offset :][: self.size]
        self._verify(_split(data))
        return data

    def check(self) -> None:
        if not self.is_checked:
            room = np.empty(min(self.size, BLOCK), np.uint8)
            self._fill(room[: self.size - start] for start in range(0, self.size, BLOCK))

    def _fill(self, blocks: Iterable[Bytes]) -> None:
        offsets = range(self.offset, self.offset + self.size, BLOCK)
        self._verify(map(self.source.fill, blocks, offsets))

    def _verify(self, blocks: Iterable[Bytes]) -> None:
        if _digest(blocks) != self.digest:
            since = " since it was loaded" if self.is_checked else ""
            end = self.offset + self.size
            raise self.source.complain(f"bytes between {self.offset} and {end} have changed{since}")
        self.is_checked = True


def read_together(chunks: Sequence[Chunk]) -> list[Bytes]:
    """Those of a file go into one allocation, which gets huge pages. Each is on a cache line."""
    sizes = [each.size + -each.size % 64 if isinstance(each, Stored) else 0 for each in chunks]
    room = np.empty(sum(sizes) + 64, np.uint8)
    starts = itertools.accumulate(sizes, initial=-room.ctypes.data % 64)
    return [
        each.read_into(room[start:][: each.size]) if isinstance(each, Stored) else each.read()
        for each, start in zip(chunks, starts, strict=False)
    ]


@contextmanager
def borrow_together(chunks: Sequence[Chunk]) -> Iterator[list[Bytes]]:
    """For bytes that are read once and dropped. New memory for them costs more than packing."""
    stored = [each for each in chunks if isinstance(each, Stored)]
    with ExitStack() as stack:
        is_one_file = len(stored) == len(chunks) and len({each.source for each in stored}) == 1
        whole = stack.enter_context(stored[0].source.lend()) if is_one_file else None
        yield read_together(chunks) if whole is None else [each.view(whole) for each in stored]


def open_archive(source: Source) -> tuple[Any, list[Stored]]:
    """Returns the root of the manifest, and the chunks."""
    head = source.read(0, min(source.size, _HEAD.size))
    if not head or not _MAGIC.startswith(head[: len(_MAGIC)]):
        raise Error(f"error: {source.name} is not a saved kernel or decoder of Logos")
    room = source.size - _HEAD.size - _TAIL.size
    if len(head) == _HEAD.size and (version := _HEAD.unpack(head)[1]) != VERSION:
        if version < VERSION:
            raise source.complain(f"no format has version {version}")
        raise Error(
            f"error: {source.name} has version {version} of the format, and Logos "
            f"{_core.version} reads up to version {VERSION}; upgrade Logos"
        )
    if room < 0:
        raise source.complain("it is cut short")
    size, digest = _TAIL.unpack(source.read(source.size - _TAIL.size, _TAIL.size))
    if size > room:
        raise source.complain("it is cut short, or its end has changed")
    manifest = json.loads(Stored(source, _HEAD.size + room - size, size, digest).read().tobytes())
    chunks, offset = [], _HEAD.size
    for length, spelled in manifest["chunks"]:
        if not isinstance(length, int) or length < 0:
            raise source.complain(f"a chunk has {length!r} bytes")
        chunks.append(Stored(source, offset, length, int(spelled, 16)))
        offset += length
    if offset != _HEAD.size + room - size:
        raise source.complain("its chunks do not fill it")
    return manifest["root"], chunks
