"""Compiles tensor contractions, and runs them on arrays.

`compile` takes MLIR, `einsum` takes NumPy's notation, and `Builder` writes the logos dialect.
`from_torch`, `from_onnx` and `from_jax` take models, and `from_causal_lm` a transformers decoder.
`load` opens what any of their results has saved.
"""

import atexit

from logos import _core, scalar
from logos._compile import compile
from logos._core import Error, Mapping, fidelity_passes, rank
from logos._core import version as __version__
from logos._decoder import Decoder, Sequence, export_causal_lm, from_causal_lm
from logos._device import DeviceArray, on_stream
from logos._einsum import einsum
from logos._jax import export_jax, from_jax
from logos._kernel import DynamicKernel, Kernel
from logos._onnx import export_onnx, from_onnx
from logos._saving import load
from logos._torch import export_torch, from_torch
from logos.builder import Builder

__all__ = [
    "Builder",
    "Decoder",
    "DeviceArray",
    "DynamicKernel",
    "Error",
    "Kernel",
    "Mapping",
    "Sequence",
    "__version__",
    "compile",
    "einsum",
    "export_causal_lm",
    "export_jax",
    "export_onnx",
    "export_torch",
    "fidelity_passes",
    "from_causal_lm",
    "from_jax",
    "from_onnx",
    "from_torch",
    "load",
    "on_stream",
    "rank",
    "scalar",
]

# Before the interpreter ends, which is when mpi4py would end MPI.
atexit.register(_core.leave_ranks)
