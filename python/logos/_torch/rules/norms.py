"""Normalisations. As in PyTorch, those of images end in a product and a sum for each channel."""

from typing import Any

from logos._torch import folds, layout
from logos._torch.rules.registry import rule
from logos._torch.values import Value, cast, nothing, widen
from logos._torch.writer import Type


def per_channel(values: Value, x: Value) -> Value:
    return layout.reshape(cast(values, x.dtype), [*values.shape, *[1] * (x.rank - 2)])


def _normalize(x: Value, mean: Value, scale: Value, weight: Any, bias: Any) -> Value:
    scale = scale if weight is None else scale * per_channel(weight, x)
    return x * scale + ((0 if bias is None else per_channel(bias, x)) - mean * scale)


@rule("_native_batch_norm_legit_no_training")
def _batch_norm(out: list[Type], x: Value, *arguments: Any) -> list[Value]:
    weight, bias, mean, variance, _, epsilon = arguments
    x = widen(x)
    scale = 1 / (per_channel(variance, x) + epsilon).map("sqrt")
    return [_normalize(x, per_channel(mean, x), scale, weight, bias), *map(nothing, out[1:])]


@rule("native_group_norm")
def _group_norm(out: list[Type], x: Value, *arguments: Any) -> tuple[Value, Value, Value]:
    """Each channel is summed alone first, since a group may be too narrow to fill a vector."""
    weight, bias, _, _, _, groups, epsilon = arguments
    x = widen(x)
    space, grouped = list(range(2, x.rank)), [x.shape[0], groups, x.shape[1] // groups]
    means = folds.mean(x, space)
    centred = x - means
    variances = layout.reshape(folds.mean(centred * centred, space), grouped)
    mean = folds.mean(layout.reshape(means, grouped), [2])
    offsets = layout.reshape(means, grouped) - mean
    scale = 1 / (folds.mean(variances + offsets * offsets, [2]) + epsilon).map("sqrt")
    spread = (layout.reshape(layout.expand(each, grouped), means.shape) for each in (mean, scale))
    return _normalize(x, next(spread), next(spread), weight, bias), mean, scale


@rule("native_layer_norm")
def _layer_norm(
    out: list[Type], x: Value, shape: list[Any], weight: Any, bias: Any, epsilon: float
) -> tuple[Value, Value, Value]:
    x, dims = widen(x), list(range(x.rank - len(shape), x.rank))
    mean = folds.mean(x, dims)
    centred = x - mean
    scale = (folds.mean(centred * centred, dims) + epsilon).map("rsqrt")
    x = centred * scale
    if x.is_empty:
        mean = layout.full(mean.shape, 0, mean.dtype)
    x = x if weight is None else x * cast(weight, x.dtype)
    return x if bias is None else x + cast(bias, x.dtype), mean, scale
