"""Convolutions and pooling."""

from dataclasses import dataclass
from typing import Any

import torch

from logos._onnx.ops.registry import Tensor, op
from logos._torch.translating import along, convolve, fold, pad, pool, widen
from logos._torch.writer import Refusal

Numbers = list[int] | None


def _share(total: Any, auto_pad: str) -> tuple[Any, Any]:
    less = total // 2
    return (less, total - less) if auto_pad == "SAME_UPPER" else (total - less, less)


@dataclass(frozen=True)
class _Window:
    shape: list[Any]
    strides: list[int]
    dilations: list[int]

    @staticmethod
    def make(shape: Any, strides: Numbers, dilations: Numbers) -> "_Window":
        return _Window(list(shape), strides or [1] * len(shape), dilations or [1] * len(shape))

    def list_axes(self, x: Tensor) -> list[tuple[Any, Any, int]]:
        """The length, the window's span and the stride of each."""
        axes = zip(x.shape[2:], self.shape, self.dilations, self.strides, strict=True)
        return [(size, (taps - 1) * gap + 1, stride) for size, taps, gap, stride in axes]

    def find_pads(self, x: Tensor, auto_pad: str, pads: Numbers) -> list[tuple[Any, Any]]:
        count = len(self.shape)
        if auto_pad in ("NOTSET", "VALID", ""):
            pads = pads if pads and auto_pad != "VALID" else [0] * 2 * count
            return list(zip(pads[:count], pads[count:], strict=True))
        if auto_pad not in ("SAME_UPPER", "SAME_LOWER"):
            raise Refusal(f"Logos does not know its auto_pad '{auto_pad}'")
        return [
            _share(
                span - 1 if stride == 1 else torch.sym_max(span - 1 - (size - 1) % stride, 0),
                auto_pad,
            )
            for size, span, stride in self.list_axes(x)
        ]

    def round_up(self, x: Tensor, pads: list[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
        """The pads that give one more window, if it would start in the tensor or before it."""
        wider = []
        for (size, span, stride), (before, after) in zip(self.list_axes(x), pads, strict=True):
            last = -((span - size - before - after) // stride) * stride
            last = torch.sym_min(last, (size + before - 1) // stride * stride)
            wider.append((before, last + span - size - before))
        return wider


@op("Conv")
def convolve_node(
    x: Tensor,
    weight: Tensor,
    bias: Tensor = None,
    *,
    auto_pad: str = "NOTSET",
    dilations: Numbers = None,
    group: int = 1,
    kernel_shape: Numbers = None,
    pads: Numbers = None,
    strides: Numbers = None,
) -> Tensor:
    window = _Window.make(weight.shape[2:], strides, dilations)
    amounts = window.find_pads(x, auto_pad, pads)
    return convolve(x, weight, bias, window.strides, amounts, window.dilations, group)


@op("ConvTranspose")
def _convolve_transposed(
    x: Tensor,
    weight: Tensor,
    bias: Tensor = None,
    *,
    auto_pad: str = "NOTSET",
    dilations: Numbers = None,
    group: int = 1,
    kernel_shape: Numbers = None,
    output_padding: Numbers = None,
    output_shape: Numbers = None,
    pads: Numbers = None,
    strides: Numbers = None,
) -> Tensor:
    window, count = _Window.make(weight.shape[2:], strides, dilations), x.ndim - 2
    extra, axes = output_padding or [0] * count, window.list_axes(x)
    if output_shape:
        whole = [stride * (size - 1) + span for size, span, stride in axes]
        totals = [a + b - c for a, b, c in zip(whole, extra, output_shape[-count:], strict=True)]
        # An output that is larger than the whole grows at its end.
        cuts = [_share(total, auto_pad) if total >= 0 else (0, total) for total in totals]
    elif auto_pad.startswith("SAME"):
        totals = [span - stride + more for (_, span, stride), more in zip(axes, extra, strict=True)]
        cuts = [_share(total, auto_pad) if total >= 0 else (0, total) for total in totals]
    else:
        cuts = window.find_pads(x, auto_pad, pads)
    zeros = [0] * count
    settings = window.strides, zeros, window.dilations, True, zeros, group
    amounts = [(-before, more - after) for (before, after), more in zip(cuts, extra, strict=True)]
    result = pad(torch.convolution(x, weight, None, *settings), amounts, 0)
    return result if bias is None else result + along(bias, 1, result.ndim)


@op("MaxPool")
def _max_pool(
    x: Tensor,
    *,
    kernel_shape: list[int],
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: Numbers = None,
    pads: Numbers = None,
    storage_order: int = 0,
    strides: Numbers = None,
) -> Tensor:
    window = _Window.make(kernel_shape, strides, dilations)
    amounts = window.find_pads(x, auto_pad, pads)
    amounts = window.round_up(x, amounts) if ceil_mode else amounts
    return pool("max", x, window.shape, window.strides, amounts, window.dilations)


@op("AveragePool")
def _average_pool(
    x: Tensor,
    *,
    kernel_shape: list[int],
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    count_include_pad: int = 0,
    dilations: Numbers = None,
    pads: Numbers = None,
    strides: Numbers = None,
) -> Tensor:
    window = _Window.make(kernel_shape, strides, dilations)
    own = window.find_pads(x, auto_pad, pads)
    amounts = window.round_up(x, own) if ceil_mode else own
    overhangs = (end > after for (_, end), (_, after) in zip(amounts, own, strict=True))
    if ceil_mode and count_include_pad and pads is None and any(overhangs):
        raise Refusal("ONNX and ONNX Runtime count its last window differently; give it pads")
    wide = widen(x)
    counted, rest = wide.new_ones(1, 1, *x.shape[2:]), amounts
    if count_include_pad:
        counted = pad(counted, own, 1)
        rest = [(0, end - after) for (_, end), (_, after) in zip(amounts, own, strict=True)]
    sums, counts = (
        pool("sum", each, window.shape, window.strides, around, window.dilations)
        for each, around in ((wide, amounts), (counted, rest))
    )
    return (sums / counts).to(x.dtype)


@op("LpPool")
def _norm_pool(
    x: Tensor,
    *,
    kernel_shape: list[int],
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: Numbers = None,
    p: int = 2,
    pads: Numbers = None,
    strides: Numbers = None,
) -> Tensor:
    window = _Window.make(kernel_shape, strides, dilations)
    amounts = window.find_pads(x, auto_pad, pads)
    amounts = window.round_up(x, amounts) if ceil_mode else amounts
    powers = widen(x).abs() ** p
    sums = pool("sum", powers, window.shape, window.strides, amounts, window.dilations)
    return (sums ** (1 / p)).to(x.dtype)


@op("GlobalAveragePool")
def _global_average(x: Tensor) -> Tensor:
    return x.mean(list(range(2, x.ndim)), keepdim=True) if x.ndim > 2 else x


@op("GlobalMaxPool")
def _global_max(x: Tensor) -> Tensor:
    return fold("max", x, list(range(2, x.ndim)))


@op("GlobalLpPool")
def _global_norm(x: Tensor, *, p: int = 2) -> Tensor:
    return torch.linalg.vector_norm(x, p, list(range(2, x.ndim)), keepdim=True)
