"""What each op of ONNX computes, in PyTorch. An op that is not here runs as ONNX defines it."""

from logos._onnx.ops import (
    control,
    elementwise,
    indexing,
    layers,
    quantized,
    recurrent,
    reductions,
    resize,
    shapes,
    windows,
)
from logos._onnx.ops.registry import as_tensor, find_op

__all__ = [
    "as_tensor",
    "control",
    "elementwise",
    "find_op",
    "indexing",
    "layers",
    "quantized",
    "recurrent",
    "reductions",
    "resize",
    "shapes",
    "windows",
]
