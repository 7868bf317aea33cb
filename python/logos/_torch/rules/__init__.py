"""How each op of PyTorch's Core ATen becomes primitives."""

from logos._torch.rules import (
    activations,
    arithmetic,
    attention,
    convolution,
    creation,
    indexing,
    norms,
    pooling,
    products,
    reductions,
    views,
)
from logos._torch.rules.registry import find_rule

__all__ = [
    "activations",
    "arithmetic",
    "attention",
    "convolution",
    "creation",
    "find_rule",
    "indexing",
    "norms",
    "pooling",
    "products",
    "reductions",
    "views",
]
