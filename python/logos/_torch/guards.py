"""What a trace assumed of its dynamic extents."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import sympy
import torch
from torch.utils._sympy.functions import IsNonOverlappingAndDenseIndicator

from logos._torch import places, sizes
from logos._torch.writer import Refusal, Tensor, define, get_body


@dataclass(frozen=True)
class Assumptions:
    """Conditions on the arguments' extents, which are symbols such as `argument0.shape[1]`."""

    # The position and the dimension that each symbol stands for.
    extents: dict[Any, tuple[int, int]]
    # What torch.export guards.
    guarded: list[Any]
    # What it took for granted.
    decided: list[Any]


@contextmanager
def record_decisions() -> Iterator[list[Any]]:
    """Collects the conditions on extents that the model's own code branches on.

    torch.export takes every dynamic extent to be at least 2, and records no guard that follows
    from that. It still accepts 0 and 1, as Logos must for a batch of one.
    """
    decisions: list[Any] = []
    decide = torch.SymBool.__bool__

    def record(value: Any) -> bool:
        condition = value != 0 if isinstance(value, torch.SymInt) else value
        if isinstance(condition, bool):
            return condition
        expression, outcome = condition.node.expr, bool(decide(condition))
        if places.is_model(sys._getframe(1).f_code.co_filename):
            decisions.append(expression if outcome else sympy.Not(expression))
        return outcome

    with (
        patch.object(torch.SymBool, "__bool__", record),
        patch.object(torch.SymInt, "__bool__", record),
    ):
        yield decisions


def find_squeezes(program: Any) -> Iterator[Any]:
    """The conditions under which `squeeze` keeps the dynamic dimensions that it kept."""
    for module in program.graph_module.modules():
        for node in module.graph.nodes:
            if str(node.target).startswith("aten.squeeze"):
                shape = node.args[0].meta["val"].shape
                dims = node.args[1] if node.args[1:] else range(len(shape))
                for dim in [dims] if isinstance(dims, int) else dims:
                    if shape and isinstance(shape[dim], torch.SymInt):
                        yield sympy.Ne(shape[dim].node.expr, 1)


def list_guards(program: Any) -> list[Any]:
    """The conditions on its symbols that the trace of a program with dynamic extents relied on."""
    guards = [guard.expr for guard in _find_shape_environment(program).guards]
    # No value depends on how PyTorch would have laid out a tensor.
    return [guard for guard in guards if not guard.has(IsNonOverlappingAndDenseIndicator)]


def enforce(
    program: Any,
    arguments: dict[int, Tensor],
    decisions: list[Any],
    requirements: dict[Any, str] | None,
) -> Assumptions:
    """Gives each symbol its value from the arguments, and asserts all that the trace assumed.

    `requirements` are as in `Capture`.
    """
    environment = _find_shape_environment(program)
    if environment is None:
        return Assumptions({}, [], [])
    extents, roots, guarded = _read_extents(arguments)
    if requirements is not None:
        for condition, complaint in requirements.items():
            sizes.require(condition, complaint)
        return Assumptions(extents, [], [])
    guarded += list_guards(program)
    for ranges in (program.range_constraints, environment.var_to_range):
        for size, bounds in ranges.items():
            # torch.export gives 2 as the bound of an extent that has none.
            if bounds.lower > 2:
                guarded.append(size >= bounds.lower)
            if bounds.upper.is_Integer:
                guarded.append(size <= bounds.upper)
    # SymPy answers `n == 0` at once, so a decision that names nothing may rest on any extent.
    if sympy.true in decisions:
        decisions = [*decisions, *(extent > 0 for extent in extents)]

    def rewrite(conditions: list[Any]) -> list[Any]:
        rewritten = (environment.replace(sympy.sympify(c)).xreplace(roots) for c in conditions)
        # Other symbols come from data, and the graph has assertions of its own for them.
        known = get_body().symbols.keys()
        return [each for each in dict.fromkeys(rewritten) if each.free_symbols <= known]

    assumptions = Assumptions(extents, rewrite(guarded), rewrite(decisions))
    for condition in dict.fromkeys(assumptions.guarded + assumptions.decided):
        sizes.require(condition, f"the module was exported for {_spell(condition)}")
    return assumptions


def _read_extents(
    arguments: dict[int, Tensor],
) -> tuple[dict[Any, tuple[int, int]], dict[Any, Any], list[Any]]:
    """Returns their symbols, those of torch.export in terms of them, and how they must agree."""
    symbols, extents, traced = get_body().symbols, {}, {}
    for position, argument in arguments.items():
        for dim, size in enumerate(argument.shape):
            if not isinstance(size, int):
                extent = sympy.Symbol(f"argument{position}.shape[{dim}]", integer=True)
                extents[extent], traced[extent] = (position, dim), size
                index = define(f"arith.constant {dim} : index")
                index = define(f"tensor.dim {argument.name}, {index} : {argument.spell()}")
                symbols[extent] = define(f"arith.index_cast {index} : index to i64")

    roots = {}
    for extent, size in sorted(traced.items(), key=lambda pair: not pair[1].is_Symbol):
        for symbol in size.free_symbols - symbols.keys():
            # A derived dimension, such as 2 * n + 1, may be all that gives n.
            scale, offset = size.diff(symbol), size.subs(symbol, 0)
            if not scale.is_Integer or not offset.is_Integer:
                raise Refusal(f"{extent} is {size}, from which {symbol} cannot be found")
            roots[symbol] = (extent - offset) // scale
            symbols[symbol] = sizes.compute(roots[symbol])
    return extents, roots, [sympy.Eq(extent, size) for extent, size in traced.items()]


def _spell(condition: Any) -> str:
    if isinstance(condition, sympy.Rel):
        return f"{condition.lhs} {condition.rel_op} {condition.rhs}"
    return str(condition)


def _find_shape_environment(program: Any) -> Any:
    for node in program.graph.find_nodes(op="placeholder"):
        value = node.meta.get("val")
        for size in value.shape if isinstance(value, torch.Tensor) else [value]:
            if isinstance(size, torch.SymInt):
                return size.node.shape_env
    return None
