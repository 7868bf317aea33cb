"""Turns an ExportedProgram back into a module and its examples, to be traced as any other.

That trace finds again the conditions on extents, which a program that was saved has only as text.
"""

from typing import Any

import torch
from torch.export import Dim
from torch.export.graph_signature import InputKind
from torch.utils import _pytree as pytree

from logos._core import Error


def _list_inputs(program: Any) -> list[Any]:
    nodes, specs = program.graph.find_nodes(op="placeholder"), program.graph_signature.input_specs
    return [
        node.meta.get("val", getattr(spec.arg, "value", None))
        for node, spec in zip(nodes, specs, strict=True)
        if spec.kind == InputKind.USER_INPUT
    ]


def _describe_extent(size: Any, ranges: dict[Any, Any]) -> Any:
    if not isinstance(size, torch.SymInt) or size.node.expr.is_Integer:
        return None
    bounds = ranges.get(size.node.expr) or size.node.shape_env.bound_sympy(size.node.expr)
    return Dim.AUTO(
        min=int(bounds.lower) if bounds.lower > 2 else None,
        max=int(bounds.upper) if bounds.upper.is_Integer else None,
    )


def unpack(program: Any, call: Any, dynamic_shapes: Any) -> tuple[Any, Any, Any]:
    """Returns the module, its arguments and keywords, and their dynamic extents."""
    inputs = _list_inputs(program)
    if inputs and not any(call):
        if program.example_inputs is None:
            raise Error("error: the ExportedProgram holds no examples, so give example_inputs")
        call = program.example_inputs
    call = pytree.tree_map_only(torch.Tensor, torch.Tensor.detach, call)
    if dynamic_shapes is None and program.range_constraints:
        # A call may give its keywords in any order.
        order = program.call_spec.in_spec.child(1).context
        examples = pytree.tree_leaves((call[0], [call[1].get(name) for name in order]))
        if len(examples) != len(inputs):
            raise Error(f"error: expected {len(inputs)} example(s), got {len(examples)}")
        dynamic_shapes = torch.export.ShapesCollection()
        for example, traced in zip(examples, inputs, strict=True):
            if isinstance(example, torch.Tensor) and isinstance(traced, torch.Tensor):
                ranges = program.range_constraints
                dynamic_shapes[example] = [_describe_extent(size, ranges) for size in traced.shape]
    return program.module(), call, dynamic_shapes
