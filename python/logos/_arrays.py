"""Matches the caller's arrays to a kernel's signature."""

from collections.abc import Callable, Mapping
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from logos import _core
from logos._core import Error

Array = NDArray[Any]

# Each element type's own dtype, then any others that hold the same bits.
_DTYPES: dict[str, tuple[Any, ...]] = {
    "f64": ("f8",),
    "f32": ("f4",),
    "f16": ("f2",),
    "bf16": (ml_dtypes.bfloat16,),
    "f8E4M3FN": (ml_dtypes.float8_e4m3fn,),
    "f8E5M2": (ml_dtypes.float8_e5m2,),
    "index": ("i8",),
    **{f"{sign}i1": ("?",) for sign in ("", "s", "u")},
    **{f"{sign}i4": ("u1", "i1") for sign in ("", "s", "u")},
    **{f"i{8 * size}": (f"i{size}", f"u{size}") for size in (1, 2, 4, 8)},
    **{f"si{8 * size}": (f"i{size}",) for size in (1, 2, 4, 8)},
    **{f"ui{8 * size}": (f"u{size}",) for size in (1, 2, 4, 8)},
}
_NAMES = {
    np.dtype(dtypes[0]): name
    for name, dtypes in _DTYPES.items()
    if name not in ("index", "i4", "ui4", "ui1") and not name.startswith("si")
}
# The least and the greatest value of the types that take half a byte.
_NIBBLES = {"i4": (-8, 7), "si4": (-8, 7), "ui4": (0, 15)}

# By DLPack's type code: NumPy's letter for a family, or the one type.
_DLPACK_FAMILIES = {0: "i", 1: "u", 2: "f", 6: "b"}
_DLPACK_TYPES = {4: ml_dtypes.bfloat16, 10: ml_dtypes.float8_e4m3fn, 12: ml_dtypes.float8_e5m2}


def get_dtype(name: str) -> np.dtype[Any] | None:
    """The dtype of an element type that MLIR calls `name`."""
    return np.dtype(_DTYPES[name][0]) if name in _DTYPES else None


def name_element(dtype: Any) -> str | None:
    """MLIR's name for a dtype, which may be given by that name: "i8" is a byte, unlike NumPy's."""
    if isinstance(dtype, str) and dtype in _DTYPES:
        return dtype
    try:
        return _NAMES.get(np.dtype(dtype).newbyteorder("="))
    except (TypeError, ValueError):
        return None


def read_dlpack_type(code: int, size: int) -> np.dtype[Any]:
    """Raises KeyError or TypeError for one that Logos does not take."""
    return np.dtype(_DLPACK_TYPES.get(code) or f"{_DLPACK_FAMILIES[code]}{size}")


def find_dlpack_code(dtype: np.dtype[Any]) -> int:
    special = {np.dtype(each): code for code, each in _DLPACK_TYPES.items()}
    return special.get(dtype) or {kind: code for code, kind in _DLPACK_FAMILIES.items()}[dtype.kind]


def view_memory(value: Any, name: str) -> Array | None:
    """Views what offers DLPack or the buffer protocol as a NumPy array, without a copy."""
    if isinstance(value, np.ndarray):
        return value
    if hasattr(value, "__dlpack__"):
        # DLPack drops the bit by which a PyTorch tensor is negated lazily.
        if hasattr(value, "is_neg") and value.is_neg():
            negated = view_memory(value.resolve_neg(), name)
            assert negated is not None
            # It is a copy, so a write to it would be lost.
            negated.flags.writeable = False
            return negated
        try:
            bits, code = _core.view_bits(value)
            return bits.view(read_dlpack_type(code, bits.itemsize))
        except (KeyError, TypeError) as error:
            raise Error(
                f"error: {name} needs a DLPack tensor of real numbers in the CPU's memory"
            ) from error
    try:
        return None if isinstance(value, np.generic) else np.asarray(memoryview(value))
    except (TypeError, ValueError):
        return None


def is_dense(array: Array) -> bool:
    """Whether a kernel can use the array's memory as it is."""
    flags = array.flags
    return flags.c_contiguous and flags.aligned and array.dtype.isnative


