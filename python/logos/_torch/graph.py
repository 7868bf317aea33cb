"""Writes the nodes of a graph, each by its rule."""

import operator
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy
import torch
from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols
from torch.utils._pytree import tree_leaves

from logos._core import Error
from logos._torch import layout, pairs, places, sizes
from logos._torch.rules import find_rule, views
from logos._torch.values import Value, cast, define_value, get_type, nothing
from logos._torch.writer import (
    Refusal,
    Type,
    get_body,
    get_stored,
    new_name,
    spell_all,
    write,
)

_SCALARS = (torch.SymInt, torch.SymFloat, torch.SymBool, int, float, bool)
# Arguments that only say how a result is stored, which its type already does.
_STORAGE = frozenset(
    ("dtype", "layout", "device", "pin_memory", "memory_format", "non_blocking", "requires_grad")
)
# Assertions that the types, or those on scalars, already make.
_REDUNDANT = ("aten._assert_tensor_metadata", "aten.sym_constrain_range")


def read_type(example: Any, *, may_be_complex: bool = False) -> Type:
    """The type of a tensor of the trace."""
    if example.layout != torch.strided or example.is_nested or example.is_quantized:
        raise Refusal("Logos has only dense tensors")
    if free_unbacked_symbols(example.shape):
        raise Refusal("the shape of its result depends on the values of its operands")
    if example.is_complex() and not may_be_complex:
        raise Refusal(f"{example.dtype} must stay inside the module; use torch.view_as_real")
    get_stored(example.dtype.to_real())
    return get_type(example.shape, example.dtype)


def write_graph(module: Any, inputs: Sequence[Any]) -> list[Any]:
    """Returns the outputs of a GraphModule. Each input is a Value or a scalar.

    Raises:
        Error: With every op that is refused, so that a model can be mended in one go.
    """
    known = dict(zip(module.graph.find_nodes(op="placeholder"), inputs, strict=True))
    complaints: dict[str, Exception] = {}
    for node in module.graph.nodes:
        if node.op == "get_attr":
            known[node] = operator.attrgetter(node.target)(module)
        elif node.op == "call_function" and all(each in known for each in node.all_input_nodes):
            get_body().location = places.spell(places.find_node(node))
            arguments = torch.fx.node.map_arg((node.args, node.kwargs), known.__getitem__)
            try:
                known[node] = _write_node(node, *arguments)
            except Exception as error:
                complaints[_describe(node, error)] = error
                with suppress(Refusal):
                    known[node] = _imitate(node.meta.get("val"))
    if complaints:
        raise Error("\n".join(complaints)) from next(iter(complaints.values()))
    outputs = torch.fx.node.map_arg(module.graph.output_node().args[0], known.__getitem__)
    return list(outputs) if isinstance(outputs, list | tuple) else [outputs]


def _imitate(example: Any) -> Any:
    """Stands for the result of an op that was refused."""
    if isinstance(example, list | tuple):
        return list(map(_imitate, example))
    if not isinstance(example, torch.Tensor):
        raise Refusal("it is not a tensor")
    return _make_nothing(read_type(example, may_be_complex=True))


def _make_nothing(like: Type) -> Any:
    part = nothing(pairs.get_part_type(like))
    return pairs.Complex(part, part) if like.dtype.is_complex else part


def _describe(node: Any, error: Exception) -> str:
    if isinstance(error, Error):
        return str(error)
    reason = error if isinstance(error, Refusal) else repr(error)
    return str(places.complain(places.find_node(node), f"cannot compile {name_op(node)}: {reason}"))


def name_op(node: Any) -> str:
    """The op, and the one that the model called if that was decomposed."""
    if node.target is operator.getitem:
        return name_op(node.args[0])
    has_effect = node.target is torch.ops.higher_order.with_effects
    name = str(node.args[1] if has_effect else node.target)
    sources = node.meta.get("from_node") or []
    while sources and sources[0].from_node:
        sources = sources[0].from_node
    origin = sources[0].target if sources else name
    return name if origin == name or not origin.startswith("aten.") else f"{name}, in {origin}"


