"""Turns a captured module into a program: its arguments, weights, guards, ops and results."""

from dataclasses import dataclass
from typing import Any

import torch
from torch.export.graph_signature import InputKind, OutputKind

from logos._core import Error
from logos._torch import exporter, graph, guards, layout, places, sizes
from logos._torch.calls import Convention
from logos._torch.capture import Capture
from logos._torch.values import Value, cast
from logos._torch.weights import Weights
from logos._torch.writer import (
    SIGNED,
    Body,
    Refusal,
    Type,
    define,
    get_body,
    is_integer,
    write,
    writing,
)


@dataclass(frozen=True)
class Program:
    text: str
    convention: Convention
    assumptions: guards.Assumptions
    # The examples as arguments and keywords, and all the module's tensors.
    examples: Any
    weights: list[Any]


def _spell_outside(like: Type, kind: str = "tensor") -> str:
    """The type in the signature. A narrow integer has its sign, so no other dtype passes for it."""
    has_sign = is_integer(like.dtype) and like.dtype != torch.int64
    sign = "u" if like.dtype in SIGNED else "s" if has_sign else ""
    return like.spell(sign + like.element, kind)


def _change_sign(name: str, source: str, destination: str) -> str:
    same = source == destination
    return name if same else define(f"tensor.bitcast {name} : {source} to {destination}")


def _leave(value: Value) -> str:
    return _change_sign(value.name, value.spell(), _spell_outside(value))


def _read_buffer(name: str, like: Type) -> str:
    buffer, outside = _spell_outside(like, "memref"), _spell_outside(like)
    tensor = define(f'"bufferization.to_tensor"({name}) {{restrict}} : ({buffer}) -> {outside}')
    # Dynamic extents are followed through a slice, but not through that op.
    extents = [
        str(size)
        if isinstance(size, int)
        else define(f"memref.dim {name}, {define(f'arith.constant {dim} : index')} : {buffer}")
        for dim, size in enumerate(like.shape)
    ]
    window = f"{[0] * like.rank} [{', '.join(extents)}] {[1] * like.rank}"
    return define(f"tensor.extract_slice {tensor}{window} : {outside} to {outside}")


