"""How far results may be from float64, and the search for the knobs that keep them there."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from logos import _core
from logos._arrays import make_slots, snapshot, view_bytes
from logos._core import Error

BUDGETS = ("max_error", "min_pcc")


def name_budget(options: Mapping[str, Any]) -> str | None:
    """The first of the budgets that some options of `compile` give."""
    return next((name for name in BUDGETS if options.get(name) is not None), None)


@dataclass(frozen=True)
class Measured:
    """What a search found. Without one there is nothing."""

    error: float | None = None
    pcc: float | None = None
    # Of the squared error, for each contraction.
    shares: tuple[float, ...] = ()


@dataclass(frozen=True)
class Budget:
    max_error: float | None = None
    min_pcc: float | None = None

    @staticmethod
    def of(max_error: object, min_pcc: object) -> "Budget":
        limits: list[float | None] = []
        for name, value in zip(BUDGETS, (max_error, min_pcc), strict=True):
            if not isinstance(value, numbers.Real | None):
                raise Error(f"error: {name} takes a number, but got {value!r}")
            try:
                limits.append(None if value is None else float(value))
            except OverflowError as error:
                raise Error(f"error: {name} is too large") from error
        return Budget(*limits)

    def __bool__(self) -> bool:
        return self != Budget()

    def search(
        self, recipe: _core.Recipe, arrays: Mapping[int, object]
    ) -> tuple[_core.Recipe, Measured]:
        """Returns the program with the knobs that meet it on `arrays`."""
        copies = snapshot(make_slots(recipe.read_arguments()), arrays)
        inputs = {index: view_bytes(array) for index, array in copies.items()}
        chosen, error, pcc, shares = recipe.search(self.max_error, self.min_pcc, inputs)
        return chosen, Measured(error, pcc, tuple(shares))
