"""Runs the nodes of a model in PyTorch. A value is a tensor, a `Known`, or a list of those."""

import re
from collections import ChainMap
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import onnx
import torch

from logos._core import Error
from logos._onnx import known, model, ops
from logos._onnx.known import Known
from logos._torch import places
from logos._torch.writer import Refusal

# Before 7, ops broadcast by rules of their own. The last is that which the rules were written for.
_OPSETS = range(7, 30)

_Values = MutableMapping[str, Any]


class Mismatch(Error):
    """The model does not take inputs of some shapes."""


def _is_known(tensor: Any) -> bool:
    # A small matrix may be a layer's weights.
    is_layer = tensor.is_floating_point() and tensor.ndim > 1 and tensor.numel() > 1
    return tensor.numel() <= known.MOST_ELEMENTS and not is_layer


def _read_constant(proto: Any) -> Any:
    with known.untraced():
        tensor = model.read_tensor(proto)
        return Known.of_tensor(tensor) if _is_known(tensor) else tensor


def _find_schema(node: Any, opsets: dict[str, int]) -> Any:
    domain = model.get_domain(node)
    if domain not in opsets or not onnx.defs.has(node.op_type, opsets[domain], domain):
        raise Refusal(f"it is not an op of {domain or 'ONNX'} that Logos knows")
    schema = onnx.defs.get_schema(node.op_type, opsets[domain], domain)
    nearest = min(max(opsets[domain], _OPSETS[0]), _OPSETS[-1])
    is_unchanged = onnx.defs.has(node.op_type, nearest) and (
        onnx.defs.get_schema(node.op_type, nearest).since_version == schema.since_version
    )
    if not domain and (not is_unchanged or opsets[domain] > onnx.defs.onnx_opset_version()):
        raise Refusal(
            f"it is of opset {opsets[domain]}, and Logos takes {_OPSETS[0]} to {_OPSETS[-1]}; "
            "convert the model with onnx.version_converter"
        )
    if (domain or not ops.find_op(node.op_type)) and not (
        schema.has_function or schema.has_context_dependent_function
    ):
        raise Refusal("Logos has no checked lowering for it")
    return schema


def _describe_type(value: Any) -> bytes:
    described = onnx.TypeProto()
    if isinstance(value, list) and value:
        element = onnx.TypeProto.FromString(_describe_type(value[0]))
        described = onnx.helper.make_sequence_type_proto(element)
    elif value is not None and not isinstance(value, list):
        shape = [size if isinstance(size, int) else None for size in value.shape]
        described = onnx.helper.make_tensor_type_proto(model.get_code(value.dtype), shape)
    return bytes(described.SerializeToString())


def _find_definition(schema: Any, node: Any, version: int, inputs: list[Any]) -> Any:
    """The function by which the standard defines the node in terms of other ops."""

    def choose(versions: list[int]) -> int:
        return max((each for each in versions if each <= version), default=min(versions))

    if schema.has_context_dependent_function:
        text = schema.get_context_dependent_function_with_opset_version(
            choose(schema.context_dependent_function_opset_versions),
            node.SerializeToString(),
            list(map(_describe_type, inputs)),
        )
    else:
        text = schema.get_function_with_opset_version(choose(schema.function_opset_versions))
    function = onnx.FunctionProto.FromString(text)
    if not function.node:
        raise Refusal("ONNX does not define it for these operands")
    defaults = [each.default_value for each in schema.attributes.values()]
    function.attribute_proto.extend(each for each in defaults if each.type)
    return function


