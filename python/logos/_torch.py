"""Compiles a PyTorch module through torch-mlir."""

from collections.abc import Mapping, Sequence
from typing import Any

from logos._core import Error
from logos._kernel import Kernel, compile


def _as_call(example_inputs: object) -> tuple[tuple[object, ...], dict[str, object]]:
    if isinstance(example_inputs, Mapping):
        return (), dict(example_inputs)
    return tuple(example_inputs) if isinstance(example_inputs, Sequence) else (example_inputs,), {}


def export_torch(module: Any, example_inputs: object, *, dynamic_shapes: Any = None) -> str:
    """Returns a PyTorch module as linalg on tensors, with its weights as constants.

    The arguments are those of `from_torch`. The result is text, since torch-mlir's bytecode is
    of a newer MLIR than Logos reads.
    """
    try:
        import torch
        from torch._decomp import get_decompositions
        from torch.nn.attention import SDPBackend, sdpa_kernel
        from torch_mlir import fx
    except ImportError as error:
        raise Error(
            f"error: {error}; install the extra with pip install 'logos-mlir[torch]'"
        ) from None

    if not isinstance(module, torch.nn.Module):
        raise Error(f"error: expected a torch.nn.Module, but got {type(module).__name__}")
    # torch-mlir would make running sums and attention ops of a dialect of its own.
    decompositions = fx.get_decomposition_table() | get_decompositions([torch.ops.aten.cumsum])
    for op, rule in torch.export.default_decompositions().items():
        if "scaled_dot_product" in op.name():
            decompositions[op] = rule
    if dynamic_shapes is not None:
        # These flatten the batch, and torch-mlir then takes one of two dynamic extents to be 1.
        for op in (torch.ops.aten.linear.default, torch.ops.aten.matmul.default):
            decompositions.pop(op, None)
    try:
        # Any other attention kernel is traced with strides that its decomposition lacks.
        with torch.no_grad(), sdpa_kernel(SDPBackend.MATH):
            program = torch.export.export(
                module, *_as_call(example_inputs), dynamic_shapes=dynamic_shapes
            ).run_decompositions(decompositions)
        # torch-mlir looks for every buffer here, where those that are not persistent are missing.
        program.state_dict.update(program.constants)
        return str(
            fx.export_and_import(program, output_type="linalg-on-tensors", decomposition_table={})
        )
    except Exception as error:
        raise Error(f"error: cannot export {type(module).__name__}: {error}") from error


def from_torch(
    module: Any, example_inputs: object, *, dynamic_shapes: Any = None, **options: Any
) -> Kernel:
    """Compiles a PyTorch module, as its weights are now. Needs the `torch` extra.

    Args:
        module: A `torch.nn.Module`, normally in eval mode.
        example_inputs: A tensor, a tuple of them, or a dict of keyword arguments. They fix
            the types and shapes. The kernel takes such tensors, or NumPy arrays, by position in
            the same order, and returns NumPy arrays: a tuple, if the module returns several.
        dynamic_shapes: The extents that may differ from the examples', as for `torch.export`.
        options: Those of `logos.compile`, such as `threads=2`.

    Raises:
        Error: If the module cannot be exported or compiled.
    """
    return compile(export_torch(module, example_inputs, dynamic_shapes=dynamic_shapes), **options)
