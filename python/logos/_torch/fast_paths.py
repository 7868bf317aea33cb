"""The fused calls that `torch.nn`'s transformer layers make for inference, in plain ops.

`torch.export` keeps the layers from making them, and `torch.compile` does not.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional

_PADDING_MASK = 1


def _attend(
    query: Any,
    key: Any,
    value: Any,
    width: int,
    heads: int,
    weight: Any,
    bias: Any,
    out_weight: Any,
    out_bias: Any,
    mask: Any = None,
    need_weights: bool = True,
    average_attn_weights: bool = True,
    mask_type: int | None = None,
) -> tuple[Any, Any]:
    q, k, v = (
        functional.linear(*side).unflatten(-1, (heads, -1)).transpose(1, 2)
        for side in zip((query, key, value), weight.chunk(3), bias.chunk(3), strict=True)
    )
    scores = q @ k.transpose(2, 3) / math.sqrt(width // heads)
    if mask is not None:
        # Any number but zero hides a key.
        hidden = mask[:, None, None] if mask_type == _PADDING_MASK else mask
        scores = scores.masked_fill(hidden.bool(), -math.inf)
    shares = scores.softmax(-1)
    result = functional.linear((shares @ v).transpose(1, 2).flatten(2), out_weight, out_bias)
    if not need_weights:
        return result, None
    return result, shares.mean(1) if average_attn_weights else shares


def _encode(x: Any, width: int, heads: int, *rest: Any) -> Any:
    (weight, bias, out_weight, out_bias), (use_gelu, norm_first, epsilon) = rest[:4], rest[4:7]
    first_norm, second_norm, up, down = (rest[at : at + 2] for at in range(7, 15, 2))
    mask, mask_type = (*rest[15:], None, None)[:2]

    def attend(x: Any) -> Any:
        projections = weight, bias, out_weight, out_bias
        return _attend(x, x, x, width, heads, *projections, mask, False, False, mask_type)[0]

    def feed(x: Any) -> Any:
        activate = functional.gelu if use_gelu else functional.relu
        return functional.linear(activate(functional.linear(x, *up)), *down)

    for step, (scale, shift) in (attend, first_norm), (feed, second_norm):
        if norm_first:
            x = x + step(functional.layer_norm(x, (width,), scale, shift, epsilon))
        else:
            x = functional.layer_norm(x + step(x), (width,), scale, shift, epsilon)
    return x


PLAIN_FORMS: dict[Any, Callable[..., Any]] = {
    torch._native_multi_head_attention: _attend,
    torch._transformer_encoder_layer_fwd: _encode,
}
