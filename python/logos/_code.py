"""Calls a program that was compiled and loaded."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logos import _core
from logos._archive import Bytes, Stored
from logos._arrays import Array, Slot, is_dense, make_slots
from logos._core import Error
from logos._device import DeviceArray, DeviceView, find_stream, share_memory, view_for
from logos._originals import Original, borrow_originals, read_originals
from logos._progress import showing

# A larger image is mostly constants, and is made again for a save.
_MOST_KEPT_IMAGE = 8 << 20


@dataclass(frozen=True)
class Cached:
    """What an earlier compilation made, which may or may not serve."""

    image: Bytes
    packed: Stored | None = None


@dataclass(frozen=True)
class State:
    """What a kernel keeps between calls: dense arrays, by the position of their argument.

    The first code for a GPU that takes them makes each a `DeviceArray`.
    """

    arrays: dict[int, Any] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


_TryCall = Callable[[tuple[object, ...], object], Any]


def _take_turns(call: _TryCall, state: State) -> _TryCall:
    def call_alone(arguments: tuple[object, ...], out: object) -> Any:
        with state.lock:
            return call(arguments, out)

    return call_alone


class Code:
    """Loaded code, with its bound arguments and its state.

    Attributes:
        try_call: Runs it on `(arguments, out)` if they are dense NumPy arrays of exactly its
            types. Otherwise it does nothing and returns NotImplemented, and the caller may adapt
            the arrays or choose other code.
    """

    def __init__(
        self,
        recipe: _core.Recipe,
        originals: Mapping[int, Original],
        state: State,
        *,
        bound: Mapping[int, Array] | None = None,
        owns_bound: bool = False,
        cached: Cached | None = None,
    ) -> None:
        """`bound` has the arrays of `originals`, if they are at hand."""
        self.recipe, self.originals, self.state = recipe, originals, state
        core = cached and recipe.load(cached.image)
        packed = cached.packed if cached and core else None
        if cached and core:
            self._image = cached.image.tobytes() if len(cached.image) <= _MOST_KEPT_IMAGE else None
        else:
            with showing("compiling"):
                core, self._image = recipe.compile(_MOST_KEPT_IMAGE)
        self.core = core
        arguments = make_slots(core.arguments)
        omitted = {*originals, *state.arrays}
        self._arguments, self.device = arguments, core.accelerator
        self._places = [i for i in range(len(arguments)) if i not in omitted]
        self._free = [slot for i, slot in enumerate(arguments) if i not in omitted]
        self._results = [Slot(f"result {i}", t) for i, t in enumerate(core.results)]

        # Packing takes a snapshot of its own. Otherwise the kernel keeps a copy.
        kept: dict[int, Array | None] = dict.fromkeys(originals)
        dtypes = [slot.dtypes for slot in arguments + self._results]

        def fit(arrays: Mapping[int, Array], *, in_place: bool) -> dict[int, Array | None]:
            views = {index: arguments[index].view(value) for index, value in arrays.items()}
            return {
                index: array if in_place and is_dense(array) else arguments[index].copy(array)
                for index, array in views.items()
            }

        if not core.packs_stationary:
            given = read_originals(originals) if bound is None else bound
            kept |= fit(given, in_place=bound is None or owns_bound)
        elif not (packed and core.adopt_packed(packed.size, packed.read_into)):
            lending = borrow_originals(originals) if bound is None else nullcontext(dict(bound))
            with lending as lent, showing("packing the weights"):
                core.prepare(core.make_call(dtypes, kept | fit(lent, in_place=True)))
        self.try_call: _TryCall = lambda arguments, out: NotImplemented
        if self.device is None:
            states = {index: arguments[index].view(array) for index, array in state.arrays.items()}
            call = core.make_call(dtypes, kept | states).__call__
            self.try_call = _take_turns(call, state) if state.arrays else call
            return
        with state.lock:
            for index, array in state.arrays.items():
                if isinstance(array, np.ndarray):
                    state.arrays[index] = DeviceArray._upload(self.device, array)

    def make_image(self) -> bytes:
        """The machine code, for `Cached`. It is empty on a target that has no images."""
        if self._image is not None:
            return self._image
        with showing("compiling"):
            return self.recipe.compile(2**63)[1] or b""

    def adapt_and_call(self, arguments: tuple[object, ...], out: object) -> Any:
        """Views or copies each array as the code needs it, or says why it cannot."""
        if len(arguments) != len(self._free):
            raise Error(f"error: expected {len(self._free)} argument(s), got {len(arguments)}")
        if self.device is not None:
            with self.state.lock:
                return self._enqueue(self.device, arguments, out)

        inputs = []
        # Each of these pairs is the caller's array, and a stand-in to copy back.
        stand_ins: list[tuple[Array, Array]] = []
        for slot, value in zip(self._free, arguments, strict=True):
            array = slot.view(value, written=slot.writable)
            suits = is_dense(array) and not _overlaps(array, self.state.arrays.values())
            inputs.append(array if suits else slot.copy(array))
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
        values = self._list_outputs(out)
        shapes = self._find_result_shapes(self._list_extents(inputs))
        outputs: list[Array] = []
        for slot, value, shape in zip(self._results, values, shapes, strict=True):
            array = slot.view(value, written=True, shape=shape)
            taken = [*inputs, *outputs, *self.state.arrays.values()]
            if is_dense(array) and not _overlaps(array, taken):
                outputs.append(array)
            else:
                outputs.append(slot.empty(shape))
                stand_ins.append((array, outputs[-1]))
        return tuple(outputs)

    def _list_outputs(self, out: object) -> Sequence[object]:
        values = out if isinstance(out, tuple | list) else (out,)
        if len(values) != len(self._results):
            raise Error(f"error: out needs {len(self._results)} array(s), got {len(values)}")
        return values

    def _list_extents(self, inputs: Sequence[Array | DeviceView]) -> list[int]:
        return [
            extent
            for slot, array in zip(self._free, inputs, strict=True)
            if slot.has_bounds
            for own, extent in zip(slot.shape, array.shape, strict=True)
            if own == -1
        ]

    def _find_result_shapes(self, extents: list[int]) -> list[tuple[int, ...]]:
        found = iter(self.core.find_result_extents(extents) if extents else ())
        return [
            tuple(next(found) if extent == -1 else extent for extent in slot.shape)
            for slot in self._results
        ]

    def _enqueue(
        self, device: _core.Accelerator, arguments: tuple[object, ...], out: object
    ) -> Any:
        """A result is on the device if any of the arguments is."""
        pairs = zip(self._free, arguments, strict=True)
        inputs = [view_for(slot, value, written=slot.writable) for slot, value in pairs]
        extents = self._list_extents(inputs)
        shapes = list(zip(self._results, self._find_result_shapes(extents), strict=True))
        results: Sequence[object]
        if out is not None:
            results = self._list_outputs(out)
        elif any(isinstance(each, DeviceView) for each in inputs):
            results = [DeviceArray(device, shape, slot.dtypes[0]) for slot, shape in shapes]
        else:
            results = [slot.empty(shape) for slot, shape in shapes]

        slots = self._arguments + self._results
        views = dict(zip(self._places, inputs, strict=True))
        views |= {i: view_for(slots[i], array) for i, array in self.state.arrays.items()}
        for i, ((slot, shape), value) in enumerate(zip(shapes, results, strict=True)):
            views[len(self._arguments) + i] = view_for(slot, value, written=True, shape=shape)
        written = [i for i in views if slots[i].writable or i >= len(self._arguments)]
        for i, j in ((i, j) for i in written if isinstance(views[i], DeviceView) for j in views):
            if i != j and share_memory(views[i], views[j]):
                raise Error(f"error: {slots[i].name} is written, and overlaps {slots[j].name}")

        arrays = [(0, False)] * len(slots)
        stand_ins: dict[int, Array] = {}
        for i, view in views.items():
            if isinstance(view, DeviceView):
                arrays[i] = view.address, True
            else:
                dense = view if is_dense(view) else stand_ins.setdefault(i, slots[i].copy(view))
                arrays[i] = dense.ctypes.data, False
        self.core.enqueue(arrays, extents, find_stream())
        for i in stand_ins.keys() & written:
            if isinstance(view := views[i], np.ndarray):
                np.copyto(view, stand_ins[i], casting="unsafe")
        if out is not None or not results:
            return out
        return results[0] if len(results) == 1 else tuple(results)


def _overlaps(array: Array, others: Iterable[Array]) -> bool:
    return any(np.may_share_memory(array, other) for other in others)
