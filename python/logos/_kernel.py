"""Compiles a program into something callable."""

import operator
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logos import _core
from logos._code import Code
from logos._core import Error


class Kernel:
    """A compiled program, as returned by `logos.compile`.

    Several threads may call one kernel at once; calls release the GIL.
    """

    def __init__(self, recipe: _core.Recipe, bound: Mapping[int, object]) -> None:
        self._code = Code(recipe, bound)

    def __call__(self, *arguments: object, out: Any = None) -> Any:
        """Runs the program on the arguments that were not bound.

        Returns the result, a tuple of several, or None if there is none. `out`
        has the same form; if given, it receives the results and is returned.
        Arrays may have any strides, and `out` may overlap an argument.
        """
        code = self._code
        result = code.try_call(arguments, out)
        return code.adapt_and_call(arguments, out) if result is NotImplemented else result

    def explain(self) -> str:
        """Describes each Plan, and each op that was left alone."""
        return self._code.core.explain()

    def stages(self) -> dict[str, str]:
        """Compiles the program again, and returns its IR after each stage, in order.

        The first is "input". The others are named for their passes, with ".2"
        and so on for a pass that has run before.
        """
        return dict(self._code.recipe.stages(None))

    def ir(self, stage: str = "input") -> str:
        """Returns `stages()[stage]`, without printing the others."""
        stages = dict(self._code.recipe.stages(stage))
        if stage not in stages:
            raise Error(f"error: unknown stage '{stage}': expected one of {' '.join(stages)}")
        return stages[stage]

    def assembly(self) -> str:
        """Compiles the program again, and returns its final code.

        That is a listing of the machine code on the CPU, PTX for a GPU, and the
        kernels' C++ for Tensix.
        """
        return self._code.recipe.assembly()


def _read(program: str | bytes | os.PathLike[str]) -> tuple[bytes, str]:
    """Returns a program's source, and the name that diagnostics give it."""
    if isinstance(program, bytes):
        return program, "<bytes>"
    # No function can be written without a brace.
    if isinstance(program, str) and ("{" in program or "\n" in program or not program):
        return program.encode(), "<string>"
    if not isinstance(program, str | os.PathLike):
        raise Error(f"error: a program is text, bytes or a path, not {type(program).__name__}")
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
        knobs: The knob flags of logos-run, with `_` for `-`: `tier` and `threads`
            for the CPU; `arch`, `fidelity`, `packer`, `k_block`, `dst`, `partial`,
            `reload` and `weights` for Tensix; `arch`, `schedule` and `writers` for
            a GPU. None leaves one unset.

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
    return Kernel(_core.Recipe(*_read(program), entry or "", settings, positions), bound)
