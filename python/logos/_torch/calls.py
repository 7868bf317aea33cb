"""Kernels that are called as their module was, where that is not as their program is."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from logos import _nesting
from logos._budget import Measured
from logos._code import Code
from logos._core import Error
from logos._device import DeviceView, share_memory, view_anywhere
from logos._kernel import DynamicKernel, Kernel

Extents = tuple[int, ...]


@dataclass(frozen=True)
class Convention:
    """How a module's inputs and results, flattened, differ from its program's."""

    # The name and the nesting of each example.
    names: list[str]
    parts: list[_nesting.Nesting]
    inputs: int
    # The `repr` of the values that the trace took for constants. The program lacks them.
    fixed: dict[int, str]
    # The inputs that the module changes in place.
    written: list[int]
    # The results that are None, which the program lacks too.
    absent: list[int]
    results: int
    # Whether the example was contiguous, for each input that an op in place may reach.
    layouts: dict[int, bool]

    @property
    def is_plain(self) -> bool:
        is_flat = all(part is None for part in self.parts)
        return is_flat and not (self.fixed or self.written or self.absent or self.layouts)

    def renumber(self, arrays: dict[int, object]) -> dict[int, object]:
        """Turns positions among the module's inputs into positions among the program's."""
        self._check_fixed(arrays)
        return {
            position - sum(other < position for other in self.fixed): array
            for position, array in arrays.items()
            if position not in self.fixed
        }

    def pass_arguments(
        self, arguments: tuple[object, ...], keywords: Mapping[str, object], bound: set[int]
    ) -> dict[int, object]:
        """Checks a call's arguments, and returns those that the program takes, by position."""
        is_nested = any(
            isinstance(value, list | tuple | Mapping) or _nesting.is_nested(value, part)
            for value, part in zip(arguments, self.parts, strict=False)
        )
        if keywords or is_nested:
            given = self._match_parts(arguments, keywords, bound)
        else:
            given = self._match_flat(list(arguments), bound)
        self._check_fixed(given)
        self._check_apart(given)
        self._check_layouts(given)
        return {position: value for position, value in given.items() if position not in self.fixed}

    def add_absent(self, result: Any) -> Any:
        if not self.absent:
            return result
        present = self.results - len(self.absent)
        results = list(result or ()) if present != 1 else [result]
        for position in self.absent:
            results.insert(position, None)
        return tuple(results) if len(results) > 1 else None

    def _match_flat(self, values: list[object], bound: set[int]) -> dict[int, object]:
        free = [position for position in range(self.inputs) if position not in bound]
        if len(values) != len(free):
            tensors = [position for position in free if position not in self.fixed]
            if len(values) != len(tensors):
                raise Error(f"error: expected {len(free)} argument(s), got {len(values)}")
            free = tensors
        return dict(zip(free, values, strict=True))

    def _match_parts(
        self, arguments: tuple[object, ...], keywords: Mapping[str, object], bound: set[int]
    ) -> dict[int, object]:
        """Matches whole arguments, as Python does. Those that are bound are left out."""
        places, start = {}, 0
        for name, part in zip(self.names, self.parts, strict=True):
            own = range(start, start := start + len(list(_nesting.name_leaves(name, part))))
            if not own or not bound.issuperset(own):
                places[name] = own, part
        if len(arguments) > len(places):
            raise Error(f"error: expected {len(places)} argument(s), got {len(arguments)}")
        values = dict(zip(places, arguments, strict=False))
        for name in keywords:
            if name in values:
                raise Error(f"error: the argument '{name}' is given twice")
            if name not in places:
                raise Error(f"error: there is no argument '{name}' among {', '.join(places)}")
        values |= keywords
        given: dict[int, object] = {}
        for name, (own, part) in places.items():
            if name in values:
                given |= zip(own, _nesting.flatten(values[name], part), strict=True)
            elif not self.fixed.keys() >= set(own):
                raise Error(f"error: the argument '{name}' is missing")
        if twice := bound & given.keys():
            raise Error(f"error: argument {min(twice)} is bound, so pass the others one by one")
        return given

    def _check_fixed(self, given: dict[int, object]) -> None:
        for position in self.fixed.keys() & given.keys():
            value, fixed = given[position], self.fixed[position]
            value = value.item() if isinstance(value, np.generic) else value
            # This tells 1 from 1.0 and 0.0 from -0.0, and finds NaN equal to itself.
            if repr(value) != fixed:
                raise Error(
                    f"error: argument {position} was {fixed} when the module was exported, and "
                    f"cannot be {value!r}; make it a tensor, or export the module again"
                )

    def _check_layouts(self, given: dict[int, object]) -> None:
        """Strides decide whether `reshape` and `contiguous` give a view, and so what is changed."""
        for position in self.layouts.keys() & given.keys():
            array = view_anywhere(given[position], f"argument {position}")
            if array is None:
                continue
            if (isinstance(array, DeviceView) or array.flags.c_contiguous) != self.layouts[
                position
            ]:
                raise Error(
                    f"error: the module works in place on argument {position} or on a copy of it, "
                    "so that must be contiguous exactly if its example was"
                )

    def _check_apart(self, given: dict[int, object]) -> None:
        """The trace took each input to have memory of its own."""
        if not self.written:
            return
        arrays = {i: view_anywhere(value, f"argument {i}") for i, value in given.items()}
        for position in self.written:
            changed = arrays.get(position)
            for other, array in arrays.items():
                if other == position or changed is None or array is None:
                    continue
                if share_memory(changed, array):
                    raise Error(
                        f"error: the module changes argument {position} in place, so that cannot "
                        f"share memory with argument {other}"
                    )