def _write_node(node: Any, arguments: Any, keywords: Any) -> Any:
    op, example = node.target, node.meta.get("val")
    if op is operator.getitem:
        if (part := arguments[0][arguments[1]]) is None and example is not None:
            raise Refusal(f"its result {arguments[1]} is only for gradients")
        return part
    if op is torch.ops.higher_order.cond:
        return _write_branches(example, *arguments)
    if op is torch.ops.higher_order.while_loop:
        return _write_loop(example, *arguments)
    if op is torch.ops.aten._local_scalar_dense.default:
        return _write_item(example, *arguments)
    if op is torch.ops.aten._assert_scalar.default:
        return sizes.require(*arguments)
    if str(op).startswith(_REDUNDANT):
        return None
    if isinstance(example, _SCALARS):
        return sizes.simplify(example)
    if torch.Tag.nondeterministic_seeded in getattr(op, "tags", ()) and not find_rule(op):
        raise Refusal("it draws random numbers; if that is dropout, call the module's eval()")

    is_single = isinstance(example, torch.Tensor)
    examples = [example] if is_single else example or []
    if not isinstance(op, torch._ops.OpOverload):
        raise Refusal("Logos has no checked lowering for it")
    types = [None if each is None else read_type(each, may_be_complex=True) for each in examples]
    is_complex = any(each and each.dtype.is_complex for each in types) or any(
        map(pairs.is_complex, tree_leaves((arguments, keywords)))
    )
    if types and all(each and each.is_empty for each in types):
        results = [_make_nothing(each) for each in types if each]
    elif op is torch.ops.aten.as_strided.default:
        results = [_write_strided(node, read_type(example), *_order(op, arguments, keywords))]
    elif rule := find_rule(op, is_complex=is_complex):
        made = rule(types[0] if is_single else types, *_order(op, arguments, keywords))
        results = [made] if is_single else made or []
    else:
        raise Refusal(f"Logos has no checked lowering for it{' on complex numbers' * is_complex}")
    fitted = [
        each and result and _fit(result, each) for result, each in zip(results, types, strict=True)
    ]
    return fitted[0] if is_single else fitted


def _order(op: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> list[Any]:
    """All the arguments that a rule takes, by position."""
    return [
        arguments[i] if i < len(arguments) else keywords.get(formal.name, formal.default_value)
        for i, formal in enumerate(op._schema.arguments)
        if formal.name not in _STORAGE
    ]


def _fit(value: Any, wanted: Type) -> Any:
    if wanted.dtype.is_complex:
        return value.map(lambda part: _fit(part, pairs.get_part_type(wanted)))
    return layout.reshape(cast(value, wanted.dtype), wanted.shape)


def _write_strided(node: Any, out: Type, x: Value, shape: Any, strides: Any, offset: Any) -> Value:
    example = node.args[0].meta["val"]
    start = 0 if offset is None else offset - sizes.simplify(example.storage_offset())
    return views.view_storage(out, x, list(map(sizes.simplify, example.stride())), strides, start)


def _write_item(example: Any, x: Value) -> Any:
    """Gives a value to the symbol that stands for `x.item()`."""
    item = sizes.simplify(example)
    if isinstance(item, sympy.Basic):
        (symbol,) = item.free_symbols
        dtype = torch.int64 if symbol.is_integer else torch.float64
        get_body().symbols[symbol] = layout.extract(cast(x, dtype))
    return item


def _write_loop(examples: Any, test: Any, step: Any, carried: Any, fixed: Any) -> list[Value]:
    if not all(isinstance(example, torch.Tensor) for example in examples):
        raise Refusal("it carries a number; make that a tensor")
    types = [read_type(example) for example in examples]
    spelled = spell_all(types)
    results, before, during = ([Value(x.shape, x.dtype, new_name()) for x in types] for _ in "123")

    def list_names(values: Any) -> str:
        return ", ".join(value.name for value in values)

    starts = zip(before, list(map(_fit, carried, types)), strict=True)
    pairs = ", ".join(f"{own.name} = {first.name}" for own, first in starts)
    write(f"{list_names(results)} = scf.while ({pairs}) : ({spelled}) -> ({spelled}) {{")
    (goes_on,) = write_graph(test, [*before, *fixed])
    condition = layout.extract(cast(goes_on, torch.bool))
    write(f"scf.condition({condition}) {list_names(before)} : {spelled}")
    write("} do {")
    write(f"^bb0({', '.join(f'{value.name}: {value.spell()}' for value in during)}):")
    made = list(map(_fit, write_graph(step, [*during, *fixed]), types))
    write(f"scf.yield {list_names(made)} : {spelled}")
    write("}")
    return list(map(_restate_extents, results))


def _write_branches(examples: Any, test: Any, first: Any, second: Any, inputs: Any) -> list[Value]:
    types = [read_type(example) for example in examples]
    condition = layout.extract(cast(test, torch.bool))
    names = [new_name() for _ in types]
    write(f"{', '.join(names)} = scf.if {condition} -> ({spell_all(types)}) {{")
    for branch, end in ((first, "} else {"), (second, "}")):
        results = map(_fit, write_graph(branch, inputs), types)
        write(f"scf.yield {', '.join(result.name for result in results)} : {spell_all(types)}")
        write(end)
    return [
        _restate_extents(Value(each.shape, each.dtype, name))
        for each, name in zip(types, names, strict=True)
    ]


def _restate_extents(x: Value) -> Value:
    """MLIR cannot tell the dynamic extents of what leaves a region."""
    if all(isinstance(size, int) for size in x.shape):
        return x
    window = " ".join(map(layout.spell_indices, ([0] * x.rank, x.shape, [1] * x.rank)))
    return define_value(f"tensor.extract_slice {x.name}{window} : {x.spell()} to {x.spell()}", x)
