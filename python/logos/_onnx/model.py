"""Reads a model: its nodes, its weights as tensors, and the types of its inputs and outputs."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, numpy_helper

from logos._core import Error
from logos._torch.translating import to_tensor
from logos._torch.writer import Refusal

_DTYPES = {
    TensorProto.BOOL: torch.bool,
    TensorProto.FLOAT: torch.float32,
    TensorProto.DOUBLE: torch.float64,
    TensorProto.FLOAT16: torch.float16,
    TensorProto.BFLOAT16: torch.bfloat16,
    TensorProto.FLOAT8E4M3FN: torch.float8_e4m3fn,
    TensorProto.FLOAT8E5M2: torch.float8_e5m2,
    **{
        getattr(TensorProto, name.upper()): getattr(torch, name)
        for bits in (8, 16, 32, 64)
        for name in (f"int{bits}", f"uint{bits}")
    },
}
# Weights of these types are widened, which only `DequantizeLinear` cannot tell.
_CODES = {TensorProto.INT4: np.int8, TensorProto.UINT4: np.uint8}


def get_dtype(code: int) -> Any:
    if code not in _DTYPES:
        known = code in TensorProto.DataType.values()
        raise Refusal(f"Logos has no type {TensorProto.DataType.Name(code) if known else code}")
    return _DTYPES[code]


def get_code(dtype: Any) -> int:
    return next(int(code) for code, each in _DTYPES.items() if each == dtype)


def read_tensor(tensor: Any, *, widens: bool = False) -> Any:
    if tensor.data_location == TensorProto.EXTERNAL:
        raise Refusal("its data is in another file, so give the model by its path")
    if widens and tensor.data_type in _CODES:
        return to_tensor(numpy_helper.to_array(tensor).astype(_CODES[tensor.data_type]), "a weight")
    get_dtype(tensor.data_type)
    return to_tensor(numpy_helper.to_array(tensor), "a weight")


def walk(nodes: Any) -> Iterator[Any]:
    """The nodes, and those of their subgraphs."""
    for node in nodes:
        yield node
        for attribute in node.attribute:
            yield from walk(attribute.g.node)


@dataclass(frozen=True)
class Port:
    """An input or an output."""

    name: str
    dtype: Any
    # A number, a name, or None for each extent. It is None itself if the rank is not known.
    shape: list[int | str | None] | None


@dataclass(frozen=True)
class Source:
    name: str
    nodes: list[Any]
    # The model's own functions, by domain, name and overload.
    functions: dict[tuple[str, str, str], Any]
    # The version of each domain's ops.
    opsets: dict[str, int]
    weights: dict[str, Any]
    # Those that calls pass. `listed` has the names of the bound ones too.
    inputs: list[Port]
    listed: list[str]
    outputs: list[Port]


def get_domain(item: Any) -> str:
    """That of a node or an opset. ONNX's own has two names, of which this gives the empty one."""
    return "" if item.domain == "ai.onnx" else str(item.domain)


def read_opsets(imports: Any) -> dict[str, int]:
    return {get_domain(each): each.version for each in imports}


def _read_port(info: Any) -> Port:
    if (kind := info.type.WhichOneof("value")) not in ("tensor_type", None):
        raise Refusal(f"it is not a tensor, but of a {kind.replace('_', ' ')}")
    tensor = info.type.tensor_type
    shape = [
        dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else dim.dim_param or None
        for dim in tensor.shape.dim
    ]
    dtype = get_dtype(tensor.elem_type) if tensor.elem_type else None
    return Port(info.name, dtype, shape if tensor.HasField("shape") else None)


def _load(model: Any) -> tuple[str, Any]:
    if isinstance(model, onnx.ModelProto):
        return "<onnx>", model
    if not isinstance(model, str | bytes | os.PathLike):
        raise Error(f"error: a model is a path, bytes or a ModelProto, not {type(model).__name__}")
    name = "<onnx>" if isinstance(model, bytes) else os.fspath(model)
    try:
        if isinstance(model, bytes):
            return name, onnx.load_model_from_string(model)
        return Path(name).name, onnx.load(name, format="protobuf")
    except OSError as error:
        raise Error(f"error: cannot read {name}: {error.strerror or error}") from error
    except Exception as error:
        raise Error(f"error: {name} is not a whole ONNX model: {error}") from error


def check_array(port: Port, value: object) -> Any:
    """Returns it as a tensor."""
    tensor = to_tensor(value, f"the input '{port.name}'", port.dtype)
    fits = port.shape is None or (
        len(port.shape) == tensor.ndim
        and all(
            not isinstance(a, int) or a == b for a, b in zip(port.shape, tensor.shape, strict=True)
        )
    )
    if not fits or port.dtype not in (None, tensor.dtype):
        raise Error(
            f"error: the input '{port.name}' is {port.dtype} of shape {port.shape}, "
            f"but got {tensor.dtype} of shape {list(tensor.shape)}"
        )
    return tensor


def name_inputs(arrays: object, names: list[str], what: str) -> dict[str, Any]:
    """Arrays by position or by name, by name."""
    if not isinstance(arrays, Mapping | None):
        raise Error(f"error: {what} takes a dict, by the position or the name of an input")
    named = {}
    for key, value in (arrays or {}).items():
        if key not in names and key not in range(len(names)):
            raise Error(f"error: {what} has {key!r}, but the inputs are {', '.join(names)}")
        named[key if isinstance(key, str) else names[key]] = value
    return named


def read_model(model: Any, bind: object) -> Source:
    name, proto = _load(model)
    graph, opsets = proto.graph, read_opsets(proto.opset_import)
    if not graph.output or not opsets:
        raise Error(f"error: {name} is not a whole ONNX model: it has no output or no opset")
    if graph.sparse_initializer:
        raise Error(f"error: cannot compile {name}: it has sparse weights")

    def read(what: str, key: str, reader: Any, *arguments: Any, **keywords: Any) -> Any:
        try:
            return reader(*arguments, **keywords)
        except (Refusal, ValueError, TypeError) as error:
            raise Error(f"{name}: error: cannot compile the {what} '{key}': {error}") from None

    stored, nodes = {each.name: each for each in graph.initializer}, []
    for node in graph.node:
        attributes = [each.name for each in node.attribute]
        if (node.domain, node.op_type, attributes, len(node.output)) == (
            "",
            "Constant",
            ["value"],
            1,
        ):
            stored[node.output[0]] = node.attribute[0].t
        else:
            nodes.append(node)
    uses = [(node.op_type, each) for node in walk(nodes) for each in node.input]
    as_they_are = {each for op, each in uses if op != "DequantizeLinear"}
    as_they_are |= {each.name for each in graph.output}
    weights = {
        key: read("weight", key, read_tensor, tensor, widens=key not in as_they_are)
        for key, tensor in stored.items()
    }
    ports = [read("input", x.name, _read_port, x) for x in graph.input if x.name not in weights]
    listed = [port.name for port in ports]
    bound = name_inputs(bind, listed, "bind")
    weights |= {x.name: check_array(x, bound[x.name]).clone() for x in ports if x.name in bound}
    return Source(
        name,
        nodes,
        {(each.domain, each.name, each.overload): each for each in proto.functions},
        opsets,
        weights,
        [port for port in ports if port.name not in bound],
        listed,
        [read("output", each.name, _read_port, each) for each in graph.output],
    )
