"""What each primitive of JAX computes, in PyTorch."""

from logos._jax.primitives import control, elementwise, indexing, products, reductions, shapes
from logos._jax.primitives.registry import Result, find_primitive

__all__ = [
    "Result",
    "control",
    "elementwise",
    "find_primitive",
    "indexing",
    "products",
    "reductions",
    "shapes",
]
