"""Traces a module into a graph of functional ATen ops."""

import operator
import re
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import torch
from torch._decomp import get_decompositions
from torch.export.graph_signature import InputKind
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils import _pytree as pytree

from logos import _nesting
from logos._core import Error
from logos._progress import showing
from logos._torch import guards, places, state
from logos._torch.rules import find_rule

# Ops that Core ATen keeps or lacks, and that PyTorch can write in terms of simpler ones.
_ALSO_DECOMPOSED = (
    *("native_batch_norm", "_native_batch_norm_legit", "_native_batch_norm_legit_functional"),
    *("_batch_norm_no_update", "addmv", "dist"),
    *("upsample_nearest2d", "upsample_bilinear2d", "upsample_bicubic2d", "upsample_trilinear3d"),
    *("grid_sampler_2d", "narrow_copy", "unbind_copy", "as_strided_copy", "ldexp", "bucketize"),
    *("tril_indices", "triu_indices", "_addmm_activation", "is_same_size"),
    "_batch_norm_with_update_functional",
)


@dataclass(frozen=True)
class Capture:
    """An ExportedProgram, and the conditions on its extents that it does not itself record."""

    program: Any
    decisions: list[Any]
    # Where the module's `forward` starts.
    place: places.Place | None
    # As in `Convention`.
    names: list[str]
    parts: list[_nesting.Nesting]
    layouts: dict[int, bool]
    # If given, these are asserted in place of the trace's own conditions, each with its complaint.
    requirements: dict[Any, str] | None = None
    # The inputs that stand only for their length. The program takes that number.
    lengths: frozenset[int] = frozenset()
    # For each of the module's inputs that is state, the result that replaces it.
    replaced: dict[int, int] = field(default_factory=dict)


@cache
def _list_decompositions(is_dynamic: bool) -> dict[Any, Any]:
    table = torch.export.default_decompositions().materialize()
    table = table | get_decompositions([getattr(torch.ops.aten, name) for name in _ALSO_DECOMPOSED])
    # These two flatten the batch into the rows, which suits all but a library's loop over it.
    flattening = (
        () if is_dynamic else (torch.ops.aten.linear.default, torch.ops.aten.matmul.default)
    )
    return {op: rule for op, rule in table.items() if op in flattening or not find_rule(op)}


# PyTorch keeps only the overload with a message from being dropped as unused.
torch.fx.node.has_side_effect(torch.ops.aten._assert_async.default)


def _copy_example(tensor: Any, *, keeps_gaps: bool) -> Any:
    """Examples that share memory would become one input. A copy also has no lazy negation."""
    copy = tensor.detach().clone()
    if not keeps_gaps or copy.layout != torch.strided or tensor.is_contiguous():
        return copy
    if copy.stride() == tensor.stride() or 0 in tensor.stride():
        return copy
    return copy.new_empty_strided(tensor.shape, tensor.stride()).copy_(copy)


def _refuse_unfaithful_ops(program: Any) -> None:
    """Finds the ops whose decomposition would not compute what they do."""
    inputs = program.graph.find_nodes(op="placeholder")
    tensors = [value for node in inputs if isinstance(value := node.meta.get("val"), torch.Tensor)]
    for node in program.graph.nodes:
        op, reason = str(node.target), None
        if op.startswith("aten.as_strided"):
            if any(torch._C._is_alias_of(node.args[0].meta["val"], each) for each in tensors):
                reason = "it depends on how an input lies in memory"
        elif re.match(r"aten\._?upsample_(?!nearest)", op):
            if not node.meta["val"].is_floating_point():
                reason = "PyTorch interpolates integers in a fixed point of its own"
        elif op.startswith("aten._scaled_dot_product_flash"):
            reason = "its second result is internal; call scaled_dot_product_attention"
        if reason:
            raise places.complain(places.find_node(node), f"cannot compile {op}: {reason}")


def _find_layouts(program: Any) -> dict[int, bool]:
    """Follows each op that works in place back through all that may be views, to an input."""
    specs = program.graph_signature.input_specs
    inputs = [spec.arg.name for spec in specs if spec.kind == InputKind.USER_INPUT]

    def may_be_view(node: Any) -> bool:
        results = node.target._schema.returns if hasattr(node.target, "_schema") else []
        return node.target is operator.getitem or any(each.alias_info for each in results)

    layouts, examples = {}, pytree.tree_leaves(program.example_inputs)
    for node in program.graph.nodes:
        if hasattr(node.target, "_schema") and node.target._schema.is_mutable:
            while isinstance(node, torch.fx.Node) and may_be_view(node):
                node = node.args[0]
            if isinstance(node, torch.fx.Node) and node.name in inputs:
                position = inputs.index(node.name)
                layouts[position] = examples[position].is_contiguous()
    return layouts


def capture(module: Any, call: Any, dynamic_shapes: Any) -> Capture:
    """`call` is a tuple of example arguments, and a dict of keywords."""
    if not isinstance(module, torch.nn.Module):
        raise Error(f"error: expected a torch.nn.Module, but got {type(module).__name__}")
    try:
        # A collection knows its tensors by their identity.
        if isinstance(
            dynamic_shapes, torch.export.ShapesCollection | torch.export.AdditionalInputs
        ):
            dynamic_shapes = dynamic_shapes.dynamic_shapes(module, *call)
        # Strides with gaps would become symbols of their own.
        copy = partial(_copy_example, keeps_gaps=dynamic_shapes is None)
        call = pytree.tree_map_only(torch.Tensor, copy, call)
        # Any other attention kernel is traced with strides that its decomposition lacks.
        with showing("tracing the model"), torch.no_grad(), sdpa_kernel(SDPBackend.MATH):
            with guards.record_decisions() as decisions, state.record_changes(module) as changed:
                program = torch.export.export(module, *call, dynamic_shapes=dynamic_shapes)
            state.refuse_state(module, program, changed)
            decisions += guards.find_squeezes(program)
            _refuse_unfaithful_ops(program)
            table = dict(_list_decompositions(dynamic_shapes is not None))
            layouts, place = _find_layouts(program), places.find_forward(module)
            names = program.module_call_graph[0].signature.forward_arg_names or []
            parts = [_nesting.describe(each, "torch") for each in (*call[0], *call[1].values())]
            program = program.run_decompositions(table)
            return Capture(program, decisions, place, list(names), parts, layouts)
    except Error:
        raise
    except Exception as error:
        complaint = f"cannot export {type(module).__name__}: {error}"
        raise places.complain(places.find_exception(error), complaint) from error
