"""Convolutions. Narrow floats are summed in float32."""

import math

import torch

from logos._torch import layout, sizes, windows
from logos._torch.rules.norms import per_channel
from logos._torch.rules.registry import rule
from logos._torch.values import Value, cast, widen
from logos._torch.windows import Sliding
from logos._torch.writer import Size, Type


def _spread(x: Value, dim: int, stride: int) -> Value:
    """Puts zeros between the elements."""
    shape = layout.replace(x.shape, dim, (x.shape[dim] - 1) * stride + 1)
    return layout.put_slice(layout.full(shape, 0, x.dtype), x, dim, 0, stride)


def _convolve_phases(x: Value, weight: Value, slidings: list[Sliding], done: int = 0) -> Value:
    """A transposed convolution, with each output's place within its stride as a channel.

    Tap `t * stride + phase` lands only on outputs of that phase. The first `done` dimensions of
    `weight` have been cut so: it is `[groups, outputs, *phases, inputs, *taps]`. The result is
    `[batch, groups, outputs, *phases, *places]`.
    """
    spatial = len(slidings)
    if done == spatial:
        pairs = list(zip(weight.shape[-spatial:], slidings, strict=True))
        own = [Sliding(taps, 1, each.dilation) for taps, each in pairs]
        # Phases with fewer taps have as many places.
        most = [Sliding(-(-each.taps // each.stride), 1, each.dilation) for each in slidings]
        counts = [extent + each.reach - 1 for extent, each in zip(x.shape[3:], most, strict=True)]
        shape = [x.shape[0], *weight.shape[: 2 + spatial], *counts]
        if weight.is_empty:
            return layout.full(shape, 0, x.dtype)
        ends = [(a.reach - 1, b.reach - 1) for a, b in zip(own, most, strict=True)]
        x = layout.pad(x, [(0, 0)] * 3 + ends, 0)
        channels = math.prod(weight.shape[1 : 2 + spatial])
        weight = layout.reshape(weight, [weight.shape[0], channels, *weight.shape[2 + spatial :]])
        weight = layout.flip(weight, [d for d in range(3, weight.rank) if weight.shape[d] != 1])
        return layout.reshape(windows.convolve(x, weight, own, counts), shape)

    dim, stride = 3 + 2 * done, slidings[done].stride
    whole, longer = map(sizes.simplify, divmod(slidings[done].taps, stride))
    amounts = layout.replace([(0, 0)] * weight.rank, dim, (0, -longer % stride))
    weight = layout.pad(weight, amounts, 0)
    weight = layout.reshape(
        weight, layout.replace(weight.shape, dim, whole + min(longer, 1), stride)
    )
    weight = layout.move_dim(weight, dim + 1, 2 + done)
    parts = []
    for first, phases, taps in ((0, longer, whole + 1), (longer, stride - longer, whole)):
        if phases:
            part = layout.take_slice(weight, 2 + done, first, phases)
            part = layout.take_slice(part, dim + 1, 0, taps)
            parts.append(_convolve_phases(x, part, slidings, done + 1))
    return layout.concatenate(parts, 3 + done)


def _convolve_transposed(
    x: Value, weight: Value, slidings: list[Sliding], padding: list[Size], counts: list[Size]
) -> Value:
    """`weight` is `[groups, outputs, inputs, *taps]`."""
    for i, each in enumerate(slidings):
        if each.stride > 1 and (each.dilation > 1 or not isinstance(each.taps, int)):
            x, slidings[i] = _spread(x, 3 + i, each.stride), Sliding(each.taps, 1, each.dilation)
    y, spatial = _convolve_phases(x, weight, slidings), len(slidings)
    pairs = [(3 + spatial + i, 3 + i) for i in range(spatial)]
    extents = [y.shape[place] * y.shape[phase] for place, phase in pairs]
    y = layout.permute(y, [0, 1, 2, *(dim for pair in pairs for dim in pair)])
    y = layout.reshape(y, [*y.shape[:3], *extents])
    ends = [
        (-before, sizes.simplify(count + before - extent))
        for before, count, extent in zip(padding, counts, extents, strict=True)
    ]
    return layout.pad(y, [(0, 0)] * 3 + ends, 0)


@rule("convolution")
def _convolution(
    out: Type,
    x: Value,
    weight: Value,
    bias: Value | None,
    stride: list[int],
    padding: list[Size],
    dilation: list[int],
    transposed: bool,
    output_padding: list[Size],
    groups: int,
) -> Value:
    whole = torch.int64 if out.dtype.itemsize == 8 else torch.int32
    dtype = widen(x).dtype if out.dtype.is_floating_point else whole
    x, weight, spatial = cast(x, dtype), cast(weight, dtype), x.rank - 2
    stride, padding, dilation = (
        list(each) * (spatial // len(each)) for each in (stride, padding, dilation)
    )
    slidings, counts = list(map(Sliding, weight.shape[2:], stride, dilation)), list(out.shape[2:])
    if not transposed:
        x = layout.pad(x, [(amount, amount) for amount in (0, 0, *padding)], 0)
    x = layout.reshape(x, layout.replace(x.shape, 1, groups, x.shape[1] // groups))
    weight = layout.reshape(weight, [groups, weight.shape[0] // groups, *weight.shape[1:]])
    if transposed:
        y = _convolve_transposed(x, layout.move_dim(weight, 1, 2), slidings, padding, counts)
    else:
        y = windows.convolve(x, weight, slidings, counts)
    y = layout.reshape(y, out.shape)
    return y if bias is None else y + per_channel(bias, y)
