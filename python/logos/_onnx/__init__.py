"""Compiles an ONNX model.

`model` reads it. `module` runs its nodes in PyTorch, each by one of the `ops`, and is traced as any
other module is. So only lowerings that are checked are used, and weights never become text.
"""

import os
from collections.abc import Mapping
from typing import Any

from logos._kernel import Kernel
from logos._torch import require_extra


def export_onnx(
    model: str | bytes | os.PathLike[str] | Any,
    example_inputs: object = None,
    *,
    dynamic_shapes: Any = None,
    bind: Mapping[int | str, object] | None = None,
) -> str:
    """Returns an ONNX model as linalg on tensors, with its weights as constants.

    The arguments are those of `from_onnx`.
    """
    require_extra("onnx")
    from logos._onnx.inputs import trace
    from logos._onnx.model import read_model

    return trace(read_model(model, bind), example_inputs, dynamic_shapes, is_whole=True)[1].text


def from_onnx(
    model: str | bytes | os.PathLike[str] | Any,
    example_inputs: object = None,
    *,
    dynamic_shapes: Any = None,
    bind: Mapping[int | str, object] | None = None,
    **options: Any,
) -> Kernel:
    """Compiles an ONNX model. Needs the `onnx` extra.

    The kernel takes the model's inputs, by position or by name, and returns its output, or a tuple
    of several.

    Args:
        model: The path of its file, that file's bytes, or an `onnx.ModelProto`.
        example_inputs: Arrays for its inputs, in order or by name. They are needed only for
            `max_error`, or if the model takes none of the extents that Logos tries.
        dynamic_shapes: For some of the model's symbolic extents, by name, a number that fixes it
            or a `torch.export.Dim` that bounds it. Or else by input, as for `from_torch`.
        bind: Values for some inputs, by position or by name, which become constants of the model.
        options: Those of `logos.compile`, such as `threads=2`.

    Raises:
        Error: If the model cannot be read or compiled. It names the node.
    """
    require_extra("onnx")
    from logos._onnx.inputs import choose_samples, trace
    from logos._onnx.model import read_model

    source = read_model(model, bind)
    options["samples"] = choose_samples(source, example_inputs, options)
    traced, program = trace(source, example_inputs, dynamic_shapes, is_whole=False)
    return traced.compile(options, program)