@dataclass(frozen=True)
class _Scope:
    """What the nodes of one graph or function see."""

    functions: dict[tuple[str, str, str], Any]
    opsets: dict[str, int]
    values: _Values
    # Those of the node that called the function.
    attributes: dict[str, Any]

    def run_node(self, node: Any) -> None:
        inputs = [self.find(name) if name else None for name in node.input]
        if any(each.ref_attr_name for each in node.attribute):
            node = self._resolve(node)
        if function := self.functions.get((node.domain, node.op_type, node.overload)):
            results = self._call(function, node, inputs)
        else:
            schema = _find_schema(node, self.opsets)
            if not model.get_domain(node) and (op := ops.find_op(node.op_type)):
                attributes = {each.name: self._read_attribute(each) for each in node.attribute}
                count = max((i + 1 for i, name in enumerate(node.output) if name), default=0)
                results = op.apply(inputs, attributes, schema.since_version, count)
            else:
                version = self.opsets[model.get_domain(node)]
                results = self._call(_find_definition(schema, node, version, inputs), node, inputs)
        for index, name in enumerate(node.output):
            if name and index >= len(results):
                raise Refusal(f"Logos does not compute its output {index}")
            if name:
                self.values[name] = results[index]

    def find(self, name: str) -> Any:
        if name not in self.values:
            raise Refusal(f"nothing before it gives '{name}'")
        return self.values[name]

    def _resolve(self, node: Any) -> Any:
        resolved = onnx.NodeProto.FromString(node.SerializeToString())
        del resolved.attribute[:]
        for each in node.attribute:
            if found := self.attributes.get(each.ref_attr_name) if each.ref_attr_name else each:
                resolved.attribute.append(found)
                resolved.attribute[-1].name = each.name
        return resolved

    def _call(self, function: Any, node: Any, inputs: list[Any]) -> list[Any]:
        scope = _Scope(
            self.functions,
            self.opsets | model.read_opsets(function.opset_import),
            dict.fromkeys(function.input) | dict(zip(function.input, inputs, strict=False)),
            {each.name: each for each in (*function.attribute_proto, *node.attribute)},
        )
        for each in function.node:
            scope.run_node(each)
        return [scope.values.get(name) for name in function.output]

    def _read_attribute(self, attribute: Any) -> Any:
        if attribute.type == onnx.AttributeProto.TENSOR:
            return _read_constant(attribute.t)
        if attribute.type == onnx.AttributeProto.GRAPH:
            return lambda *inputs: self._run_subgraph(attribute.g, inputs)
        value = onnx.helper.get_attribute_value(attribute)
        if attribute.type == onnx.AttributeProto.STRINGS:
            return [each.decode() for each in value]
        return value.decode() if isinstance(value, bytes) else value

    def _run_subgraph(self, graph: Any, inputs: Sequence[Any]) -> list[Any]:
        own = {each.name: _read_constant(each) for each in graph.initializer}
        own |= zip((each.name for each in graph.input), inputs, strict=True)
        scope = replace(self, values=ChainMap(own, self.values))
        for node in graph.node:
            scope.run_node(node)
        return [scope.find(each.name) for each in graph.output]


class Runner(torch.nn.Module):  # type: ignore[misc]
    """Takes the model's inputs, and returns its outputs."""

    def __init__(self, source: model.Source) -> None:
        super().__init__()
        self.source, self.place = replace(source, weights={}), places.Place(source.name, 0)
        self._refuse_unknown_ops()
        self.constants: dict[str, Known] = {}
        # The name of each weight among the module's parameters.
        self.names: dict[str, str] = {}
        for index, (name, tensor) in enumerate(source.weights.items()):
            if _is_known(tensor):
                self.constants[name] = Known.of_tensor(tensor)
            else:
                self.names[name] = f"w{index}_{re.sub('[^A-Za-z0-9]', '_', name)}"
                self.register_parameter(self.names[name], torch.nn.Parameter(tensor, False))

    def forward(self, *inputs: Any) -> tuple[Any, ...]:
        source = self.source
        values = self.constants | {name: getattr(self, own) for name, own in self.names.items()}
        values |= zip((port.name for port in source.inputs), inputs, strict=True)
        scope = _Scope(source.functions, source.opsets, values, {})
        for number, node in enumerate(source.nodes):
            try:
                places.call_from(self._locate(number), scope.run_node, node)
            except (Refusal, RecursionError, Error) as error:
                raise Error(self._complain(number, node, error)) from error
            except Exception as error:
                raise Mismatch(self._complain(number, node, error)) from error
        return tuple(self._leave(port, values.get(port.name)) for port in source.outputs)

    def _leave(self, port: model.Port, value: Any) -> Any:
        value = ops.as_tensor(value)
        if not torch.is_tensor(value) or port.dtype not in (None, value.dtype):
            found = getattr(value, "dtype", "nothing" if value is None else "a sequence")
            complaint = f"the output '{port.name}' is {port.dtype}, but the nodes give {found}"
            raise Error(f"{self.source.name}: error: {complaint}")
        return value

    def _locate(self, number: int) -> places.Place:
        """The line is the node's position, among those that are not constants."""
        node = self.source.nodes[number]
        name = node.name or next(iter(node.output), "")
        return places.Place(f"{self.source.name}({name})", number + 1)

    def _complain(self, number: int, node: Any, reason: object) -> str:
        op = f"{model.get_domain(node)}.{node.op_type}".removeprefix(".")
        return str(places.complain(self._locate(number), f"cannot compile {op}: {reason}"))

    def _refuse_unknown_ops(self) -> None:
        """Lists the first node of each, so that a model can be mended in one go."""
        source = self.source
        complaints: dict[str, str] = {}
        for number, outer in enumerate(source.nodes):
            for node in model.walk([outer]):
                try:
                    if (node.domain, node.op_type, node.overload) not in source.functions:
                        _find_schema(node, source.opsets)
                except Refusal as error:
                    complaints.setdefault(node.op_type, self._complain(number, node, error))
        if complaints:
            raise Error("\n".join(complaints.values()))
