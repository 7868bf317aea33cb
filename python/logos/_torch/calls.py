"""Kernels that are called as their module was, where that is not as their program is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from logos._arrays import Array, view_memory
from logos._code import Code
from logos._core import Error
from logos._kernel import DynamicKernel, Kernel


@dataclass(frozen=True)
class Convention:
    """How a module's inputs and results, flattened, differ from its program's."""

    # PyTorch's TreeSpec of the example's arguments and keywords.
    structure: Any
    inputs: int
    # The Python values that the trace took for constants, by position. The program lacks them.
    fixed: dict[int, object]
    # The inputs that the module changes in place.
    written: list[int]
    # The results that are None, which the program lacks too.
    absent: list[int]
    results: int
    # Whether the example was contiguous, for each input that an op in place may reach.
    layouts: dict[int, bool]

    @property
    def parts(self) -> list[Any]:
        """The structure of each example."""
        return [part for half in self.structure.children() for part in half.children()]

    @property
    def is_plain(self) -> bool:
        is_flat = all(part.is_leaf() for part in self.parts)
        return is_flat and not (self.fixed or self.written or self.absent or self.layouts)

    def renumber(self, arrays: Any) -> Any:
        """Turns positions among the module's inputs into positions among the program's."""
        if not isinstance(arrays, dict) or not all(isinstance(key, int) for key in arrays):
            return arrays
        self._check_fixed(arrays)
        return {
            position - sum(other < position for other in self.fixed): array
            for position, array in arrays.items()
            if position not in self.fixed
        }

    def pass_arguments(self, arguments: tuple[object, ...], bound: set[int]) -> dict[int, object]:
        """Checks a call's arguments, and returns those that the program takes, by position."""
        values = list(arguments)
        if not bound and any(isinstance(value, list | tuple | dict) for value in values):
            values = self._flatten(values)
        free = [position for position in range(self.inputs) if position not in bound]
        if len(values) != len(free):
            tensors = [position for position in free if position not in self.fixed]
            if len(values) != len(tensors):
                raise Error(f"error: expected {len(free)} argument(s), got {len(values)}")
            free = tensors
        given = dict(zip(free, values, strict=True))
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

    def _flatten(self, values: list[object]) -> list[object]:
        try:
            pairs = zip(self.parts, values, strict=True)
            leaves = [leaf for part, value in pairs for leaf in part.flatten_up_to(value)]
        except ValueError as error:
            raise Error(f"error: the arguments are not nested as the examples: {error}") from None
        from torch.utils._pytree import tree_leaves

        # The module may have gone through a dict in its order.
        if list(map(id, leaves)) != list(map(id, tree_leaves(values))):
            raise Error("error: the keys of a dict are not in the order of the example's")
        return leaves

    def _check_fixed(self, given: dict[int, object]) -> None:
        for position in self.fixed.keys() & given.keys():
            value, fixed = given[position], self.fixed[position]
            value = value.item() if isinstance(value, np.generic) else value
            # This tells 1 from 1.0 and 0.0 from -0.0, and finds NaN equal to itself.
            if repr(value) != repr(fixed):
                raise Error(
                    f"error: argument {position} was {fixed!r} when the module was exported, and "
                    f"cannot be {value!r}; make it a tensor, or export the module again"
                )

    def _check_layouts(self, given: dict[int, object]) -> None:
        """Strides decide whether `reshape` and `contiguous` give a view, and so what is changed."""
        for position in self.layouts.keys() & given.keys():
            array = view_memory(given[position], f"argument {position}")
            if array is not None and array.flags.c_contiguous != self.layouts[position]:
                raise Error(
                    f"error: the module works in place on argument {position} or on a copy of it, "
                    "so that must be contiguous exactly if its example was"
                )

    def _check_apart(self, given: dict[int, object]) -> None:
        """The trace took each input to have memory of its own."""
        if not self.written:
            return
        arrays = {i: view_memory(value, f"argument {i}") for i, value in given.items()}
        for position in self.written:
            changed = arrays.get(position)
            for other, array in arrays.items():
                if other == position or changed is None or array is None:
                    continue
                if np.shares_memory(changed, array):
                    raise Error(
                        f"error: the module changes argument {position} in place, so that cannot "
                        f"share memory with argument {other}"
                    )


# Finds another kernel of the module for some inputs, or None if the first one serves.
Detour = Callable[[dict[int, object]], Kernel | None]


class _ModuleKernel(Kernel):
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
        self.measured_error = kernel.measured_error

    def __call__(self, *arguments: object, out: Any = None) -> Any:
        passed = self._convention.pass_arguments(arguments, self._omitted)
        other = self._detour and self._detour(passed)
        self._called = kernel = other or self._kernel
        result = kernel(*passed.values(), out=out)
        self.measured_error = kernel.measured_error
        return self._convention.add_absent(result) if out is None and not other else result

    @property
    def state(self) -> Mapping[Any, Array]:
        arrays = self._kernel.state
        return MappingProxyType({name: arrays[index] for name, index in self._states.items()})

    def ir(self, stage: str = "input") -> str:
        return self._called.ir(stage)

    def _get_code(self) -> Code:
        return self._called._get_code()


class _DynamicModuleKernel(_ModuleKernel, DynamicKernel):
    def specialize(self, *arguments: object) -> Kernel:
        passed = self._convention.pass_arguments(arguments, self._omitted)
        if other := self._detour and self._detour(passed):
            return other
        assert isinstance(self._kernel, DynamicKernel)
        static = self._kernel.specialize(*passed.values())
        return _ModuleKernel(static, self._convention, self._omitted, None, self._states)


def adapt(
    kernel: Kernel,
    convention: Convention,
    bound: set[int],
    detour: Detour | None,
    states: dict[str, int],
) -> Kernel:
    """`bound` are the module's inputs that calls leave out, and `states` is as in `Program`."""
    if convention.is_plain and not detour and not states:
        return kernel
    kind = _DynamicModuleKernel if isinstance(kernel, DynamicKernel) else _ModuleKernel
    return kind(kernel, convention, bound, detour, states)