class Detour:
    """Other kernels of a module, for extents that its first trace does not cover."""

    def __init__(
        self, places: list[tuple[int, int]], known: Mapping[Extents, Kernel] | None = None
    ) -> None:
        """`places` has the position and the dimension of each dynamic extent."""
        self.places, self._known = places, known or {}

    def find_kernel(self, arguments: dict[int, object]) -> Kernel | None:
        """The kernel for these inputs, unless they are for the first trace to take or refuse."""
        extents = []
        for position, dim in self.places:
            array = view_anywhere(arguments.get(position), f"argument {position}")
            if array is None or len(array.shape) <= dim:
                return None
            extents.append(array.shape[dim])
        return self._find(tuple(extents))

    def list_kernels(self) -> list[tuple[Extents, Kernel]]:
        return list(self._known.items())

    def _find(self, extents: Extents) -> Kernel | None:
        return self._known.get(extents)


class ModuleKernel(Kernel):
    """It also takes its arguments by name."""

    def __init__(
        self,
        kernel: Kernel,
        convention: Convention,
        bound: set[int],
        detour: Detour | None,
        states: dict[str, int],
    ) -> None:
        self._kernel = self._called = kernel
        self._convention, self._omitted, self._detour = convention, bound, detour
        self._states = states
        self._is_direct = convention.is_plain and not detour

    def __call__(self, /, *arguments: object, out: Any = None, **keywords: object) -> Any:
        if self._is_direct and not keywords:
            return self._kernel(*arguments, out=out)
        if out is not None and "out" in self._convention.names[len(arguments) :]:
            keywords, out = {**keywords, "out": out}, None
        passed = self._convention.pass_arguments(arguments, keywords, self._omitted)
        other = self._detour and self._detour.find_kernel(passed)
        self._called = kernel = other or self._kernel
        result = kernel(*passed.values(), out=out)
        return self._convention.add_absent(result) if out is None and not other else result

    @property
    def state(self) -> Mapping[Any, Any]:
        arrays = self._kernel.state
        return MappingProxyType({name: arrays[index] for name, index in self._states.items()})

    def ir(self, stage: str = "input") -> str:
        return self._called.ir(stage)

    def _get_code(self) -> Code:
        return self._called._get_code()

    def _get_measured(self) -> Measured:
        return self._called._get_measured()


class _DynamicModuleKernel(ModuleKernel, DynamicKernel):
    def specialize(self, /, *arguments: object, **keywords: object) -> Kernel:
        passed = self._convention.pass_arguments(arguments, keywords, self._omitted)
        if other := self._detour and self._detour.find_kernel(passed):
            return other
        assert isinstance(self._kernel, DynamicKernel)
        static = self._kernel.specialize(*passed.values())
        return ModuleKernel(static, self._convention, self._omitted, None, self._states)


def adapt(
    kernel: Kernel,
    convention: Convention,
    bound: set[int],
    detour: Detour | None,
    states: dict[str, int],
) -> Kernel:
    """`bound` are the module's inputs that calls leave out, and `states` is as in `Program`."""
    kind = _DynamicModuleKernel if isinstance(kernel, DynamicKernel) else ModuleKernel
    return kind(kernel, convention, bound, detour, states)
