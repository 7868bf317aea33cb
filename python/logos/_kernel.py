"""Compiles a program into something callable."""

import operator
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from logos import _core
from logos._arrays import Array, Slot, is_dense
from logos._core import Error


class Kernel:
    """A compiled program, as returned by `logos.compile`.

    Several threads may call one kernel at once; calls release the GIL.
    """

    def __init__(self, core: _core.Kernel, bound: Mapping[int, object]) -> None:
        self._core = core
        arguments = [Slot(f"argument {i}", t) for i, t in enumerate(core.arguments)]
        self._free = [(i, slot) for i, slot in enumerate(arguments) if i not in bound]
        self._results = [Slot(f"result {i}", t) for i, t in enumerate(core.results)]

        # Packing takes a snapshot of its own. Otherwise the kernel keeps a copy.
        self._bound: list[Array | None] = [None] * len(arguments)
        for index, value in bound.items():
            array = arguments[index].view(value)
            in_place = core.packs_stationary and is_dense(array)
            self._bound[index] = array if in_place else arguments[index].copy(array)
        if core.packs_stationary:
            core.prepare(self._bound)
            self._bound = [None] * len(arguments)

    def __call__(self, *arguments: object, out: Any = None) -> Any:
        """Runs the program on the arguments that were not bound.

        Returns the result, a tuple of several, or None if there is none. `out`
        has the same form; if given, it receives the results and is returned.
        Arrays may have any strides, and `out` may overlap an argument.
        """
        if len(arguments) != len(self._free):
            raise Error(f"error: expected {len(self._free)} argument(s), got {len(arguments)}")

        inputs = self._bound.copy()
        # Each of these pairs is the caller's array, and a stand-in to copy back.
        staged: list[tuple[Array, Array]] = []
        in_use: list[Array] = []
        for (index, slot), value in zip(self._free, arguments, strict=True):
            array = slot.view(value, written=slot.writable)
            inputs[index] = dense = array if is_dense(array) else slot.copy(array)
            in_use.append(dense)
            if slot.writable and dense is not array:
                staged.append((array, dense))

        if out is None:
            outputs = [slot.empty() for slot in self._results]
            out = outputs[0] if len(outputs) == 1 else tuple(outputs) or None
        else:
            outputs = self._choose_outputs(out, in_use, staged)

        self._core.run(inputs, outputs)
        for array, stand_in in staged:
            np.copyto(array, stand_in, casting="unsafe")
        return out

    def explain(self) -> str:
        """Describes each Plan, and each op that was left alone."""
        return self._core.explain()

    def _choose_outputs(
        self, out: object, in_use: list[Array], staged: list[tuple[Array, Array]]
    ) -> list[Array]:
        """Returns the arrays of `out`, or stand-ins where a kernel cannot write them."""
        values = out if isinstance(out, tuple | list) else (out,)
        if len(values) != len(self._results):
            raise Error(f"error: out needs {len(self._results)} array(s), got {len(values)}")
        outputs = []
        for slot, value in zip(self._results, values, strict=True):
            array = slot.view(value, written=True)
            if is_dense(array) and not any(np.may_share_memory(array, x) for x in in_use):
                in_use.append(array)
                outputs.append(array)
            else:
                outputs.append(slot.empty())
                staged.append((array, outputs[-1]))
        return outputs


def _read(program: str | bytes | os.PathLike[str]) -> tuple[bytes, str]:
    """Returns a program's source, and the name that diagnostics give it."""
    if isinstance(program, bytes):
        return program, "<bytes>"
    # No function can be written without a brace.
    if isinstance(program, str) and ("{" in program or "\n" in program or not program):
        return program.encode(), "<string>"
    try:
        return Path(program).read_bytes(), os.fspath(program)
    except OSError as error:
        raise Error(f"error: cannot read {program}: {error.strerror}") from error


def compile(
    program: str | bytes | os.PathLike[str],
    target: str = "cpu",
    *,
    entry: str | None = None,
    bind: Mapping[int, object] | None = None,
    **knobs: str | int | None,
) -> Kernel:
    """Compiles a program of linalg on tensors, the logos dialect, or both.

    Args:
        program: MLIR text, bytecode, or the path of a file that holds either.
        target: "cpu", "reference", "tensix", "cuda" or "cuda-emulated".
        entry: The function to compile, if several are public.
        bind: Arrays for stationary arguments, by position. They are read once,
            now, and calls leave them out.
        knobs: The knob flags of logos-run, such as `tier="avx2"`.

    Raises:
        Error: With the diagnostic, if anything is wrong.
    """
    bound = dict(bind or {})
    for key in bound:
        if not hasattr(key, "__index__") or not 0 <= key < 2**31:
            raise Error(f"error: bind takes positions of arguments, but got {key!r}")
    settings = {name: str(value) for name, value in knobs.items() if value is not None}
    settings["target"] = str(target)
    positions = [operator.index(key) for key in bound]
    return Kernel(_core.compile(*_read(program), entry or "", settings, positions), bound)
