"""Turns a captured module into a program: its arguments, weights, guards, ops and results."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch.export.graph_signature import InputKind, OutputKind

from logos import _nesting
from logos._core import Error
from logos._progress import showing
from logos._torch import exporter, graph, guards, layout, pairs, places, sizes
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
    quote,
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
    # The tensor for each argument after the module's own, by position. One of state is its first
    # value.
    tensors: dict[int, Any]
    # The position of each of the module's tensors that is state, by name.
    states: dict[str, int]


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


def _spell_bounds(example: Any) -> list[str]:
    """The attribute for an argument whose dynamic extents each have a greatest value."""
    bounds = [
        size.node.shape_env.bound_sympy(size.node.expr).upper
        for size in example.shape
        if not isinstance(sizes.simplify(size), int)
    ]
    if not bounds or not all(bound.is_Integer and 0 < bound < 2**62 for bound in bounds):
        return []
    return [f"logos.bounds = array<i64: {', '.join(map(str, bounds))}>"]


@dataclass
class _Parameter:
    name: str
    type: str
    attributes: list[str] = field(default_factory=list)
    # That of the module, for a weight or state.
    tensor: Any = None
    path: str = ""

    def spell(self, location: str) -> str:
        attributes = f" {{{', '.join(self.attributes)}}}" if self.attributes else ""
        location = f" loc({quote(self.path)})" if self.path else location
        return f"{self.name}: {self.type}{attributes}{location}"


class _Function:
    """Writes the function of one ExportedProgram."""

    def __init__(self, captured: Capture, *, is_whole: bool) -> None:
        self._captured, self._program, self._is_whole = captured, captured.program, is_whole
        self._weights = Weights(None if is_whole else self._take_weight)
        self._parameters: list[_Parameter] = []
        # They follow the user's.
        self._tensors: list[_Parameter] = []
        # By position among the user's inputs.
        self._arguments: dict[int, Value] = {}
        self._fixed: dict[int, object] = {}
        # The position and the memref of each input that the module writes, by its node's name.
        self._written: dict[str, tuple[int, str]] = {}
        # The module's tensors that it updates, by name.
        self._states: dict[str, tuple[_Parameter, Value]] = {}

    def write(self) -> Program:
        captured, program, location = self._captured, self._program, get_body().location
        nodes = program.graph.find_nodes(op="placeholder")
        inputs = list(map(self._write_input, nodes, program.graph_signature.input_specs))
        assumptions = guards.enforce(
            program, dict(self._arguments), captured.decisions, captured.requirements
        )
        outputs = graph.write_graph(program.graph_module, inputs)
        get_body().location = location
        results, next_states = self._write_outputs(outputs)
        present = [result for result in results if result is not None]
        for position, result in captured.replaced.items():
            self._parameters[position].attributes += [f"logos.state = {result}", "logos.opaque"]
        for parameter, value in next_states:
            parameter.attributes.append(f"logos.state = {len(present)}")
            present.append(value)
        if self._is_whole:
            self._name_parameters()
        convention = Convention(
            captured.names,
            captured.parts,
            len(self._parameters) + len(self._fixed),
            {position: repr(value) for position, value in self._fixed.items()},
            [position for position, _ in self._written.values()],
            [i for i, result in enumerate(results) if result is None],
            len(results),
            captured.layouts,
        )
        tensors = dict(enumerate(self._tensors, len(self._parameters)))
        return Program(
            self._finish(present),
            convention,
            assumptions,
            program.example_inputs,
            [*program.state_dict.values(), *program.constants.values()],
            {position: each.tensor for position, each in tensors.items()},
            {each.path: i for i, each in tensors.items() if each.path in self._states},
        )

    def _name_parameters(self) -> None:
        """For a library's header."""
        pairs = zip(self._captured.names, self._captured.parts, strict=True)
        leaves = [leaf for pair in pairs for leaf in _nesting.name_leaves(*pair)]
        names = [name for position, name in enumerate(leaves) if position not in self._fixed]
        names += [each.path for each in self._tensors]
        for parameter, name in zip(self._parameters + self._tensors, names, strict=True):
            parameter.attributes.append(f"logos.name = {quote(name)}")

    def _finish(self, results: list[Value]) -> str:
        location, types = get_body().location, ", ".join(map(_spell_outside, results))
        write(f"return {', '.join(map(_leave, results))} : {types}" if results else "return")
        parameters = ", ".join(each.spell(location) for each in self._parameters + self._tensors)
        # Then a dynamic extent is never broadcast, as torch.export too assumes.
        mark = " attributes {torch.assume_strict_symbolic_shapes}"
        lines = [f"func.func @main({parameters}) -> ({types}){mark} {{", *get_body().lines]
        text = exporter.lower("\n".join([*lines, "}" + location]), locations=not self._is_whole)
        return self._weights.attach(text.replace(mark, "", 1))

    def _take_tensor(self, path: str, tensor: Any) -> Value:
        like, name = graph.read_type(tensor), f"%tensor{len(self._tensors)}"
        self._tensors.append(_Parameter(name, _spell_outside(like), tensor=tensor, path=path))
        return Value(like.shape, like.dtype, _change_sign(name, _spell_outside(like), like.spell()))

    def _take_weight(self, path: str, tensor: Any, attributes: list[str]) -> Value:
        value = self._take_tensor(path, tensor)
        self._tensors[-1].attributes.extend(["logos.stationary", *attributes])
        return value

    def _take_state(self, path: str, tensor: Any) -> Value:
        if tensor.is_meta:
            raise Refusal("it is on the meta device, and has no values")
        value = self._take_tensor(path, tensor.detach().cpu())
        self._states[path] = self._tensors[-1], value
        return value

    def _write_input(self, node: Any, spec: Any) -> Any:
        position = len(self._parameters) + len(self._fixed)
        is_argument = spec.kind == InputKind.USER_INPUT
        try:
            if is_argument:
                return self._write_argument(node, position)
            if spec.kind == InputKind.CUSTOM_OBJ:
                raise Refusal("it is not a tensor")
            signature = self._program.graph_signature
            updated = signature.buffers_to_mutate | signature.parameters_to_mutate
            is_state = spec.target in updated.values()
            # The op that takes a token, for its side effect, is refused by name.
            if not (node.users or is_state) or spec.kind == InputKind.TOKEN:
                return None
            graph.read_type(node.meta["val"], may_be_complex=True)
            tensor = self._program.state_dict.get(spec.target)
            tensor = self._program.constants[spec.target] if tensor is None else tensor
            if is_state:
                return self._take_state(spec.target, tensor)
            if tensor.is_complex():
                return self._weights.write_complex(spec.target, tensor)
            return self._weights.write(
                spec.target, tensor, is_learned=spec.kind == InputKind.PARAMETER
            )
        except Refusal as error:
            what = f"argument {position}" if is_argument else f"the module's '{spec.target}'"
            place = places.find_node(next(iter(node.users), node))
            raise places.complain(place, f"cannot compile {what}: {error}") from None

    def _write_argument(self, node: Any, position: int) -> Any:
        example, name = node.meta["val"], f"%arg{position}"
        example = example.shape[0] if position in self._captured.lengths else example
        if isinstance(example, torch.SymInt):
            self._parameters.append(_Parameter(name, "i64"))
            get_body().symbols[example.node.expr] = name
            return example.node.expr
        if not isinstance(example, torch.Tensor):
            self._fixed[position] = example
            return example
        like, outputs = graph.read_type(example), self._program.graph_signature
        outside = _spell_outside(like)
        if node.name in outputs.user_inputs_to_mutate.values():
            self._parameters.append(_Parameter(name, _spell_outside(like, "memref")))
            self._written[node.name] = position, name
            name = _read_buffer(name, like)
        else:
            self._parameters.append(_Parameter(name, outside, _spell_bounds(example)))
        value = Value(like.shape, like.dtype, _change_sign(name, outside, like.spell()))
        self._arguments[position] = value
        return value

    def _write_outputs(
        self, outputs: list[Any]
    ) -> tuple[list[Value | None], list[tuple[_Parameter, Value]]]:
        """Stores the inputs that changed. Returns the module's results, and the next states."""
        results, next_states = [], []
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
            elif spec.kind in (OutputKind.BUFFER_MUTATION, OutputKind.PARAMETER_MUTATION):
                parameter, like = self._states[spec.target]
                if value.shape != like.shape:
                    raise Refusal(f"it changes the shape of its '{spec.target}'")
                next_states.append((parameter, cast(value, like.dtype)))
            elif value is None or isinstance(value, Value):
                results.append(value)
            elif pairs.is_complex(value):
                raise Refusal("it returns complex numbers; return torch.view_as_real of them")
            elif isinstance(value, str):
                raise Refusal("it returns a string")
            else:
                results.append(cast(value, sizes.get_dtype(value)))
        return results, next_states


def write_program(captured: Capture, *, is_whole: bool) -> Program:
    """A whole program holds its weights. Any other takes them, and its ops name their lines."""
    with showing("lowering the model"), writing(Body(location=places.spell(captured.place))):
        try:
            return _Function(captured, is_whole=is_whole).write()
        except Refusal as error:
            raise Error(f"error: cannot compile the module: {error}") from None
