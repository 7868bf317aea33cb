"""Calls a program that was compiled for one set of shapes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from logos import _core
from logos._arrays import Array, Slot, is_dense
from logos._core import Error


class Code:
    """Loaded code, with its bound arguments.

    Attributes:
        try_call: Runs it on `(arguments, out)` if they are dense NumPy arrays of exactly its
            types. Otherwise it does nothing and returns NotImplemented, and the caller may adapt
            the arrays or choose other code.
    """

    def __init__(
        self, recipe: _core.Recipe, bound: Mapping[int, object], *, owns_bound: bool = False
    ) -> None:
        self.recipe = recipe
        self.core = core = recipe.compile()
        arguments = [Slot(f"argument {i}", t) for i, t in enumerate(core.arguments)]
        self._free = [slot for i, slot in enumerate(arguments) if i not in bound]
        self._results = [Slot(f"result {i}", t) for i, t in enumerate(core.results)]

        # Packing takes a snapshot of its own. Otherwise the kernel keeps a copy.
        kept: dict[int, Array | None] = {}
        for index, value in bound.items():
            array = arguments[index].view(value)
            in_place = (owns_bound or core.packs_stationary) and is_dense(array)
            kept[index] = array if in_place else arguments[index].copy(array)
        dtypes = [slot.dtypes for slot in arguments + self._results]
        if core.packs_stationary:
            core.prepare(core.make_call(dtypes, kept))
            kept = dict.fromkeys(kept)
        self.try_call = core.make_call(dtypes, kept).__call__

    def adapt_and_call(self, arguments: tuple[object, ...], out: object) -> Any:
        """Views or copies each array as the code needs it, or says why it cannot."""
        if len(arguments) != len(self._free):
            raise Error(f"error: expected {len(self._free)} argument(s), got {len(arguments)}")

        inputs = []
        # Each of these pairs is the caller's array, and a stand-in to copy back.
        stand_ins: list[tuple[Array, Array]] = []
        for slot, value in zip(self._free, arguments, strict=True):
            array = slot.view(value, written=slot.writable)
            inputs.append(array if is_dense(array) else slot.copy(array))
            if slot.writable and inputs[-1] is not array:
                stand_ins.append((array, inputs[-1]))

        outputs = None if out is None else self._choose_outputs(out, inputs, stand_ins)
        result = self.try_call(tuple(inputs), outputs)
        assert result is not NotImplemented
        for array, stand_in in stand_ins:
            np.copyto(array, stand_in, casting="unsafe")
        return result if out is None else out

    def _choose_outputs(
        self, out: object, inputs: list[Array], stand_ins: list[tuple[Array, Array]]
    ) -> tuple[Array, ...]:
        """Returns the arrays of `out`, or stand-ins where a kernel cannot write them."""
        values = out if isinstance(out, tuple | list) else (out,)
        if len(values) != len(self._results):
            raise Error(f"error: out needs {len(self._results)} array(s), got {len(values)}")
        outputs: list[Array] = []
        for slot, value in zip(self._results, values, strict=True):
            array = slot.view(value, written=True)
            if is_dense(array) and not any(np.may_share_memory(array, x) for x in inputs + outputs):
                outputs.append(array)
            else:
                outputs.append(slot.empty())
                stand_ins.append((array, outputs[-1]))
        return tuple(outputs)
