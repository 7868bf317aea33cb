"""Products of any two element types, in any layout: their programs, operands and results.

Besides the types of `matmul`, `bits` are bytes and `i1` single bits, for Hamming distances.
"""

from dataclasses import dataclass

import matmul
import numpy as np
from digit_arrays import encode


def random(rng, shape, element):
    if element == "i1":
        return rng.integers(2, size=shape, dtype=np.uint8)
    return matmul.random(rng, shape, "ui8" if element == "bits" else element)


def in_memory(array, element):
    return np.ascontiguousarray(encode(array.astype(np.int8), "i4") if element == "i4" else array)


@dataclass
class Product:
    """`a * b` for each of `batch` pairs, if that is given, plus `c` if `accumulate`."""

    m: int
    n: int
    k: int
    # One type, or two with `*` between. `i8-3` is an i8 less a zero point of 3.
    types: str = "f32"
    accumulate: bool = False
    transpose_a: bool = False
    transpose_b: bool = False
    stationary: tuple = ()
    batch: int | None = None

    def __post_init__(self):
        sides = [side.partition("-") for side in (self.types.split("*") * 2)[:2]]
        self.elements = [side[0] for side in sides]
        self.zero_points = [int(side[2] or 0) for side in sides]
        self.differs = self.elements[0] in ("bits", "i1")
        self.sum = "i32" if self.differs else matmul.sum_type(self.elements[0])
        self.lead = [] if self.batch is None else [self.batch]

    def body(self):
        total, differing = self.sum, f"%d = arith.xori %x0, %x1 : {self.stored(0)}"
        if self.types == "bits":
            return [differing, "%e = math.ctpop %d : i8", "%p = arith.extui %e : i8 to i32"]
        if self.types == "i1":
            return [differing, "%p = arith.extui %d : i1 to i32"]
        steps, sides = [], []
        for i, (element, zero_point) in enumerate(
            zip(self.elements, self.zero_points, strict=True)
        ):
            side = f"%x{i}"
            if element != total:
                op = "extf" if total == "f32" else "extui" if element == "ui8" else "extsi"
                steps.append(f"%w{i} = arith.{op} {side} : {self.stored(i)} to {total}")
                side = f"%w{i}"
            if zero_point:
                steps.append(f"%z{i} = arith.constant {zero_point} : i32")
                steps.append(f"%v{i} = arith.subi {side}, %z{i} : i32")
                side = f"%v{i}"
            sides.append(side)
        return [*steps, f"%p = arith.mul{total[0]} {', '.join(sides)} : {total}"]

    def stored(self, side):
        return "i8" if self.elements[side] in ("ui8", "bits") else self.elements[side]

    def text(self, name="main"):
        lead = "b" * len(self.lead)
        extents = {"b": self.batch, "m": self.m, "n": self.n, "k": self.k}
        indices = ["km" if self.transpose_a else "mk", "nk" if self.transpose_b else "kn", "mn"]
        elements = [self.stored(0), self.stored(1), self.sum]
        a, b, c = (
            f"tensor<{''.join(f'{extents[x]}x' for x in lead + loops)}{element}>"
            for loops, element in zip(indices, elements, strict=True)
        )
        loops = ", ".join(lead + "mnk")
        maps = ", ".join(f"affine_map<({loops}) -> ({', '.join(lead + x)})>" for x in indices)
        parameters = [
            f"%{x}: {kind}{' {logos.stationary}' * (i in self.stationary)}"
            for i, (x, kind) in enumerate(zip("abc", (a, b, c), strict=True))
        ]
        start = f"%c = arith.constant dense<{'0' if self.sum == 'i32' else '0.0'}> : {c}"
        body = "\n".join(self.body())
        return f"""
        func.func @{name}({", ".join(parameters[: 2 + self.accumulate])}) -> {c} {{
          {"" if self.accumulate else start}
          %r = linalg.generic {{indexing_maps = [{maps}],
              iterator_types = [{'"parallel", ' * len(lead + "mn")}"reduction"]}}
              ins(%a, %b : {a}, {b}) outs(%c : {c}) {{
          ^bb0(%x0: {elements[0]}, %x1: {elements[1]}, %sum: {self.sum}):
            {body}
            %new = arith.add{self.sum[0]} %sum, %p : {self.sum}
            linalg.yield %new : {self.sum}
          }} -> {c}
          return %r : {c}
        }}"""

    def draw(self, rng):
        """`a`, `b` and `c`, as matrices of numbers."""
        shapes = [(self.m, self.k), (self.k, self.n), (self.m, self.n)]
        return [
            random(rng, (*self.lead, *shape), element)
            for shape, element in zip(shapes, [*self.elements, self.sum], strict=True)
        ]

    def arguments(self, a, b, c):
        """The same, as the program takes them."""
        a, b = (x.mT if swap else x for x, swap in [(a, self.transpose_a), (b, self.transpose_b)])
        return [*map(in_memory, (a, b), self.elements), c][: 2 + self.accumulate]

    def check(self, found, a, b, c):
        c = c if self.accumulate else np.zeros_like(c)
        if self.differs:
            counts = np.bitwise_count(a[..., None] ^ b[..., None, :, :]).sum(-2, np.int64)
            np.testing.assert_array_equal(found, (counts + c).astype(np.int32), err_msg=str(self))
            return
        if self.sum == "i32":
            a, b = (x.astype(np.int64) - z for x, z in zip((a, b), self.zero_points, strict=True))
        matmul.check(found, a, b, c, str(self))
