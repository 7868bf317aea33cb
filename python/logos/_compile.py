"""Compiles a program into a kernel."""

import operator
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from logos import _core
from logos._archive import as_bytes
from logos._arrays import Slot, make_slots, snapshot, view_all
from logos._budget import Budget, Measured
from logos._code import Cached, Code, State
from logos._core import Error
from logos._kernel import DynamicKernel, Kernel
from logos._originals import keep_originals, mark_stationary


class MlirModule(Protocol):
    """A module or an op of MLIR's Python bindings."""

    @property
    def operation(self) -> Any: ...


Source = str | bytes | os.PathLike[str] | MlirModule


def _read(program: Source) -> tuple[bytes | str, str]:
    """Returns a program's source, and the name that diagnostics give it."""
    if isinstance(program, bytes):
        return program, "<bytes>"
    # Each package has its own copy of MLIR's bindings, and of a newer MLIR only text can be read.
    operation: Any = getattr(program, "operation", None)
    if hasattr(operation, "get_asm"):
        return operation.get_asm(enable_debug_info=True), "<module>"
    # No function can be written without a brace.
    if isinstance(program, str) and ("{" in program or "\n" in program or not program):
        return program, "<string>"
    if not isinstance(program, str | os.PathLike):
        raise Error(
            f"error: a program is text, bytes, a path or a module, not {type(program).__name__}"
        )
    try:
        return Path(program).read_bytes(), os.fsencode(program).decode(errors="replace")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise Error(f"error: cannot read {program}: {reason}") from error


def by_position(arrays: object, name: str) -> dict[int, object]:
    """Checks the option `name`, and returns it with keys that are plain integers."""
    if not isinstance(arrays, Mapping | None):
        raise Error(f"error: {name} takes a dict of arrays by position")
    for key in arrays or {}:
        if not hasattr(key, "__index__") or not 0 <= key < 2**31:
            raise Error(f"error: {name} takes positions of arguments, but got {key!r}")
    return {operator.index(key): array for key, array in (arrays or {}).items()}


def _parse(
    program: Source, entry: str | None, knobs: Mapping[str, object]
) -> tuple[_core.Recipe, list[Slot]]:
    if not isinstance(entry, str | None):
        raise Error(f"error: entry takes the name of a function, but got {entry!r}")
    settings = {name: str(value) for name, value in knobs.items() if value is not None}
    recipe = _core.Recipe(*_read(program), entry or "", settings)
    recipe.parse()
    return recipe, make_slots(recipe.read_arguments())


def compile_for_any_state(
    program: str, bound: Mapping[int, object], *, savable: bool = True, **knobs: object
) -> Kernel:
    """One compilation, to each call of which the caller passes the state."""
    recipe, slots = _parse(program, None, knobs)
    arrays = view_all(slots, bound)
    originals = keep_originals(arrays, savable=savable)
    recipe = mark_stationary(recipe, originals)
    code = Code(recipe, originals, State(), bound=arrays)
    recipe.forget_parse()
    return Kernel(code)


def rebind(kernel: Kernel, bound: Mapping[int, object]) -> Kernel:
    """A static kernel with other bound arrays, which cannot be saved. Its code mostly serves."""
    code = kernel._get_code()
    arrays = view_all(make_slots(code.core.arguments), bound)
    originals = keep_originals(arrays, savable=False)
    recipe, cached = mark_stationary(code.recipe, originals), Cached(as_bytes(code.make_image()))
    return Kernel(Code(recipe, originals, code.state, bound=arrays, cached=cached))


def compile(
    program: Source,
    target: str = "cpu",
    *,
    entry: str | None = None,
    bind: Mapping[int, object] | None = None,
    max_error: float | None = None,
    min_pcc: float | None = None,
    samples: Mapping[int, object] | None = None,
    savable: bool = True,
    **knobs: str | int | None,
) -> Kernel:
    """Compiles a program of linalg on tensors, TOSA, the logos dialect, or a mix.

    A program whose arguments have `?` extents gives a `DynamicKernel`.

    Args:
        program: MLIR text, bytecode, the path of a file that holds either, or a module of
            MLIR's Python bindings.
        target: "cpu", "reference", "tensix", "cuda" or "cuda-emulated".
        entry: The function to compile, if several are public.
        bind: Arrays for stationary arguments, by position. They are read once,
            now, and calls leave them out. One for state is its first value,
            which is otherwise zero.
        max_error: Chooses the fastest of the knobs that are not set, among those
            whose relative error against float64 is at most this.
        min_pcc: Likewise, among those whose Pearson correlation is at least this.
        samples: Arrays by position on which to measure those, beside the
            bound ones. The other arguments are seeded.
        savable: Whether to keep a copy of the bound arrays, in a file under
            TMPDIR, without which the kernel cannot be saved or pickled.
        knobs: The knob flags of logos-run, with `_` for `-`: `tier`, `order`,
            `threads`, `chips`, `weights`, `activations` and `group` for the CPU;
            `arch`, `fidelity`, `packer`, `k_block`, `dst`, `partial`, `reload`,
            `weights`, `activations`, `grid` and `unpack` for Tensix; `arch`,
            `schedule`, `writers`, `splits`, `weights` and `group` for a GPU. None
            leaves one unset. `threads` is by default
            the cores that the process may use.

    Raises:
        Error: With the diagnostic, if anything is wrong.
    """
    bound, sampled = by_position(bind, "bind"), by_position(samples, "samples")
    budget = Budget.of(max_error, min_pcc)
    if sampled and not budget:
        raise Error("error: samples are for max_error or min_pcc, and neither is given")

    recipe, slots = _parse(program, entry, knobs | {"target": str(target)})
    state = State()
    for index, slot in enumerate(slots):
        if slot.is_state:
            first = bound.pop(index, None)
            state.arrays[index] = slot.zeros() if first is None else slot.copy(slot.view(first))
    arrays = view_all(slots, bound)
    originals = keep_originals(arrays, savable=savable)
    recipe = mark_stationary(recipe, originals)

    def build(recipe: _core.Recipe, measured: Measured | None = None) -> Kernel:
        code = Code(recipe, originals, state, bound=arrays)
        recipe.forget_parse()
        return Kernel(code, measured)

    if not any(-1 in slot.shape for slot in slots):
        if not budget:
            return build(recipe)
        return build(*budget.search(recipe, state.arrays | sampled | bound))
    once = None
    if not budget and all(slot.has_bounds or -1 not in slot.shape for slot in slots):
        # The target, or an op, may need to know the extents.
        with suppress(Error):
            once = build(recipe)
    copies = snapshot(slots, sampled)
    return DynamicKernel(
        recipe, originals, state, budget, copies, for_all_shapes=once, bound=arrays
    )