def view_bytes(array: Array) -> NDArray[np.uint8]:
    """Those of a dense array."""
    return array.reshape(-1).view(np.uint8)


def _fits(shape: tuple[int, ...], wanted: tuple[int, ...]) -> bool:
    return shape == wanted or (
        len(shape) == len(wanted)
        and all(own in (-1, extent) for own, extent in zip(wanted, shape, strict=True))
    )


class Slot:
    """One argument or result of a kernel. An extent of -1 stands for `?`."""

    def __init__(self, name: str, array_type: _core.ArrayType) -> None:
        self.name = name
        self.type = str(array_type)
        self.element = array_type.element
        self.shape = tuple(array_type.storage_shape)
        self.dtypes = [np.dtype(dtype) for dtype in _DTYPES[array_type.element]]
        self.writable = array_type.writable
        self.is_state = array_type.is_state
        self.has_bounds = array_type.has_bounds

    def view(
        self, value: object, *, written: bool = False, shape: tuple[int, ...] | None = None
    ) -> Array:
        """Returns `value` as a NumPy array of this type, sharing its memory."""
        array = view_memory(value, self.name)
        if array is None:
            array = self._convert(value, written)
        self.check(array.dtype, array.shape, shape)
        if written and not array.flags.writeable:
            raise Error(f"error: {self.name} is written, but its array is read-only")
        return array

    def check(
        self, dtype: np.dtype[Any], shape: tuple[int, ...], wanted: tuple[int, ...] | None = None
    ) -> None:
        """Raises unless an array suits. `wanted` takes the place of the slot's own shape."""
        wanted = wanted or self.shape
        native = dtype if dtype.isnative else dtype.newbyteorder()
        if not _fits(shape, wanted) or native not in self.dtypes:
            raise Error(
                f"error: {self.name} is {self.type}, so it needs {self.dtypes[0]} of shape "
                f"{str(wanted).replace('-1', '?')}, but got {dtype} of shape {shape}"
            )

    def empty(self, shape: tuple[int, ...] | None = None) -> Array:
        """Returns a new array."""
        return self._allocate(np.empty, shape or self.shape)

    def zeros(self) -> Array:
        """Returns a new array of zeros."""
        return self._allocate(np.zeros, self.shape)

    def copy(self, array: Array) -> Array:
        """Returns a dense copy."""
        result = self.empty(array.shape)
        np.copyto(result, array, casting="unsafe")
        return result

    def _allocate(self, make: Callable[..., Array], shape: tuple[int, ...]) -> Array:
        try:
            return make(shape, self.dtypes[0])
        except (MemoryError, ValueError) as error:
            raise Error(f"error: cannot allocate {self.name}, of {self.type}") from error

    def _convert(self, value: object, written: bool) -> Array:
        if not written and isinstance(value, np.generic):
            return np.asarray(value)
        if not written and not self.shape and isinstance(value, int | float):
            return self._from_number(value)
        raise Error(f"error: {self.name} needs an array, but got {type(value).__name__}")

    def _from_number(self, value: float) -> Array:
        dtype = self.dtypes[0]
        if dtype.kind in "biu":
            low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
            nibble = _NIBBLES.get(self.element)
            low, high = nibble or (low, high)
            if not isinstance(value, int) or not low <= value <= high:
                raise Error(f"error: {self.name} is {self.type}, which cannot hold {value}")
            if nibble:
                value &= 0xF
        try:
            return np.array(value, dtype)
        except (OverflowError, TypeError) as error:
            raise Error(
                f"error: {self.name} is {self.type}, and the number is too large"
            ) from error


def make_slots(types: list[_core.ArrayType]) -> list[Slot]:
    return [Slot(f"argument {i}", each) for i, each in enumerate(types)]


def view_all(slots: list[Slot], arrays: Mapping[int, object]) -> dict[int, Array]:
    for index in arrays:
        if index >= len(slots):
            raise Error(f"error: there is no argument {index}: the entry takes {len(slots)}")
    return {i: slots[i].view(value) for i, value in arrays.items()}


def snapshot(slots: list[Slot], arrays: Mapping[int, object]) -> dict[int, Array]:
    """Returns a dense copy of each of the arrays."""
    return {i: slots[i].copy(array) for i, array in view_all(slots, arrays).items()}
