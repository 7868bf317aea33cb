"""Compiles tensor contractions, and runs them on arrays.

`compile` takes MLIR, `einsum` takes NumPy's notation, `from_torch` takes a PyTorch module,
`from_causal_lm` takes a transformers decoder, and `Builder` writes the logos dialect.
"""

from logos import scalar
from logos._core import Error, Mapping
from logos._core import version as __version__
from logos._decoder import Decoder, Sequence, export_causal_lm, from_causal_lm
from logos._einsum import einsum
from logos._kernel import DynamicKernel, Kernel, compile
from logos._torch import export_torch, from_torch
from logos.builder import Builder

__all__ = [
    "Builder",
    "Decoder",
    "DynamicKernel",
    "Error",
    "Kernel",
    "Mapping",
    "Sequence",
    "__version__",
    "compile",
    "einsum",
    "export_causal_lm",
    "export_torch",
    "from_causal_lm",
    "from_torch",
    "scalar",
]
