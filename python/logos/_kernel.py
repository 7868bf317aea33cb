"""Compiles a program into something callable."""

import json
import operator
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, Protocol

import numpy as np

from logos import _core
from logos._archive import as_bytes
from logos._arrays import Array, Slot
from logos._budget import Budget, Measured
from logos._cache import Cache
from logos._code import Cached, Code, State
from logos._core import Error
from logos._device import DeviceView, find_stream, view_for
from logos._originals import Original, keep_originals, read_originals

_CACHED_SHAPES = 128

# Those of all the arguments.
Shapes = tuple[tuple[int, ...], ...]


class MlirModule(Protocol):
    """A module or an op of MLIR's Python bindings."""

    @property
    def operation(self) -> Any: ...


Source = str | bytes | os.PathLike[str] | MlirModule


class Savable:
    """What can be saved, and pickled."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for `logos.load`, with the program, its knobs, weights and state.

        The file is whole or absent: a save that fails leaves `path` as it was. Of several MPI
        ranks, the first writes it and the others wait for that.
        """
        from logos._saving import save

        save(self, path)

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        from logos._saving import reduce

        return reduce(self)

    def __copy__(self) -> Any:
        """It shares the code and the state. A deep copy has its own."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other


class Kernel(Savable):
    """A compiled program, as returned by `logos.compile`.

    Several threads may call one kernel at once; calls release the GIL. Those of a kernel that has
    state take turns.
    """

    def __init__(self, code: Code, measured: Measured | None = None) -> None:
        self._code, self._measured = code, measured or Measured()

    def __call__(self, *arguments: object, out: Any = None) -> Any:
        """Runs the program on the arguments that were not bound.

        Returns the result, a tuple of several, or None if there is none. `out`
        has the same form; if given, it receives the results and is returned.
        Arrays of the host's may have any strides, and `out` may overlap an argument.
        A kernel for a GPU also takes that GPU's arrays, and then returns `DeviceArray`.
        """
        code = self._code
        result = code.try_call(arguments, out)
        return code.adapt_and_call(arguments, out) if result is NotImplemented else result

    @property
    def state(self) -> Mapping[Any, Any]:
        """The arrays that calls update, by the position of their argument. They may be written."""
        return MappingProxyType(self._get_code().state.arrays)

    @property
    def measured_error(self) -> float | None:
        """The relative error that the search for `max_error` or `min_pcc` measured."""
        return self._get_measured().error

    @property
    def measured_pcc(self) -> float | None:
        """The correlation that it measured."""
        return self._get_measured().pcc

    @property
    def modelled_seconds(self) -> float | None:
        """How long a call should take on a Tensix card, by the cycle model."""
        return self._get_code().core.modelled_seconds

    @property
    def bytes_read(self) -> int | None:
        """What the latest call read from a GPU's memory, as the emulator counts it."""
        return self._get_code().core.bytes_read

    def wait(self) -> None:
        """Waits for the GPU's current stream, and raises if the latest run on it failed.

        A call raises by itself. This is for the runs of a CUDA graph in which one was captured.
        """
        if (code := self._get_code()).device is not None:
            code.core.wait(find_stream())

    @property
    def contractions(self) -> list[dict[str, Any]]:
        """The extents, types and knobs of each, and its `error_share`, as a ledger has them."""
        rows = json.loads(self._get_code().core.spell_contractions())
        for row, share in zip(rows, self._get_measured().shares, strict=False):
            row["error_share"] = share
        return [{name: value for name, value in row.items() if value is not None} for row in rows]

    def explain(self) -> str:
        """Describes each Plan, and each op that was left alone."""
        return self._get_code().core.explain()

    def stages(self) -> dict[str, str]:
        """Compiles the program again, and returns its IR after each pass, in order.

        The first is "input", and "convert-linalg-to-logos" is that input as chains. The others
        are named for their passes, with ".2" and so on for a pass that has run before.
        """
        return dict(self._get_code().recipe.print_after_passes(None))

    def ir(self, stage: str = "input") -> str:
        """Returns `stages()[stage]`, without printing the others."""
        stages = dict(self._get_code().recipe.print_after_passes(stage))
        if stage not in stages:
            raise Error(f"error: unknown stage '{stage}': expected one of {' '.join(stages)}")
        return stages[stage]

    def assembly(self) -> str:
        """Compiles the program again, and returns its final code.

        That is a listing of the machine code on the CPU, PTX for a GPU, and the
        kernels' C++ for Tensix.
        """
        return self._get_code().recipe.assembly()

    def _get_code(self) -> Code:
        return self._code

    def _get_measured(self) -> Measured:
        return self._measured


