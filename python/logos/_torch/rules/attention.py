"""Attention, and the cache of keys and values that a decoder keeps."""

import math
from typing import Any

import torch

from logos._torch import folds, layout, sizes
from logos._torch.rules.products import multiply
from logos._torch.rules.registry import rule
from logos._torch.values import Value, cast, define_value, where
from logos._torch.writer import Refusal, Size, Type


def _share_heads(x: Value, heads: Size) -> Value:
    """Repeats each head for the queries' heads that share it."""
    *batch, own, length, depth = x.shape
    if sizes.are_same(own, heads):
        return x
    repeated = layout.expand(
        layout.unsqueeze(x, x.rank - 2), [*batch, own, heads // own, length, depth]
    )
    return layout.reshape(repeated, [*batch, heads, length, depth])


def _average(scores: Value, values: Value) -> Value:
    """Weighs by a softmax, but divides last, which is less work. A row all masked gives zeros."""
    keys = [scores.rank - 1]
    peak = folds.extreme("max", scores, keys)
    weights = (scores - where(peak.eq(-math.inf), 0, peak)).map("exp")
    total = folds.total(weights, keys)
    scale = where(total.eq(0), 0, 1 / total)
    return multiply(weights, values) * scale


# PyTorch's own decomposition scales the keys too, which would be a pass over the whole cache.
@rule("scaled_dot_product_attention")
def _attend(
    out: Type,
    query: Value,
    key: Value,
    value: Value,
    mask: Value | None,
    dropout: float,
    is_causal: bool,
    scale: Any,
    shares_heads: bool,
) -> Value:
    if dropout:
        raise Refusal("it draws random numbers; if that is dropout, call the module's eval()")
    if key.is_empty:
        return layout.full(out.shape, 0, out.dtype)
    if shares_heads:
        key, value = (_share_heads(x, query.shape[-3]) for x in (key, value))
    scores = multiply(query, layout.move_dim(key, key.rank - 1, key.rank - 2))
    depth = cast(query.shape[-1], torch.float64)
    if scale is None:
        scale = query.shape[-1] ** -0.5 if isinstance(query.shape[-1], int) else depth.map("rsqrt")
    scores = scores * cast(scale, scores.dtype)
    if is_causal:
        # Narrow positions are compared in half the time.
        keys, queries = (
            cast(layout.positions(scores, scores.rank - i), torch.int32) for i in (1, 2)
        )
        scores = where(keys <= queries, scores, -math.inf)
    if mask is not None and mask.dtype == torch.bool:
        scores = where(mask, scores, -math.inf)
    elif mask is not None:
        scores = scores + cast(mask, scores.dtype)
    return _average(scores, value)


@torch.library.custom_op("logos::extend_cache", mutates_args=())  # type: ignore[untyped-decorator]
def extend_cache(
    cache: torch.Tensor, new: torch.Tensor, slot: int, past: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """Puts `new` after the first `past` positions of `cache[slot]`. Also returns them all.

    The axes of both are a slot or a batch of one, the heads, the positions and the features.
    """
    end, cache = past + new.shape[2], cache.clone()
    cache[slot, :, past:end] = new[0]
    return cache, cache[slot : slot + 1, :, :end].clone()


@extend_cache.register_fake  # type: ignore[untyped-decorator]
def _describe_extended(cache: Any, new: Any, slot: int, past: Any) -> tuple[Any, Any]:
    _, heads, count, depth = new.shape
    return torch.empty_like(cache), new.new_empty(1, heads, past + count, depth)


@rule("logos.extend_cache")
def _extend_cache(out: list[Type], cache: Value, new: Value, slot: int, past: Size) -> list[Value]:
    def spell_window(start: Size, part: Type) -> str:
        offsets = layout.spell_indices([slot, 0, start, 0])
        return f"{offsets} {layout.spell_indices(part.shape)} [1, 1, 1, 1]"

    new, whole, part = cast(new, cache.dtype), cache.spell(), Type(out[1].shape, cache.dtype)
    put = f"{new.name} into {cache.name}{spell_window(past, new)} : {new.spell()} into {whole}"
    cache = define_value(f"tensor.insert_slice {put}", cache)
    take = f"{cache.name}{spell_window(0, part)} : {whole} to {part.spell()}"
    return [cache, define_value(f"tensor.extract_slice {take}", part)]
