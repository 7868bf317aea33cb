"""Matches the caller's arrays to a kernel's signature."""

import math
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from logos import _core
from logos._core import Error

Array = NDArray[Any]

_CACHE_LINE = 64
_PAGE = 4096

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

# By DLPack's type code: NumPy's letter for a family, or the one type.
_DLPACK_FAMILIES = {0: "i", 1: "u", 2: "f", 6: "b"}
_DLPACK_TYPES = {4: ml_dtypes.bfloat16, 10: ml_dtypes.float8_e4m3fn, 12: ml_dtypes.float8_e5m2}


def is_dense(array: Array) -> bool:
    """Whether a kernel can use the array's memory as it is."""
    flags = array.flags
    return flags.c_contiguous and flags.aligned and array.dtype.isnative


class Slot:
    """One argument or result of a kernel."""

    def __init__(self, name: str, array_type: _core.ArrayType) -> None:
        self.name = name
        self.type = str(array_type)
        self.shape = tuple(array_type.storage_shape)
        self.dtypes = [np.dtype(dtype) for dtype in _DTYPES[array_type.element]]
        self.size = math.prod(self.shape) * self.dtypes[0].itemsize
        self.writable = array_type.writable

    def view(self, value: object, *, written: bool = False) -> Array:
        """Returns `value` as a NumPy array of this type, sharing its memory."""
        array = value if isinstance(value, np.ndarray) else self._convert(value, written)
        dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
        if array.shape != self.shape or dtype not in self.dtypes:
            raise Error(
                f"error: {self.name} is {self.type}, so it needs {self.dtypes[0]} of shape "
                f"{self.shape}, but got {array.dtype} of shape {array.shape}"
            )
        if written and not array.flags.writeable:
            raise Error(f"error: {self.name} is written, but its array is read-only")
        return array

    def empty(self) -> Array:
        """Returns a new array, on a cache line if it is large enough to matter."""
        try:
            if self.size < _PAGE:
                return np.empty(self.shape, self.dtypes[0])
            memory = np.empty(self.size + _CACHE_LINE, np.uint8)
        except (MemoryError, ValueError) as error:
            raise Error(f"error: cannot allocate {self.name}, of {self.type}") from error
        return np.ndarray(self.shape, self.dtypes[0], memory, -memory.ctypes.data % _CACHE_LINE)

    def copy(self, array: Array) -> Array:
        """Returns a dense copy."""
        result = self.empty()
        np.copyto(result, array, casting="unsafe")
        return result

    def _convert(self, value: object, written: bool) -> Array:
        if hasattr(value, "__dlpack__"):
            return self._from_dlpack(value)
        if not written and isinstance(value, np.generic):
            return np.asarray(value)
        if not written and not self.shape and isinstance(value, int | float):
            return self._from_number(value)
        raise Error(f"error: {self.name} needs an array, but got {type(value).__name__}")

    def _from_number(self, value: float) -> Array:
        dtype = self.dtypes[0]
        if dtype.kind in "biu":
            low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
            if not isinstance(value, int) or not low <= value <= high:
                raise Error(f"error: {self.name} is {self.type}, which cannot hold {value}")
        return np.array(value, dtype)

    def _from_dlpack(self, value: object) -> Array:
        try:
            bits, code = _core.view_bits(value)
            return bits.view(_DLPACK_TYPES.get(code) or f"{_DLPACK_FAMILIES[code]}{bits.itemsize}")
        except (KeyError, TypeError) as error:
            raise Error(
                f"error: {self.name} needs a DLPack tensor of {self.type} in the CPU's memory"
            ) from error
