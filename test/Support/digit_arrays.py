"""A model of mappings and element types in NumPy that shares nothing with Logos.

A program cuts each axis into digits once. A value is an array with a dimension
for every digit of the program, of size 1 where the value repeats.
"""

import math
from dataclasses import dataclass

import ml_dtypes
import numpy as np

RANK = 24
INTEGERS = {"i1": 1, "i4": 4, "i8": 8, "ui8": 8, "i16": 16, "i32": 32}
FLOATS = {
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
}
TYPES = [*INTEGERS, *FLOATS]


def bits(scalar):
    return INTEGERS.get(scalar) or 8 * np.dtype(FLOATS[scalar]).itemsize


def is_signed(scalar):
    return scalar not in ("i1", "ui8")


def widens(narrow, wide):
    return narrow == wide or (
        (narrow in FLOATS) == (wide in FLOATS)
        and bits(narrow) < bits(wide)
        and (is_signed(wide) or not is_signed(narrow))
    )


def narrow(values, scalar):
    """Wraps or rounds to `scalar`. The model holds every type in i64 or f64."""
    if scalar in INTEGERS:
        low = -(2 ** (bits(scalar) - 1)) if is_signed(scalar) else 0
        return (values - low) % 2 ** bits(scalar) + low
    if scalar == "f8E4M3FN":
        values = np.clip(values, -448, 448)
    with np.errstate(over="ignore"):
        return values.astype("f4").astype(FLOATS[scalar]).astype("f8")


def encode(values, scalar):
    """The array that a kernel takes or gives for a tensor of `scalar`."""
    if scalar == "i4":
        even = np.pad(values & 15, [(0, 0)] * (values.ndim - 1) + [(0, values.shape[-1] % 2)])
        return (even[..., ::2] | even[..., 1::2] << 4).astype("u1")
    dtype = FLOATS.get(scalar) or {"i1": "?", "ui8": "u1"}.get(scalar, f"i{bits(scalar) // 8}")
    return values.astype(dtype)


@dataclass(frozen=True)
class Axis:
    name: str
    size: int
    padded: int


@dataclass(frozen=True)
class Digit:
    """`extent` steps along an axis, or padding if there is no axis."""

    extent: int
    axis: Axis | None = None
    step: int = 1
    dim: int = -1
    untrimmed: int = 0

    def __str__(self):
        if not self.axis:
            return f"1 # {self.extent}"
        text = f"{self.axis.name} # {self.axis.padded} / {self.step} % {self.untrimmed}"
        return text if self.extent == self.untrimmed else f"{text} = {self.extent}"


def size(digits):
    return math.prod(digit.extent for digit in digits)


def spell(terms):
    return ", ".join(map(str, terms)) or "1"


def pad(digits, count):
    return f"[{spell(digits)}] # {count}"


def shape(digits):
    extents = {digit.dim: digit.extent for digit in digits}
    return [extents.get(dim, 1) for dim in range(RANK)]


def is_live(digits):
    """Where the coordinates of `digits` add up to an index within every axis."""
    live = np.ones(shape([]), bool)
    for axis in {digit.axis for digit in digits} - {None}:
        within = axis.size > sum(
            digit.step * np.arange(digit.extent).reshape(shape([digit]))
            for digit in digits
            if digit.axis == axis
        )
        if not within.all():
            live = live & within
    return live


def fold(values, digits, folded, function, identity):
    """Reduces `folded`, some of the value's `digits`, leaving out padding."""
    axes = {digit.axis for digit in folded}
    live = is_live([digit for digit in digits if digit.axis in axes])
    live = live & np.ones(shape(folded), bool)
    dims = tuple(digit.dim for digit in folded)
    return function.reduce(np.where(live, values, identity), dims, keepdims=True)


@dataclass
class Layout:
    """For each dimension of a tensor, the digits that it counts and its length.

    A length may pad the digits, or stop where their axis ends.
    """

    terms: list[tuple[list[Digit], int]]

    @property
    def shape(self):
        return tuple(length for _, length in self.terms)

    def __str__(self):
        return spell(
            pad(digits, length) if length >= size(digits) else digits[0].axis.name
            for digits, length in self.terms
        )

    def arrange(self, values, padding):
        """The tensor that holds `values`."""
        order = [digit for digits, _ in self.terms for digit in digits]
        values = np.broadcast_to(np.where(is_live(order), values, padding), shape(order))
        values = np.moveaxis(values, [digit.dim for digit in order], range(len(order)))
        values = values.reshape([size(digits) for digits, _ in self.terms])
        tensor = np.full(self.shape, padding, values.dtype)
        common = tuple(map(slice, np.minimum(values.shape, self.shape)))
        tensor[common] = values[common]
        return tensor
