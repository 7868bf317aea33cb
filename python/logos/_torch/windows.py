"""Folds over sliding windows, written as linalg whose indices are sums of loops."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from logos._torch import layout
from logos._torch.values import Value, cast, define_value, get_type, nothing, write_generic
from logos._torch.writer import Size, Type, define


@dataclass(frozen=True)
class Sliding:
    """How a window moves along one dimension."""

    taps: Size
    stride: int = 1
    dilation: int = 1

    @property
    def reach(self) -> Size:
        return (self.taps - 1) * self.dilation + 1


def _name_loops(slidings: Sequence[Sliding]) -> tuple[list[str], list[str], list[str]]:
    """The loops over positions, those over taps, and the image's indices."""
    places, taps = ([f"{kind}{i}" for i in range(len(slidings))] for kind in "pt")
    indices = [
        f"{place} * {each.stride} + {tap} * {each.dilation}"
        for place, tap, each in zip(places, taps, slidings, strict=True)
    ]
    return places, taps, indices


def _fold(
    out: Type,
    start: Any,
    kept: list[str],
    folded: list[str],
    inputs: list[tuple[Value, list[str]]],
    step: Callable[..., str],
) -> Value:
    """As `write_generic`, into a tensor that is filled with `start`."""
    first, empty = layout.extract(cast(start, out.dtype)), nothing(out)
    fill = f"linalg.fill ins({first} : {out.element}) outs({empty.name} : {out.spell()})"
    return write_generic(define_value(f"{fill} -> {out.spell()}", out), kept, folded, inputs, step)


def convolve(x: Value, weight: Value, slidings: Sequence[Sliding], counts: Sequence[Size]) -> Value:
    """Takes `[batch, groups, inputs, *image]` and `[groups, outputs, inputs, *taps]`.

    Gives `[batch, groups, outputs, *counts]`. There is no padding.
    """
    out = get_type([x.shape[0], *weight.shape[:2], *counts], x.dtype)
    if x.is_empty or weight.is_empty:
        return layout.full(out.shape, 0, x.dtype)
    places, taps, indices = _name_loops(slidings)
    kind = "f" if x.dtype.is_floating_point else "i"

    def step(a: str, b: str, total: str) -> str:
        product = define(f"arith.mul{kind} {a}, {b} : {x.element}")
        return define(f"arith.add{kind} {total}, {product} : {x.element}")

    inputs = [(x, ["n", "g", "c", *indices]), (weight, ["g", "f", "c", *taps])]
    return _fold(out, 0, ["n", "g", "f", *places], ["c", *taps], inputs, step)


def pool(
    x: Value, slidings: Sequence[Sliding], counts: Sequence[Size], op: str, start: Any
) -> Value:
    """Folds the windows of the last dimensions by `arith.OP`. There is no padding."""
    leading = x.shape[: x.rank - len(slidings)]
    planes = [f"n{i}" for i in range(len(leading))]
    places, taps, indices = _name_loops(slidings)
    # It only gives the loops over taps their extents.
    window = nothing(get_type([each.taps for each in slidings], x.dtype))

    def step(a: str, unused: str, total: str) -> str:
        return define(f"arith.{op} {total}, {a} : {x.element}")

    out, inputs = get_type([*leading, *counts], x.dtype), [(x, planes + indices), (window, taps)]
    return _fold(out, start, planes + places, taps, inputs, step)
