"""Compiles a PyTorch module.

`capture` traces it into functional ATen ops. `program` and `graph` write each of those by one of
the `rules`, in terms of a few `primitives` whose lowering is checked. `exporter` has torch-mlir
turn these into linalg.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from logos._budget import name_budget
from logos._compile import by_position, compile
from logos._core import Error
from logos._kernel import Kernel
from logos._torch.calls import adapt

if TYPE_CHECKING:
    from logos._torch.program import Program


def require_extra(extra: str = "torch") -> None:
    """The extras `onnx` and `jax` are named for their modules, and include `torch`."""
    for name in (extra, "torch", "torch_mlir"):
        if find_spec(name) is None:
            raise Error(
                f"error: no module named '{name}'; "
                f"install the extra with pip install 'logos-mlir[{extra}]'"
            )


@dataclass(frozen=True)
class Model:
    """A module with all that it takes to trace it. Every front end makes one."""

    module: Any
    arguments: tuple[object, ...]
    keywords: dict[str, object] = field(default_factory=dict)
    dynamic_shapes: Any = None
    # Fields of its `Capture` that stand in for the module's own, such as the `names` of inputs.
    changes: dict[str, Any] = field(default_factory=dict)
    # Whether to trace again for any extents that the first trace does not cover.
    takes_all: bool = False

    def export(self, *, is_whole: bool) -> "Program":
        from logos._torch.capture import capture
        from logos._torch.program import write_program

        captured = capture(self.module, (self.arguments, self.keywords), self.dynamic_shapes)
        return write_program(replace(captured, **self.changes), is_whole=is_whole)

    def compile(self, options: dict[str, Any], program: "Program | None" = None) -> Kernel:
        """`program` is what `export` gave, if that has been called."""
        from logos._torch.retrace import make_detour

        program = program or self.export(is_whole=False)
        convention = program.convention
        given, sampled = (by_position(options.get(key), key) for key in ("bind", "samples"))
        bound, samples = convention.renumber(given), convention.renumber(sampled)
        for position in bound.keys() & program.tensors.keys():
            count = convention.inputs
            raise Error(f"error: there is no argument {position}: the module takes {count}")
        if name_budget(options):
            samples = _list_examples(program) | samples
        arrays: dict[str, Any] = {"bind": bound | program.tensors, "samples": samples}
        kernel = compile(program.text, **options | arrays)

        changes = self.changes

        def retrace(module: Any, arguments: Any, keywords: Any) -> Kernel:
            return Model(module, arguments, keywords, None, changes).compile(options)

        detour = make_detour(self.module, program, retrace, takes_all=self.takes_all)
        return adapt(kernel, convention, set(given), detour, program.states)


def _split_call(examples: object, keywords: object) -> tuple[tuple[object, ...], dict[str, object]]:
    if not isinstance(keywords, Mapping | None):
        raise Error(f"error: kwargs takes a dict by name, but got {type(keywords).__name__}")
    named = dict(keywords or {})
    if isinstance(examples, Mapping):
        return (), {**examples, **named}
    if examples is None:
        return (), named
    return tuple(examples) if isinstance(examples, Sequence) else (examples,), named


def _read_model(module: Any, examples: object, keywords: object, dynamic_shapes: Any) -> Model:
    require_extra()
    import torch

    from logos._torch.exported import unpack

    call = _split_call(examples, keywords)
    if isinstance(module, torch.export.ExportedProgram):
        module, call, dynamic_shapes = unpack(module, call, dynamic_shapes)
    return Model(module, call[0], call[1], dynamic_shapes)


def export_torch(
    module: Any,
    example_inputs: object = None,
    kwargs: Mapping[str, object] | None = None,
    *,
    dynamic_shapes: Any = None,
) -> str:
    """Returns a PyTorch module as linalg on tensors, with its weights as constants.

    The arguments are those of `from_torch`. The program takes the examples that are tensors, and
    then each buffer that the module updates, as state. It returns the module's results that are
    not None.
    """
    return _read_model(module, example_inputs, kwargs, dynamic_shapes).export(is_whole=True).text


def from_torch(
    module: Any,
    example_inputs: object = None,
    kwargs: Mapping[str, object] | None = None,
    *,
    dynamic_shapes: Any = None,
    **options: Any,
) -> Kernel:
    """Compiles a PyTorch module, as its weights are now. Needs the `torch` extra.

    Args:
        module: A `torch.nn.Module`, normally in eval mode. Or an `ExportedProgram`, which brings
            its own examples and dynamic shapes.
        example_inputs: A tensor, a tuple of them, or a dict of keyword arguments. They fix
            the types and shapes, and the value of any that is not a tensor. The kernel takes such
            tensors, or NumPy arrays, by position in the same order or by name. It returns NumPy
            arrays: a tuple, if the module returns several.
        kwargs: Keyword arguments, which follow `example_inputs`.
        dynamic_shapes: The extents that may differ from the examples', as for `torch.export`.
            If each has a `max`, one compilation serves them all.
        options: Those of `logos.compile`, such as `threads=2`. A budget is measured on the
            examples, unless there are `samples`.

    Raises:
        Error: If the module cannot be exported or compiled. It names the op and its line.
    """
    return _read_model(module, example_inputs, kwargs, dynamic_shapes).compile(options)


def _list_examples(program: "Program") -> dict[int, object]:
    """By position among the program's arguments."""
    from torch.utils._pytree import tree_leaves

    return program.convention.renumber(dict(enumerate(tree_leaves(program.examples))))
