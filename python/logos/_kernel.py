"""The kernels that users call, look inside and save."""

import json
import os
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from logos import _core
from logos._arrays import Array, make_slots, snapshot, view_all
from logos._budget import Budget, Measured
from logos._cache import Cache
from logos._code import Code, State
from logos._core import Error
from logos._device import DeviceView, find_stream, view_for
from logos._originals import Original, read_originals

# Those of all the arguments.
Shapes = tuple[tuple[int, ...], ...]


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
        self._kernels = Cache[Kernel]()
        self._last = self._for_all_shapes = for_all_shapes
        self._bound: dict[int, Array] = {}
        if for_all_shapes:
            slots = make_slots(for_all_shapes._code.core.arguments)
        else:
            recipe.parse()
            slots = make_slots(recipe.read_arguments())
            self._bound = (
                view_all(slots, read_originals(originals))
                if bound is None
                else snapshot(slots, bound)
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
                recipe, measured = self._budget.search(recipe, given)
            code = Code(recipe, self._originals, self._state, bound=self._bound, owns_bound=True)
            return Kernel(code, measured)

        self._last = kernel = self._kernels.get(shapes, self._saved.get(shapes, build))
        return kernel

    def _list_kernels(self) -> list[tuple[Shapes, Kernel]]:
        for shapes, restore in self._saved.items():
            self._kernels.get(shapes, restore)
        return self._kernels.list_items()
