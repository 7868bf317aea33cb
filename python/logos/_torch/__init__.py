"""Compiles a PyTorch module.

`capture` traces it into functional ATen ops. `program` and `graph` write each of those by one of
the `rules`, in terms of a few `primitives` whose lowering is checked. `exporter` has torch-mlir
turn these into linalg.
"""

from collections.abc import Mapping
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from logos._core import Error
from logos._kernel import Kernel, compile
from logos._torch.calls import adapt

if TYPE_CHECKING:
    from logos._torch.program import Program


def require_extra() -> None:
    for name in ("torch", "torch_mlir"):
        if find_spec(name) is None:
            raise Error(
                f"error: no module named '{name}'; "
                "install the extra with pip install 'logos-mlir[torch]'"
            )


def _export(module: Any, examples: object, dynamic_shapes: Any, *, is_whole: bool) -> "Program":
    require_extra()
    from logos._torch.capture import capture
    from logos._torch.program import write_program

    return write_program(capture(module, examples, dynamic_shapes), is_whole=is_whole)


def export_torch(module: Any, example_inputs: object, *, dynamic_shapes: Any = None) -> str:
    """Returns a PyTorch module as linalg on tensors, with its weights as constants.

    The arguments are those of `from_torch`. The program takes the examples that are tensors, and
    then each buffer that the module updates, as state. It returns the module's results that are
    not None.
    """
    return _export(module, example_inputs, dynamic_shapes, is_whole=True).text


def from_torch(
    module: Any, example_inputs: object, *, dynamic_shapes: Any = None, **options: Any
) -> Kernel:
    """Compiles a PyTorch module, as its weights are now. Needs the `torch` extra.

    Args:
        module: A `torch.nn.Module`, normally in eval mode.
        example_inputs: A tensor, a tuple of them, or a dict of keyword arguments. They fix
            the types and shapes, and the value of any that is not a tensor. The kernel takes such
            tensors, or NumPy arrays, by position in the same order, and returns NumPy arrays: a
            tuple, if the module returns several.
        dynamic_shapes: The extents that may differ from the examples', as for `torch.export`.
            If each has a `max`, one compilation serves them all.
        options: Those of `logos.compile`, such as `threads=2`. A `max_error` is measured on the
            examples, unless there are `samples`.

    Raises:
        Error: If the module cannot be exported or compiled. It names the op and its line.
    """
    program = _export(module, example_inputs, dynamic_shapes, is_whole=False)
    convention = program.convention
    arrays = {key: convention.renumber(options.get(key)) for key in ("bind", "samples")}
    bound = set(options.get("bind") or ())
    arrays["bind"] = _add_tensors(arrays["bind"], program)
    if options.get("max_error") is not None and isinstance(arrays["samples"], Mapping | None):
        arrays["samples"] = {**_list_examples(program), **(arrays["samples"] or {})}
    kernel = compile(program.text, **options | arrays)

    from logos._torch.retrace import make_detour

    detour = make_detour(module, program, partial(from_torch, **options))
    return adapt(kernel, convention, bound, detour, program.states)


def _list_examples(program: "Program") -> Any:
    """By position among the program's arguments."""
    from torch.utils._pytree import tree_leaves

    return program.convention.renumber(dict(enumerate(tree_leaves(program.examples))))


def _add_tensors(bound: Any, program: "Program") -> Any:
    if not isinstance(bound, Mapping | None):
        return bound
    for position in (bound or {}).keys() & program.tensors.keys():
        count = program.convention.inputs
        raise Error(f"error: there is no argument {position}: the module takes {count}")
    return {**(bound or {}), **program.tensors}
