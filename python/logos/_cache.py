"""Keeps what is slow to make, for several threads."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakSet

T = TypeVar("T")

_MOST_KEYS = 128


class Cache(Generic[T]):
    """The values of the latest keys. Each is made once, and a hit never waits for that."""

    def __init__(self) -> None:
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self.renew_locks()
        _CACHES.add(self)

    def renew_locks(self) -> None:
        """The child of a fork lacks the threads that may hold the old ones."""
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
                if len(self._values) > _MOST_KEYS:
                    self._values.popitem(last=False)
            return value

    def list_items(self) -> list[tuple[Any, T]]:
        with self._using:
            return list(self._values.items())

    def _find(self, key: Hashable) -> T | None:
        with self._using:
            value = self._values.get(key)
            if value is not None:
                self._values.move_to_end(key)
            return value


def _renew_all_locks() -> None:
    for cache in _CACHES:
        cache.renew_locks()


_CACHES: WeakSet[Cache[Any]] = WeakSet()
os.register_at_fork(after_in_child=_renew_all_locks)
