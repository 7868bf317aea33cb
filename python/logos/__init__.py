"""Compiles tensor contractions written in MLIR, and runs them on arrays."""

from logos._core import Error, Mapping
from logos._kernel import Kernel, compile

__all__ = ["Error", "Kernel", "Mapping", "compile"]
