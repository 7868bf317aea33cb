"""Keeps what is slow to make, for several threads."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Cache(Generic[T]):
    """The values of the last `size` keys. Each is made once, and a hit never waits for that."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self._using, self._making = threading.Lock(), threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Returns the value of `key`, from `make` if there is none."""
        if (value := self._find(key)) is not None:
            return value
        with self._making:
            if (value := self._find(key)) is not None:
                return value
            value = make()
            with self._using:
                self._values[key] = value
                if len(self._values) > self._size:
                    self._values.popitem(last=False)
            return value

    def _find(self, key: Hashable) -> T | None:
        with self._using:
            value = self._values.get(key)
            if value is not None:
                self._values.move_to_end(key)
            return value