class _Function:
    """Writes the function of one ExportedProgram."""

    def __init__(self, program: Any) -> None:
        self._program = program
        self._weights = Weights()
        self._parameters: list[str] = []
        # By position among the user's inputs.
        self._arguments: dict[int, Value] = {}
        self._fixed: dict[int, object] = {}
        # The position and the memref of each input that the module writes, by its node's name.
        self._written: dict[str, tuple[int, str]] = {}

    def write(self, captured: Capture, locations: bool) -> Program:
        program, location = self._program, get_body().location
        self._refuse_state()
        nodes = program.graph.find_nodes(op="placeholder")
        inputs = list(map(self._write_input, nodes, program.graph_signature.input_specs))
        assumptions = guards.enforce(program, dict(self._arguments), captured.decisions)
        outputs = graph.write_graph(program.graph_module, inputs)
        get_body().location = location
        results = self._write_outputs(outputs)
        present = [result for result in results if result is not None]
        types = ", ".join(map(_spell_outside, present))
        write(f"return {', '.join(map(_leave, present))} : {types}" if present else "return")
        parameters = ", ".join(parameter + location for parameter in self._parameters)
        header = f"func.func @main({parameters}) -> ({types})"
        # Then a dynamic extent is never broadcast, as torch.export too assumes.
        lines = [f"{header} attributes {{torch.assume_strict_symbolic_shapes}} {{"]
        text = exporter.lower(
            "\n".join([*lines, *get_body().lines, "}" + location]), locations=locations
        )
        text = text.replace(" attributes {torch.assume_strict_symbolic_shapes}", "", 1)
        convention = Convention(
            program.call_spec.in_spec,
            len(self._parameters) + len(self._fixed),
            self._fixed,
            [position for position, _ in self._written.values()],
            [i for i, result in enumerate(results) if result is None],
            len(results),
            captured.layouts,
        )
        weights = [*program.state_dict.values(), *program.constants.values()]
        text = self._weights.attach(text)
        return Program(text, convention, assumptions, program.example_inputs, weights)

    def _refuse_state(self) -> None:
        nodes = self._program.graph.output_node().args[0]
        for node, spec in zip(nodes, self._program.graph_signature.output_specs, strict=True):
            if spec.kind in (OutputKind.BUFFER_MUTATION, OutputKind.PARAMETER_MUTATION):
                complaint = (
                    f"cannot compile {graph.name_op(node)}: it updates the module's "
                    f"'{spec.target}', and a kernel keeps no state"
                )
                raise places.complain(places.find_node(node), complaint)

    def _write_input(self, node: Any, spec: Any) -> Any:
        position = len(self._parameters) + len(self._fixed)
        is_argument = spec.kind == InputKind.USER_INPUT
        try:
            if is_argument:
                return self._write_argument(node, position)
            if spec.kind == InputKind.CUSTOM_OBJ:
                raise Refusal("it is not a tensor")
            # The op that takes a token, for its side effect, is refused by name.
            if not node.users or spec.kind == InputKind.TOKEN:
                return None
            graph.read_type(node.meta["val"])
            tensor = self._program.state_dict.get(spec.target)
            tensor = self._program.constants[spec.target] if tensor is None else tensor
            return self._weights.write(spec.target, tensor)
        except Refusal as error:
            what = f"argument {position}" if is_argument else f"the module's '{spec.target}'"
            place = places.find_node(next(iter(node.users), node))
            raise places.complain(place, f"cannot compile {what}: {error}") from None

    def _write_argument(self, node: Any, position: int) -> Any:
        example, name = node.meta["val"], f"%arg{position}"
        if isinstance(example, torch.SymInt):
            self._parameters.append(f"{name}: i64")
            get_body().symbols[example.node.expr] = name
            return example.node.expr
        if not isinstance(example, torch.Tensor):
            self._fixed[position] = example
            return example
        like, outputs = graph.read_type(example), self._program.graph_signature
        outside = _spell_outside(like)
        if node.name in outputs.user_inputs_to_mutate.values():
            buffer = _spell_outside(like, "memref")
            self._parameters.append(f"{name}: {buffer}")
            self._written[node.name] = position, name
            name = _read_buffer(name, like)
        else:
            self._parameters.append(f"{name}: {outside}")
        value = Value(like.shape, like.dtype, _change_sign(name, outside, like.spell()))
        self._arguments[position] = value
        return value

    def _write_outputs(self, outputs: list[Any]) -> list[Value | None]:
        """Stores the inputs that changed, and returns the module's own results."""
        results = []
        for value, spec in zip(outputs, self._program.graph_signature.output_specs, strict=True):
            if spec.kind == OutputKind.USER_INPUT_MUTATION:
                position, buffer = self._written[spec.target]
                like = self._arguments[position]
                value = layout.reshape(cast(value, like.dtype), like.shape)
                types = f"{_spell_outside(like)}, {_spell_outside(like, 'memref')}"
                write(
                    f'"bufferization.materialize_in_destination"({_leave(value)}, {buffer}) '
                    f"{{writable}} : ({types}) -> ()"
                )
            elif value is None or isinstance(value, Value):
                results.append(value)
            elif isinstance(value, str):
                raise Refusal("it returns a string")
            else:
                results.append(cast(value, sizes.get_dtype(value)))
        return results


def write_program(captured: Capture, *, locations: bool) -> Program:
    """With `locations`, each op names its line of the model."""
    with writing(Body(location=places.spell(captured.place))):
        try:
            return _Function(captured.program).write(captured, locations)
        except Refusal as error:
            raise Error(f"error: cannot compile the module: {error}") from None