class DynamicKernel(Kernel):
    """A program with `?` extents.

    If they have bounds, one compilation serves them all. Otherwise it is compiled for each set of
    shapes that it meets, and `measured_error` and the methods that look inside describe the shapes
    of the last call.
    """

    def __init__(
        self,
        recipe: _core.Recipe,
        originals: Mapping[int, Original],
        state: State,
        budget: Budget,
        samples: dict[int, Array],
        *,
        for_all_shapes: Kernel | None = None,
        bound: Mapping[int, Array] | None = None,
        saved: Mapping[Shapes, Callable[[], Kernel]] | None = None,
    ) -> None:
        """`bound` is as for `Code`. `saved` restores the kernels of some shapes."""
        self._recipe, self._originals, self._state = recipe, originals, state
        self._budget, self._samples, self._saved = budget, samples, saved or {}
        self._kernels = Cache[Kernel](_CACHED_SHAPES)
        self._last = self._for_all_shapes = for_all_shapes
        self._bound: dict[int, Array] = {}
        if for_all_shapes:
            slots = _make_slots(for_all_shapes._code.core.arguments)
        else:
            recipe.parse()
            slots = _make_slots(recipe.read_arguments())
            self._bound = (
                _view_all(slots, read_originals(originals))
                if bound is None
                else _snapshot(slots, bound)
            )
        self._slots = slots
        self._free = [i for i in range(len(slots)) if i not in originals and i not in state.arrays]
        if all(-1 not in slots[index].shape or index in samples for index in self._free):
            self._choose(samples)

    @property
    def state(self) -> Mapping[Any, Any]:
        """As for `Kernel`. Calls of all shapes share it."""
        return MappingProxyType(self._state.arrays)

    def __call__(self, *arguments: object, out: Any = None) -> Any:
        """Runs the program, as `Kernel` does. Shapes that are new are first compiled for."""
        if (last := self._last) is not None:
            result = last._code.try_call(arguments, out)
            if result is not NotImplemented:
                return result
        arrays = self._view(arguments)
        return self._choose(arrays)(*arrays.values(), out=out)

    def specialize(self, *arguments: object) -> Kernel:
        """Returns the kernel for the shapes of a call's arguments, without running it."""
        return self._choose(self._view(arguments))

    def ir(self, stage: str = "input") -> str:
        """Returns `stages()[stage]`. Before the first call, the input has its `?`."""
        return self._recipe.print() if stage == "input" and not self._last else super().ir(stage)

    def _get_code(self) -> Code:
        if (last := self._last) is None:
            raise Error("error: the program has '?' extents, so it has no code until it is called")
        return last._code

    def _get_measured(self) -> Measured:
        return self._last._get_measured() if self._last else Measured()

    def _view(self, arguments: tuple[object, ...]) -> dict[int, Array | DeviceView]:
        if len(arguments) != len(self._free):
            raise Error(f"error: expected {len(self._free)} argument(s), got {len(arguments)}")
        slots = self._slots
        return {i: view_for(slots[i], each) for i, each in zip(self._free, arguments, strict=True)}

    def _choose(self, free: Mapping[int, Array | DeviceView]) -> Kernel:
        if self._for_all_shapes:
            return self._for_all_shapes
        arrays = {**free, **self._bound}
        shapes = tuple(
            arrays[index].shape if index in arrays else slot.shape
            for index, slot in enumerate(self._slots)
        )

        def build() -> Kernel:
            recipe, measured = self._recipe.specialize(shapes), None
            if self._budget:
                samples = {i: x for i, x in self._samples.items() if x.shape == shapes[i]}
                states = {i: np.asarray(x) for i, x in self._state.arrays.items()}
                given = {**states, **free, **samples, **self._bound}
                recipe, measured = _search(recipe, self._budget, given)
            code = Code(recipe, self._originals, self._state, bound=self._bound, owns_bound=True)
            return Kernel(code, measured)

        self._last = kernel = self._kernels.get(shapes, self._saved.get(shapes, build))
        return kernel

    def _list_kernels(self) -> list[tuple[Shapes, Kernel]]:
        for shapes, restore in self._saved.items():
            self._kernels.get(shapes, restore)
        return self._kernels.list_items()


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
    except OSError as error:
        raise Error(f"error: cannot read {program}: {error.strerror}") from error


