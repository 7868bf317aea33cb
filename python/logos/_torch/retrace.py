"""Traces a module again for an extent of 1, if it treats that apart.

A decoder does, for one token. torch.export accepts such a call, and answers it with the branch that
it traced for longer ones.
"""

import copy
import zlib
from collections.abc import Callable
from typing import Any

import sympy
from torch.utils import _pytree as pytree

from logos._arrays import view_memory
from logos._cache import Cache
from logos._core import Error
from logos._kernel import Kernel
from logos._torch.calls import Detour
from logos._torch.program import Program
from logos._torch.weights import view_bytes

_CACHED_SHAPES = 128


class _Retracer:
    """Holds a copy of the module that shares its tensors, and notices if those change."""

    def __init__(
        self,
        module: Any,
        program: Program,
        build: Callable[[Any, object], Kernel],
    ) -> None:
        self._weights = program.weights
        tensors = [*module.parameters(), *module.buffers(), *self._weights]
        self._module = copy.deepcopy(module, {id(tensor): tensor for tensor in tensors})
        self._checksums = self._find_checksums()
        self._examples, self._structure = pytree.tree_flatten(program.examples)
        self._assumptions, self._build = program.assumptions, build
        self._kernels = Cache[list[Kernel]](_CACHED_SHAPES)

    def find_kernel(self, arguments: dict[int, object]) -> Kernel | None:
        """The kernel for these inputs, unless they are for the first trace to take or refuse."""
        values = {}
        for extent, (position, dim) in self._assumptions.extents.items():
            array = view_memory(arguments.get(position), f"argument {position}")
            if array is None or array.ndim <= dim:
                return None
            values[extent] = array.shape[dim]
        if min(values.values()) > 1:
            return None
        return next(
            iter(self._kernels.get(tuple(values.values()), lambda: self._trace(values))), None
        )

    def _trace(self, values: dict[Any, int]) -> list[Kernel]:
        def hold(conditions: list[Any]) -> bool:
            return all(condition.subs(values) is sympy.true for condition in conditions)

        if hold(self._assumptions.decided) or not hold(self._assumptions.guarded):
            return []
        if self._find_checksums() != self._checksums:
            raise Error(
                "error: the module must be traced again for an extent of 0 or 1, but its weights "
                "have changed since it was compiled"
            )
        examples = list(self._examples)
        for extent, (position, dim) in self._assumptions.extents.items():
            shape = list(examples[position].shape)
            shape[dim] = values[extent]
            examples[position] = examples[position].new_zeros(shape)
        arguments, keywords = pytree.tree_unflatten(examples, self._structure)
        return [self._build(self._module, keywords or arguments)]

    def _find_checksums(self) -> list[int]:
        return [zlib.crc32(view_bytes(each)) for each in self._weights]


def make_detour(
    module: Any, program: Program, build: Callable[[Any, object], Kernel]
) -> Detour | None:
    """Without one, the program's own assertions refuse such a call."""
    assumptions = program.assumptions
    # Another kernel would have other state.
    if program.states or not any(
        condition not in assumptions.guarded and condition.subs(extent, 1) is sympy.false
        for condition in assumptions.decided
        for extent in condition.free_symbols
    ):
        return None
    try:
        return _Retracer(module, program, build).find_kernel
    except (TypeError, RuntimeError):
        # The module holds something that cannot be copied.
        return None
