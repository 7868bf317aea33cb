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

from logos._cache import Cache
from logos._core import Error
from logos._kernel import Kernel
from logos._torch.calls import Detour, Extents
from logos._torch.program import Program
from logos._torch.weights import view_bytes


class _Retracer(Detour):
    """Holds a copy of the module that shares its tensors, and notices if those change."""

    def __init__(
        self,
        module: Any,
        program: Program,
        build: Callable[[Any, Any, Any], Kernel],
        *,
        takes_all: bool,
    ) -> None:
        super().__init__(list(program.assumptions.extents.values()))
        self._weights = program.weights
        tensors = [*module.parameters(), *module.buffers(), *self._weights]
        self._module = copy.deepcopy(module, {id(tensor): tensor for tensor in tensors})
        self._checksums = self._find_checksums()
        self._examples, self._structure = pytree.tree_flatten(program.examples)
        self._assumptions, self._build, self._takes_all = program.assumptions, build, takes_all
        self._kernels = Cache[list[Kernel]]()

    def list_kernels(self) -> list[tuple[Extents, Kernel]]:
        return [(key, kernel) for key, found in self._kernels.list_items() for kernel in found]

    def _find(self, extents: Extents) -> Kernel | None:
        if min(extents) > 1 and not self._takes_all:
            return None
        values = dict(zip(self._assumptions.extents, extents, strict=True))
        return next(iter(self._kernels.get(extents, lambda: self._trace(values))), None)

    def _trace(self, values: dict[Any, int]) -> list[Kernel]:
        def hold(conditions: list[Any]) -> bool:
            return all(condition.subs(values) is sympy.true for condition in conditions)

        is_guarded, is_decided = hold(self._assumptions.guarded), hold(self._assumptions.decided)
        if (is_guarded and is_decided) or not (is_guarded or self._takes_all):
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
        return [self._build(self._module, arguments, keywords)]

    def _find_checksums(self) -> list[int]:
        return [zlib.crc32(view_bytes(each)) for each in self._weights]


def make_detour(
    module: Any, program: Program, build: Callable[[Any, Any, Any], Kernel], *, takes_all: bool
) -> Detour | None:
    """Without one, the program's own assertions refuse such a call.

    With `takes_all` it also serves any other extents for which the trace does not hold.
    """
    assumptions = program.assumptions
    sets_one_apart = any(
        condition not in assumptions.guarded and condition.subs(extent, 1) is sympy.false
        for condition in assumptions.decided
        for extent in condition.free_symbols
    )
    # Another kernel would have other state.
    if program.states or not (sets_one_apart or (takes_all and assumptions.extents)):
        return None
    try:
        return _Retracer(module, program, build, takes_all=takes_all)
    except (TypeError, RuntimeError):
        # The module holds something that cannot be copied.
        return None