def _by_position(arrays: Mapping[int, object] | None, name: str) -> dict[int, object]:
    if not isinstance(arrays, Mapping | None):
        raise Error(f"error: {name} takes a dict of arrays by position")
    for key in arrays or {}:
        if not hasattr(key, "__index__") or not 0 <= key < 2**31:
            raise Error(f"error: {name} takes positions of arguments, but got {key!r}")
    return {operator.index(key): array for key, array in (arrays or {}).items()}


def _make_slots(types: list[_core.ArrayType]) -> list[Slot]:
    return [Slot(f"argument {i}", each) for i, each in enumerate(types)]


def _view_all(slots: list[Slot], arrays: Mapping[int, object]) -> dict[int, Array]:
    for index in arrays:
        if index >= len(slots):
            raise Error(f"error: there is no argument {index}: the entry takes {len(slots)}")
    return {i: slots[i].view(value) for i, value in arrays.items()}


def _snapshot(slots: list[Slot], arrays: Mapping[int, object]) -> dict[int, Array]:
    """Returns a dense copy of each of the arrays."""
    return {i: slots[i].copy(array) for i, array in _view_all(slots, arrays).items()}


def mark_stationary(recipe: _core.Recipe, originals: Mapping[int, Original]) -> _core.Recipe:
    return recipe.with_stationary({index: each.narrow for index, each in originals.items()})


def _parse(
    program: Source, entry: str | None, knobs: Mapping[str, object]
) -> tuple[_core.Recipe, list[Slot]]:
    settings = {name: str(value) for name, value in knobs.items() if value is not None}
    recipe = _core.Recipe(*_read(program), entry or "", settings)
    recipe.parse()
    return recipe, _make_slots(recipe.read_arguments())


def compile_for_any_state(
    program: str, bound: Mapping[int, object], *, savable: bool = True, **knobs: object
) -> Kernel:
    """One compilation, to each call of which the caller passes the state."""
    recipe, slots = _parse(program, None, knobs)
    arrays = _view_all(slots, bound)
    originals = keep_originals(arrays, savable=savable)
    recipe = mark_stationary(recipe, originals)
    code = Code(recipe, originals, State(), bound=arrays)
    recipe.forget_parse()
    return Kernel(code)


def rebind(kernel: Kernel, bound: Mapping[int, object]) -> Kernel:
    """A static kernel with other bound arrays, which cannot be saved. Its code mostly serves."""
    code = kernel._get_code()
    arrays = _view_all(_make_slots(code.core.arguments), bound)
    originals = keep_originals(arrays, savable=False)
    recipe, cached = mark_stationary(code.recipe, originals), Cached(as_bytes(code.make_image()))
    return Kernel(Code(recipe, originals, code.state, bound=arrays, cached=cached))


def _search(
    recipe: _core.Recipe, budget: Budget, arrays: Mapping[int, object]
) -> tuple[_core.Recipe, Measured]:
    return budget.search(recipe, _snapshot(_make_slots(recipe.read_arguments()), arrays))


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
    bound, sampled = _by_position(bind, "bind"), _by_position(samples, "samples")
    budget = Budget.of(max_error, min_pcc)
    if sampled and not budget:
        raise Error("error: samples are for max_error or min_pcc, and neither is given")

    recipe, slots = _parse(program, entry, knobs | {"target": str(target)})
    state = State()
    for index, slot in enumerate(slots):
        if slot.is_state:
            first = bound.pop(index, None)
            state.arrays[index] = slot.zeros() if first is None else slot.copy(slot.view(first))
    arrays = _view_all(slots, bound)
    originals = keep_originals(arrays, savable=savable)
    recipe = mark_stationary(recipe, originals)

    def build(recipe: _core.Recipe, measured: Measured | None = None) -> Kernel:
        code = Code(recipe, originals, state, bound=arrays)
        recipe.forget_parse()
        return Kernel(code, measured)

    if not any(-1 in slot.shape for slot in slots):
        if not budget:
            return build(recipe)
        return build(*_search(recipe, budget, state.arrays | sampled | bound))
    once = None
    if not budget and all(slot.has_bounds or -1 not in slot.shape for slot in slots):
        # The target, or an op, may need to know the extents.
        with suppress(Error):
            once = build(recipe)
    copies = _snapshot(slots, sampled)
    return DynamicKernel(
        recipe, originals, state, budget, copies, for_all_shapes=once, bound=arrays
    )
