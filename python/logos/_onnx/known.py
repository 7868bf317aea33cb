"""Small values that are known during a trace: constants, and what a model makes of shapes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.utils._python_dispatch import _disable_current_modes

from logos._arrays import Array

# Enough for any list of axes, pads or parts.
MOST_ELEMENTS = 256


@contextmanager
def untraced() -> Iterator[None]:
    """PyTorch computes what is inside at once."""
    with _disable_current_modes(), torch._C.DisableTorchFunction():
        yield


def _gather(items: Sequence[Any], shape: Sequence[int]) -> Array:
    return np.fromiter(items, object, len(items)).reshape(shape)


@dataclass(frozen=True)
class Known:
    # Python's numbers. An integer may be a SymInt.
    elements: Array
    dtype: Any

    @staticmethod
    def of_sizes(sizes: Sequence[Any], shape: Sequence[int]) -> "Known":
        return Known(_gather(sizes, shape), torch.int64)

    @staticmethod
    def of_tensor(tensor: Any) -> "Known":
        """For one that is real, while nothing is traced."""
        return Known(_gather(tensor.reshape(-1).tolist(), tensor.shape), tensor.dtype)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.elements.shape

    @property
    def is_symbolic(self) -> bool:
        return any(isinstance(each, torch.SymInt) for each in self.elements.flat)

    def to_tensor(self) -> Any:
        items = list(self.elements.flat)
        if self.is_symbolic:
            flat = torch.cat([torch.full([1], each, dtype=self.dtype) for each in items])
            return flat.reshape(self.shape)
        if not items:
            return torch.zeros(self.shape, dtype=self.dtype)
        return torch.tensor(self.elements.tolist(), dtype=self.dtype)


def map_elements(function: Callable[..., Any], operands: Sequence[Known]) -> Known:
    """Its type is that of the last operand, unless the function compares."""
    arrays = np.broadcast_arrays(*(each.elements for each in operands))
    items = list(map(function, *(array.flat for array in arrays)))
    if any(isinstance(item, bool | torch.SymBool) for item in items):
        # The trace takes note of each answer, and the kernel asserts it.
        return Known(_gather([bool(item) for item in items], arrays[0].shape), torch.bool)
    return Known(_gather(items, arrays[0].shape), operands[-1].dtype)


def move_elements(move: Callable[[list[Any]], list[Any]], data: Sequence[Known]) -> list[Known]:
    """For an op that only rearranges its data: it is given their positions instead."""
    table = [item for each in data for item in each.elements.flat]
    with untraced():
        parts = torch.arange(len(table)).split([each.elements.size for each in data])
        moved = move([part.view(x.shape) for part, x in zip(parts, data, strict=True)])
        places = [(each.reshape(-1).tolist(), each.shape) for each in moved]
    return [Known(_gather([table[i] for i in at], shape), data[0].dtype) for at, shape in places]
