"""What a trace assumed of its dynamic extents."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import sympy
import torch

from logos._torch import places, sizes
from logos._torch.writer import Refusal, Tensor, define, get_body


@contextmanager
def record_decisions() -> Iterator[list[Any]]:
    """Collects the conditions on extents that the model's own code branches on.

    torch.export takes every dynamic extent to be at least 2, and records no guard that follows
    from that. It still accepts 0 and 1, as Logos must for a batch of one.
    """
    decisions: list[Any] = []
    decide = torch.SymBool.__bool__

    def record(condition: Any) -> bool:
        expression = condition.node.expr
        outcome = bool(decide(condition))
        frame = sys._getframe(1)
        # The truth of a SymInt is found by a method of its own.
        if frame.f_code.co_name == "__bool__" and frame.f_back:
            frame = frame.f_back
        if places.is_model(frame.f_code.co_filename):
            decisions.append(expression if outcome else sympy.Not(expression))
        return outcome

    with patch.object(torch.SymBool, "__bool__", record):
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


def enforce(program: Any, arguments: dict[int, Tensor], assumed: list[Any]) -> None:
    """Gives each symbol its value from the arguments, and asserts all that the trace assumed."""
    symbols = get_body().symbols
    extents = [
        (f"argument{position}.shape[{dim}]", argument, dim, size)
        for position, argument in arguments.items()
        for dim, size in enumerate(argument.shape)
        if not isinstance(size, int)
    ]
    names, conditions = {}, []
    for label, argument, dim, size in sorted(extents, key=lambda each: not each[3].is_Symbol):
        index = define(f"arith.constant {dim} : index")
        extent = define(f"tensor.dim {argument.name}, {index} : {argument.spell()}")
        actual = sympy.Dummy(label, integer=True)
        symbols[actual] = define(f"arith.index_cast {extent} : index to i64")
        names[actual] = sympy.Symbol(label)
        for symbol in size.free_symbols - symbols.keys():
            # A derived dimension, such as 2 * n + 1, may be all that gives n.
            scale, offset = size.diff(symbol), size.subs(symbol, 0)
            if not scale.is_Integer or not offset.is_Integer:
                raise Refusal(f"{label} is {size}, from which {symbol} cannot be found")
            root = (actual - offset) // scale
            symbols[symbol], names[symbol] = sizes.compute(root), root.xreplace(names)
            if size == symbol:
                break
        else:
            conditions.append(sympy.Eq(actual, size))

    environment = _find_shape_environment(program)
    if environment is None:
        return
    # SymPy answers `n == 0` at once, so a decision that names nothing may rest on any extent.
    if sympy.true in assumed:
        conditions += [actual > 0 for actual in names if isinstance(actual, sympy.Dummy)]
    assumed = [*assumed, *(guard.expr for guard in environment.guards)]
    for ranges in (program.range_constraints, environment.var_to_range):
        for size, bounds in ranges.items():
            # torch.export gives 2 as the bound of an extent that has none.
            if bounds.lower > 2:
                assumed.append(size >= bounds.lower)
            if bounds.upper.is_Integer:
                assumed.append(size <= bounds.upper)
    conditions += [environment.replace(sympy.sympify(each)) for each in assumed]
    for condition in dict.fromkeys(conditions):
        # The other symbols come from data, and the graph has assertions of its own for them.
        if condition.free_symbols <= symbols.keys():
            sizes.require(condition, f"the module was exported for {condition.xreplace(names)}")


def _find_shape_environment(program: Any) -> Any:
    for node in program.graph.find_nodes(op="placeholder"):
        value = node.meta.get("val")
        for size in value.shape if isinstance(value, torch.Tensor) else [value]:
            if isinstance(size, torch.SymInt):
                return size.node.shape_env
    return None
