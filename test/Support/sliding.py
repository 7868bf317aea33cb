"""Convolutions as linalg, and their values in NumPy, bit for bit as the docs define them."""

import itertools
from dataclasses import dataclass

import matmul
import numpy as np
import quantizing
from generics import tensor


@dataclass
class Convolution:
    """The arrays are `[batch, groups, inputs, *image]` and `[groups, outputs, inputs, *taps]`.

    With `channels_last` the program has the groups and channels of each last instead.
    """

    batch: int
    groups: int
    inputs: int
    outputs: int
    image: tuple
    taps: tuple
    stride: int = 1
    dilation: int = 1
    padding: int = 0
    element: str = "f32"
    channels_last: bool = False

    @property
    def places(self):
        return [
            (extent + 2 * self.padding - (taps - 1) * self.dilation - 1) // self.stride + 1
            for extent, taps in zip(self.image, self.taps, strict=True)
        ]

    def draw(self, rng):
        shapes = [
            (self.batch, self.groups, self.inputs, *self.image),
            (self.groups, self.outputs, self.inputs, *self.taps),
        ]
        return [matmul.random(rng, shape, self.element) for shape in shapes]

    def order(self, items, is_filter=False):
        """What goes with each axis of an array, in the order of the program's axes."""
        if not self.channels_last:
            return list(items)
        if is_filter:
            return [*items[3:], items[0], items[2], items[1]]
        return [items[0], *items[3:], *items[1:3]]

    def lay_out(self, array, is_filter=False):
        return np.ascontiguousarray(array.transpose(self.order(range(array.ndim), is_filter)))

    def write(self, name="f", knobs=""):
        axes = range(len(self.image))
        places, taps = [f"p{i}" for i in axes], [f"t{i}" for i in axes]
        windows = [f"p{i} * {self.stride} + t{i} * {self.dilation}" for i in axes]
        kept, folded = ["n", "g", "f", *places], ["c", *taps]
        maps = ", ".join(
            f"affine_map<({', '.join(kept + folded)}) -> ({', '.join(indices)})>"
            for indices in (
                self.order(["n", "g", "c", *windows]),
                self.order(["g", "f", "c", *taps], True),
                self.order(kept),
            )
        )
        kinds = ", ".join(['"parallel"'] * len(kept) + ['"reduction"'] * len(folded))
        element, lead = self.element, [self.batch, self.groups, self.inputs]
        total, kind = ("i32", "i") if element == "i8" else ("f32", "f")
        x = tensor(self.order([*lead, *self.image]), element)
        padded = tensor(self.order(lead + [n + 2 * self.padding for n in self.image]), element)
        w = tensor(self.order([self.groups, self.outputs, self.inputs, *self.taps], True), element)
        y = tensor(self.order([self.batch, self.groups, self.outputs, *self.places]), total)
        amounts = self.order([0, 0, 0] + [self.padding] * len(axes))
        extend = "arith.extsi" if kind == "i" else "arith.extf"
        casts = [f"%{n}2 = {extend} %{n} : {element} to {total}" for n in "ab" if element != total]
        return f"""
func.func @{name}(%x: {x}, %w: {w}) -> {y} {{
  %none = arith.constant {"0" if kind == "i" else "0.0"} : {element}
  %padded = tensor.pad %x low{amounts} high{amounts} {{
  ^bb0({", ".join(f"%i{i}: index" for i in range(len(amounts)))}):
    tensor.yield %none : {element}
  }} : {x} to {padded}
  %zeros = arith.constant dense<{"0" if kind == "i" else "0.0"}> : {y}
  %y = linalg.generic {{{knobs} indexing_maps = [{maps}], iterator_types = [{kinds}]}}
      ins(%padded, %w : {padded}, {w}) outs(%zeros : {y}) {{
  ^bb0(%a: {element}, %b: {element}, %sum: {total}):
    {" ".join(casts)}
    %product = arith.mul{kind} {"%a, %b" if element == total else "%a2, %b2"} : {total}
    %next = arith.add{kind} %sum, %product : {total}
    linalg.yield %next : {total}
  }} -> {y}
  return %y : {y}
}}
"""

    def list_taps(self, x, w):
        """For each tap in turn, `[groups, pixels, inputs]` and `[groups, outputs, inputs]`."""
        x = np.pad(x, [(0, 0)] * 3 + [(self.padding, self.padding)] * len(self.image))
        for tap in itertools.product(*map(range, self.taps)):
            window = [
                slice(first, first + (count - 1) * self.stride + 1, self.stride)
                for first, count in zip(np.multiply(tap, self.dilation), self.places, strict=True)
            ]
            pixels = np.moveaxis(x[(..., *window)], (1, 2), (0, -1))
            yield pixels.reshape(self.groups, -1, self.inputs), w[(..., *tap)]

    def unflatten(self, sums):
        sums = sums.reshape(self.groups, self.batch, *self.places, self.outputs)
        return self.lay_out(np.moveaxis(sums, (0, -1), (1, 2)))

    def compute(self, x, w):
        sums = np.zeros(1, np.int32 if self.element == "i8" else np.float32)
        for pixels, weights in self.list_taps(x.astype(sums.dtype), w.astype(sums.dtype)):
            for c in range(self.inputs):
                a, b = pixels[:, :, None, c], weights[:, None, :, c]
                sums = sums + a * b if self.element == "i8" else quantizing.fuse(a, b, sums)
        return self.unflatten(sums)

    def compute_quantized(self, x, w, bits, group, integers):
        """As one layer whose K is the taps' channels, each padded to whole groups."""
        size = min(group or self.inputs, self.inputs)
        padding = [(0, 0), (0, 0), (0, -self.inputs % size)]
        taps = [[np.pad(side, padding) for side in pair] for pair in self.list_taps(x, w)]
        pixels, weights = (np.concatenate(side, 2) for side in zip(*taps, strict=True))
        pairs = zip(pixels, weights, strict=True)
        return self.unflatten(
            np.stack([quantizing.multiply(*pair, bits, size, integers) for pair in pairs])
        )


def draw_convolution(source, **fixed):
    """`source` is a `random.Random`."""
    rank, kind = source.choice([1, 2, 2, 2, 3]), source.choice(["dense"] * 3 + ["group", "depth"])
    widths = [1, 3, 8, 16, 20, 40]
    groups = {"dense": 1, "group": source.choice([2, 3]), "depth": source.choice([5, 16, 36])}
    taps = tuple(source.choice([1, 2, 3, 3, 9 if rank == 1 else 3]) for _ in range(rank))
    dilation = source.choice([1, 1, 2])
    room = [0, 1, 2, 5, 9, 70][: [6, 5, 3][rank - 1]]
    settings = {
        "batch": source.choice([1, 1, 3]),
        "groups": groups[kind],
        "inputs": 1 if kind == "depth" else source.choice(widths),
        "outputs": 1 if kind == "depth" else source.choice(widths),
        "image": tuple((each - 1) * dilation + 1 + source.choice(room) for each in taps),
        "taps": taps,
        "stride": source.choice([1, 1, 2, 3]),
        "dilation": dilation,
        "padding": source.choice([0, 1, 2]),
        "channels_last": source.random() < 0.4,
    }
    return Convolution(**settings | fixed)
