"""How each op of PyTorch's Core ATen becomes primitives."""

from logos._torch.rules import (
    activations,
    arithmetic,
    attention,
    complexes,
    convolution,
    creation,
    fourier,
    indexing,
    norms,
    pooling,
    products,
    reductions,
    resizing,
    sorting,
    special,
    updates,
    views,
)
from logos._torch.rules.registry import find_rule

__all__ = [
    "activations",
    "arithmetic",
    "attention",
    "complexes",
    "convolution",
    "creation",
    "find_rule",
    "fourier",
    "indexing",
    "norms",
    "pooling",
    "products",
    "reductions",
    "resizing",
    "sorting",
    "special",
    "updates",
    "views",
]
