"""Arrays in a GPU's memory, and the stream that calls are queued on."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np

from logos import _core
from logos._arrays import Array, Slot, find_dlpack_code, read_dlpack_type, view_bytes, view_memory
from logos._core import Error

# As DLPack numbers them.
_CUDA, _DEFAULT_STREAM, _NO_STREAM = 2, 1, -1

_stream = ContextVar[int | None]("stream", default=None)


@contextmanager
def on_stream(stream: Any) -> Iterator[None]:
    """Queues the calls of GPU kernels within it on `stream`.

    That is a CUDA stream's handle as an integer, or a stream of PyTorch, CuPy or cuda-python.
    """
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int) or not 0 <= handle < 2**64:
        raise Error(f"error: expected a CUDA stream or its handle, but got {stream!r}")
    token = _stream.set(handle)
    try:
        yield
    finally:
        _stream.reset(token)


def find_stream() -> int:
    """That of `on_stream`, or else PyTorch's current one, or else the default."""
    handle, torch = _stream.get(), sys.modules.get("torch")
    if handle is None and torch and torch.cuda.is_initialized():
        handle = torch.cuda.current_stream(0).cuda_stream
    return handle or _DEFAULT_STREAM


class DeviceArray:
    """A dense array on a GPU, which a kernel has returned or keeps as state.

    `torch.from_dlpack` and the like take it without a copy. `np.asarray` and indexing copy all
    of it to the host, and an assignment to an index copies it there and back.
    """

    def __init__(
        self, device: _core.Accelerator, shape: tuple[int, ...], dtype: np.dtype[Any]
    ) -> None:
        self.shape, self.dtype = shape, dtype
        self.nbytes = math.prod(shape) * dtype.itemsize
        self._memory = _core.Allocation(device, self.nbytes)
        # The one that may still be using it.
        self._stream: int | None = None

    @classmethod
    def _zeros(cls, device: _core.Accelerator, shape: tuple[int, ...], dtype: Any) -> "DeviceArray":
        array = cls(device, shape, np.dtype(dtype))
        array._memory.clear(array.nbytes)
        return array

    @classmethod
    def _upload(cls, device: _core.Accelerator, source: Array) -> "DeviceArray":
        array = cls(device, source.shape, source.dtype)
        array._memory.upload(view_bytes(np.ascontiguousarray(source)))
        return array

    def _use_on(self, stream: int) -> None:
        if self._stream not in (None, stream):
            self._memory.device.catch_up(stream)
        self._stream = stream

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._memory.device.dlpack_device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: object = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a DeviceArray is shared only where it is; np.asarray copies it")
        if stream != _NO_STREAM:
            self._use_on(stream or _DEFAULT_STREAM)
        return self._memory.export(
            self.shape, find_dlpack_code(self.dtype), 8 * self.dtype.itemsize
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a DeviceArray cannot reach the host without a copy")
        array = np.empty(self.shape, self.dtype)
        self._memory.download(view_bytes(array))
        return np.asarray(array, dtype)

    def __getitem__(self, index: Any) -> Any:
        found = np.asarray(self)[index]
        # A write to the copy would be lost.
        if isinstance(found, np.ndarray):
            found.flags.writeable = False
        return found

    def __setitem__(self, index: Any, value: Any) -> None:
        array = np.asarray(self)
        array[index] = value
        self._memory.upload(view_bytes(array))

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype})"


@dataclass(frozen=True)
class DeviceView:
    """Dense memory of a GPU's, which is ready for the stream of a call."""

    address: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    owner: object

    def overlaps(self, other: "DeviceView") -> bool:
        ends = [
            each.address + math.prod(each.shape) * each.dtype.itemsize for each in (self, other)
        ]
        return max(self.address, other.address) < min(ends)


def _view_on_device(value: Any, name: str) -> DeviceView | None:
    if isinstance(value, DeviceView):
        return value
    if isinstance(value, DeviceArray):
        value._use_on(find_stream())
        return DeviceView(value._memory.address, value.shape, value.dtype, value)
    if not hasattr(value, "__dlpack_device__") or value.__dlpack_device__()[0] != _CUDA:
        return None
    if (number := value.__dlpack_device__()[1]) != 0:
        raise Error(f"error: {name} is on GPU {number}, and kernels run on the first")
    if hasattr(value, "is_neg") and value.is_neg():
        raise Error(f"error: {name} is negated lazily; call its resolve_neg")
    try:
        tensor = _core.ForeignTensor(value.__dlpack__(stream=find_stream()))
        dtype = read_dlpack_type(*tensor.element)
    except (BufferError, KeyError, TypeError) as error:
        raise Error(f"error: {name} needs a DLPack tensor of real numbers: {error}") from error
    if not tensor.is_row_major:
        raise Error(f"error: {name} is on the GPU, and so must be contiguous")
    return DeviceView(tensor.address, tuple(tensor.shape), dtype, tensor)


def view_anywhere(value: object, name: str) -> Array | DeviceView | None:
    """Like `view_memory`, for the memory of a GPU too."""
    return _view_on_device(value, name) or view_memory(value, name)


def view_for(
    slot: Slot, value: object, *, written: bool = False, shape: tuple[int, ...] | None = None
) -> Array | DeviceView:
    """Like `Slot.view`, for the memory of a GPU too."""
    if (view := _view_on_device(value, slot.name)) is None:
        return slot.view(value, written=written, shape=shape)
    slot.check(view.dtype, view.shape, shape)
    return view


def share_memory(first: Array | DeviceView, second: Array | DeviceView) -> bool:
    if isinstance(first, DeviceView) or isinstance(second, DeviceView):
        return (
            isinstance(first, DeviceView)
            and isinstance(second, DeviceView)
            and first.overlaps(second)
        )
    return bool(np.shares_memory(first, second))
