"""Compiles tensor contractions, and runs them on arrays.

`compile` takes MLIR, `einsum` takes NumPy's notation, `from_torch` takes a PyTorch module, and
`Builder` writes the logos dialect.
"""

from logos import scalar
from logos._core import Error, Mapping
from logos._core import version as __version__
from logos._einsum import einsum
from logos._kernel import DynamicKernel, Kernel, compile
from logos._torch import export_torch, from_torch
from logos.builder import Builder

__all__ = [
    "Builder",
    "DynamicKernel",
    "Error",
    "Kernel",
    "Mapping",
    "__version__",
    "compile",
    "einsum",
    "export_torch",
    "from_torch",
    "scalar",
]
