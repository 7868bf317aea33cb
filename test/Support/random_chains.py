"""Writes random valid programs in the logos dialect, and evaluates them as it goes.

Floats start as small integers and stay exact in f32, so that every order of
summation gives the same result and comparisons need no tolerance.
"""

import random
from dataclasses import dataclass, field, replace

import numpy as np
from digit_arrays import (
    FLOATS,
    TYPES,
    Axis,
    Digit,
    Layout,
    bits,
    encode,
    fold,
    is_signed,
    narrow,
    pad,
    shape,
    size,
    spell,
    widens,
)
from generics import tensor as tensor_of


def flit(scalar):
    return 256 // bits(scalar)


def accumulator(scalar):
    return "f32" if scalar in FLOATS else "i32"


def without(digits, removed):
    return [digit for digit in digits if digit not in removed]


@dataclass
class Value:
    """An SSA value. In a memory, `time` and `lanes` together are the element."""

    scalar: str
    values: np.ndarray
    cluster: list[Digit]
    slice: list[Digit]
    time: list[Digit]
    lanes: list[Digit]
    row: list[Digit] = field(default_factory=list)
    name: str = ""
    type: str = ""

    def digits(self):
        digits = self.cluster + self.slice + self.row + self.time + self.lanes
        return [digit for digit in digits if digit.axis]


class Program:
    """`text` computes `expected` from `arguments`."""

    def __init__(self, seed, choices=None):
        self.random = choices or random.Random(seed)
        self.rng = np.random.default_rng(seed)
        self.axes, self.dims = {}, 0
        self.lines, self.parameters, self.arguments = [], [], []

        dm = self.contraction() if self.chance(0.65) else self.chain(self.any_dm())
        if self.chance(0.25):
            dm = self.chain(dm)
        result = self.from_dm(dm)
        axes = ", ".join(f"{axis.name} = {axis.size}" for axis in self.axes)
        self.text = "\n  ".join(
            [
                f"#ax = #logos.axes<{axes}>\n"
                f"func.func @main({', '.join(self.parameters)}) -> {result} {{",
                *self.lines,
                f"return %result : {result}\n}}\n",
            ]
        )

    # Random choices

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, items, probability):
        return [item for item in items if self.chance(probability)]

    def shuffled(self, items):
        return self.random.sample(items, len(items))

    def axis(self, name, fastest, slower=0, ragged=0.4):
        """The digits of a new axis, slowest first. Its last block may be partial."""
        extents = [fastest] + [self.random.choice([2, 2, 3, 4]) for _ in range(slower)]
        padded = int(np.prod(extents))
        missing = self.random.randrange(padded // extents[-1]) if self.chance(ragged) else 0
        axis = Axis(f"{name}{len(self.axes)}", padded - missing, padded)
        digits, step = [], 1
        for extent in extents:
            digits.insert(0, Digit(extent, axis, step, self.dims, extent))
            self.dims += 1
            step *= extent
        self.axes[axis] = digits
        return list(digits)

    def small_axis(self, name):
        return self.axis(name, self.random.randint(2, 5), self.random.randint(0, 1))

    def layout(self, digits):
        terms = []
        for axis, own in self.axes.items():
            if set(own) <= set(digits) and self.chance(0.75):
                terms.append((own, axis.size))
            else:
                terms += [([digit], digit.extent) for digit in digits if digit.axis == axis]
        terms = self.shuffled(terms) or [([], 1)]
        if len(terms) > 1 and self.chance(0.1):
            group = terms.pop()[0] + terms.pop()[0]
            terms.append((group, size(group) + 1))
        return Layout([(own, size(own) + 3 if self.chance(0.15) else n) for own, n in terms])

    # One op each

    def emit(self, op, operands, kind, result, clauses="", region="", **mappings):
        """Appends an op. Mappings that are not given follow from `result`."""
        head = f"{kind}<" if kind in ("dm", "trf", "vrf") else f"stream<{kind}, "
        if "element" not in mappings:
            mappings.setdefault("time", spell(result.time))
            mappings.setdefault("packet", pad(result.lanes, flit(result.scalar)))
        mappings.update(
            cluster=spell(result.cluster), slice=spell(result.slice), row=spell(result.row)
        )
        fields = "".join(f', {key} = "{text}"' for key, text in mappings.items() if text != "1")
        result = replace(
            result, name=f"%{len(self.lines)}", type=f"!logos.{head}{result.scalar}, #ax{fields}>"
        )
        self.lines.append(
            f"{result.name} = logos.{op} {', '.join(v.name for v in operands)} {clauses}"
            f" : {', '.join(v.type for v in operands)} -> {result.type} {region}"
        )
        return result

    def to_dm(self, frame, depends, divisor=False):
        """A new argument that varies along `depends`. Its padding is poisonous."""
        scalar, extents = frame.scalar, shape(depends)
        if scalar in FLOATS:
            values, padding = self.rng.integers(-4, 5, extents).astype("f8"), np.nan
        elif divisor:
            values, padding = self.rng.integers(1, 100, extents), 0
        else:
            values, padding = narrow(self.rng.integers(2**32, size=extents), scalar), 1
        layout = self.layout(depends)
        array, stored = encode(layout.arrange(values, padding), scalar), scalar
        extents = layout.shape
        if scalar == "i1" and array.size % 8 == 0:
            array, stored = np.packbits(array, bitorder="little"), "i8"
            extents = array.shape
        elif scalar == "ui8" and self.chance(0.5):
            stored = "i8"
        tensor = replace(frame, name=f"%arg{len(self.arguments)}", type=tensor_of(extents, stored))
        self.parameters.append(f"{tensor.name}: {tensor.type}")
        self.arguments.append(array)
        element = spell(self.shuffled(frame.time + frame.lanes))
        result = replace(frame, values=values)
        return self.emit("to_dm", [tensor], "dm", result, f'layout("{layout}")', element=element)

    def from_dm(self, dm):
        kept = [d for d in dm.digits() if dm.values.shape[d.dim] > 1 or self.chance(0.3)]
        layout = self.layout(kept)
        self.expected = encode(layout.arrange(dm.values, 0), dm.scalar)
        tensor = tensor_of(layout.shape, dm.scalar)
        self.lines.append(
            f'%result = logos.from_dm {dm.name} layout("{layout}") : {dm.type} -> {tensor}'
        )
        return tensor

    def fetch(self, dm, scalar, time, lanes):
        result, clauses = replace(dm, scalar=scalar, time=time, lanes=lanes), ""
        if scalar != dm.scalar and scalar not in FLOATS and is_signed(scalar) and self.chance(0.5):
            point = self.random.randint(-8, 7)
            result.values, clauses = narrow(dm.values - point, scalar), f"zero_point({point})"
        return self.emit("fetch", [dm], "fetch", result, clauses, packet=spell(lanes))

    def switch(self, stream):
        """Passes through the switch, if the stream's slices allow the chosen pattern."""
        if len(stream.slice) < 2 or not all(d.axis for d in stream.slice) or self.chance(0.4):
            return stream
        (*s2, s1, s0), time = stream.slice, stream.time

        def fresh(extent):
            return self.axis("X", extent) if self.chance(0.5) else [Digit(extent)]

        patterns = {
            "Transpose": lambda: ([*s2, s0, s1], time),
            "Broadcast1": lambda: ([*s2, *fresh(s1.extent), s0], [*time, s1]),
            "TransposedBroadcast1": lambda: ([*s2, *fresh(s0.extent), s1], [*time, s0]),
            "Broadcast01": lambda: (s2 + fresh(s1.extent * s0.extent), [*time, s1, s0]),
            "Custom": lambda: (self.shuffled([*s2, s1, *self.axis("X", s0.extent)]), [*time, s0]),
        }
        if time and time[-1].extent == s1.extent:
            patterns["InterTranspose"] = lambda: ([*s2, time[-1], s0], [*time[:-1], s1])
        config = self.random.choice(list(patterns))
        slices, time = patterns[config]()
        result = replace(stream, slice=slices, time=time)
        packet = spell(stream.lanes)
        return self.emit("switch", [stream], "switch", result, f"config({config})", packet=packet)

    def collect(self, stream):
        lanes = flit(stream.scalar)
        if size(stream.lanes) <= lanes:
            return self.emit("collect", [stream], "collect", stream)
        both = pad(stream.lanes, 2 * lanes)
        time, packet = spell([*stream.time, f"{both} / {lanes}"]), f"{both} % {lanes}"
        return self.emit("collect", [stream], "collect", stream, time=time, packet=packet)

    def load(self, frame, depends, divisor=False):
        """Fetches a new argument as `frame`, perhaps from a narrower type."""
        stored = frame.scalar
        if not divisor and self.chance(0.3):
            stored = self.random.choice([t for t in TYPES if widens(t, frame.scalar)])
        time = [digit for digit in frame.time if digit in depends]
        dm = self.to_dm(replace(frame, scalar=stored, time=time), depends, divisor)
        return self.fetch(dm, frame.scalar, frame.time, frame.lanes)

    def to_vrf(self, stream, divisor):
        axes = self.some(list(self.axes), 0.6)
        depends = [digit for digit in stream.digits() if digit.axis in axes]
        time = [digit for digit in stream.time if digit in depends]
        lanes = stream.lanes if set(stream.lanes) & set(depends) else []
        flits = self.collect(self.load(replace(stream, time=time, lanes=lanes), depends, divisor))
        return self.emit("to_vrf", [flits], "vrf", flits, element=spell(time + lanes))

    def vector_map(self, stream):
        scalar = stream.scalar
        op, function = self.random.choice(BINARY_OPS[scalar])
        register = self.to_vrf(stream, divisor=op == "divsi")
        values = narrow(function(stream.values, register.values), scalar)
        body = f"^bb0(%x: {scalar}, %y: {scalar}): %z = arith.{op} %x, %y : {scalar} "
        if self.chance(0.8):
            body += f"logos.yield %z : {scalar}"
        elif scalar == "f32":
            body += "%r = arith.fptosi %z : f32 to i32 logos.yield %r : i32"
            values, scalar = values.astype("i8"), "i32"
        else:
            body += "%low = arith.trunci %z : i32 to i8 %r = arith.sitofp %low : i8 to f32 "
            body += "logos.yield %r : f32"
            values, scalar = narrow(values, "i8").astype("f8"), "f32"
        result = replace(stream, scalar=scalar, values=values)
        return self.emit("vector_map", [stream, register], "vector", result, region=f"{{ {body} }}")

    def vector_reduce(self, stream, folded=None, kinds=("Add", "Max", "Min", "Mul")):
        if folded is None:
            folded = self.some([d for d in stream.slice + stream.time if d.axis], 0.3)
            folded += stream.lanes if self.chance(0.5) else []
        for kind in self.shuffled(list(kinds)):
            function, identity = REDUCTIONS[kind]
            with np.errstate(all="ignore"):
                largest = fold(abs(stream.values) + 2, stream.digits(), folded, function, identity)
            if stream.scalar == "i32" or kind in ("Max", "Min") or largest.max() < 2**24:
                break
        values = fold(stream.values, stream.digits(), folded, function, identity)
        result = replace(
            stream,
            values=narrow(values, stream.scalar),
            slice=[Digit(d.extent) if d in folded else d for d in stream.slice],
            time=without(stream.time, folded),
            lanes=without(stream.lanes, folded),
        )
        return self.emit("vector_reduce", [stream], "vector", result, f"kind({kind})")

    def cast(self, stream):
        scalar = self.random.choice([t for t in TYPES if accumulator(t) == stream.scalar])
        result = replace(stream, scalar=scalar, values=narrow(stream.values, scalar))
        return self.emit("cast", [stream], "cast", result)

    def transpose(self, stream):
        rows = [digit for digit in stream.time if digit.extent <= flit(stream.scalar)]
        if not rows:
            return stream
        rows = [self.random.choice(rows)]
        result = replace(stream, time=without(stream.time, rows) + stream.lanes, lanes=rows)
        return self.emit("transpose", [stream], "transpose", result)

    def commit(self, stream):
        result = replace(stream, time=self.shuffled(stream.time))
        count = self.random.choice([size(stream.lanes), flit(stream.scalar)])
        if len(stream.lanes) == 1 and self.chance(0.15):
            (digit,) = stream.lanes
            count = self.random.randrange(1, digit.extent)
            result.lanes = [replace(digit, extent=count)] if count > 1 else []
            result.values = stream.values[(slice(None),) * digit.dim + (slice(count),)]
        element = spell([*result.time, pad(result.lanes, count)])
        return self.emit("commit", [stream], "dm", result, element=element)

    # Chains

    def spread(self, scalar, digits, lanes):
        """A frame that deals `digits` to clusters, slices and time."""
        cluster = self.some(digits, 0.08)
        slices = self.shuffled(self.some(without(digits, cluster), 0.35))
        time = self.shuffled(without(digits, cluster + slices))
        return Value(scalar, np.empty(0), cluster, slices, time, lanes)

    def any_dm(self):
        *digits, lanes = self.axis("A", self.random.choice([3, 8, 8]), self.random.randint(0, 2))
        digits += self.small_axis("B") + self.small_axis("C")
        frame = self.spread(self.random.choice(TYPES), digits, [lanes])
        repeated = self.some(list(self.axes), 0.15)
        return self.to_dm(frame, [d for d in frame.digits() if d.axis not in repeated])

    def chain(self, dm):
        """From data memory to data memory, with no contraction."""
        scalar = accumulator(dm.scalar) if self.chance(0.6) else dm.scalar
        digits = self.shuffled(dm.time + dm.lanes)
        lanes = [digit for digit in digits if digit.extent <= flit(scalar)][:1]
        if self.chance(0.6) and size(dm.lanes) <= flit(scalar):
            lanes = dm.lanes
        stream = self.fetch(dm, scalar, without(digits, lanes), lanes)
        return self.finish(self.collect(self.switch(stream)), can_transpose=True)

    def finish(self, stream, can_transpose, partial=()):
        """Takes a stream of flits to data memory, summing the digits in `partial`."""
        wide = stream.scalar in ("i32", "f32")
        # An earlier cast may have overflowed, and fptosi of infinity is poison.
        if wide and np.isfinite(stream.values).all() and (partial or self.chance(0.6)):
            stream = self.emit("vector_init", [stream], "vector", stream)
            if partial:
                stream = self.vector_reduce(stream, list(partial), ["Add"])
            for _ in range(self.random.randint(0 if partial else 1, 3)):
                stream = (self.vector_map if self.chance(0.65) else self.vector_reduce)(stream)
            stream = self.emit("vector_final", [stream], "vector_final", stream)
            can_transpose = True
        if can_transpose and self.chance(0.35):
            stream = self.transpose(stream)
        elif wide and self.chance(0.5):
            stream = self.cast(stream)
        return self.commit(stream)

    def summed_axes(self, lanes):
        """The digits of K outside the packet, and those in it: up to two flits."""
        if self.chance(0.15):
            return [], self.axis("K", 3) + self.axis("L", self.random.randint(2, 2 * lanes // 3))
        extent = lanes if self.chance(0.6) else self.random.randint(2, 2 * lanes)
        *slower, fastest = self.axis("K", extent, self.random.randint(0, 2))
        return slower, [fastest]

    def to_trf(self, stream, rows, repeat, ignored):
        """Weights for `stream`, which vary along all but the `ignored` digits."""
        scalar = self.random.choice(["i8", "ui8"]) if stream.scalar.endswith("i8") else None
        time = self.shuffled(without(stream.time, ignored) + repeat)
        frame = replace(stream, scalar=scalar or stream.scalar, time=rows + time)
        flits = self.collect(self.load(frame, without(frame.digits(), ignored)))
        lanes = flit(frame.scalar)
        element = spell([*time, pad(frame.lanes, lanes * (1 + (size(frame.lanes) > lanes)))])
        return self.emit("to_trf", [flits], "trf", replace(flits, row=rows), element=element)

    def contraction(self):
        scalar = self.random.choice([*TYPES, "f32", "bf16", "i8"])
        lanes = flit(scalar)
        k, packet = self.summed_axes(lanes)
        m = self.small_axis("M") if self.chance(0.85) else []
        batch = self.axis("B", self.random.randint(2, 3)) if self.chance(0.25) else []
        n = self.axis("N", self.random.choice([3, 8, 8]), self.random.randint(0, 1))
        n = n if self.chance(0.85) else []
        # Columns beyond the rows repeat the stream, in its fetch or in align.
        rows, columns = n[-1:], n[:-1]
        repeat = columns if size(packet) <= lanes and self.chance(0.4) else []

        frame = self.spread(scalar, k + m + batch + without(columns, repeat), packet)
        stream = self.collect(self.switch(self.load(frame, k + m + batch + packet)))
        weights = self.to_trf(stream, rows, repeat, ignored=m)

        time, joined = stream.time + repeat, []
        if size(packet) <= lanes and time and time[-1].extent == 2:
            time, joined = time[:-1], time[-1:]
        both = spell([*joined, pad(packet, lanes if joined else 2 * lanes)])
        pairs = replace(stream, time=time, lanes=joined + packet, row=rows)
        pairs = self.emit("align", [stream, weights], "align", pairs, packet=both)

        xor = scalar == "i1" and self.chance(0.6)
        products = (np.bitwise_xor if xor else np.multiply)(stream.values, weights.values)
        kept = without(joined, k)
        partials = replace(pairs, scalar=accumulator(scalar), lanes=kept)
        clauses = "product(Xor)" if xor else ""
        partials = self.emit("contract", [pairs], "contract", partials, clauses, packet=spell(kept))

        summed = self.some([d for d in time if d in k], 0.9) + without(pairs.lanes, kept)
        values = narrow(fold(products, pairs.digits(), summed, np.add, 0), partials.scalar)
        kind, (slower, faster) = self.random.choice(
            [("Interleaved", (kept, rows)), ("Sequential", (rows, kept))]
        )
        sums = replace(
            partials, values=values, row=[], time=without(time, summed) + slower, lanes=faster
        )
        sums = self.emit("accumulate", [partials], "accumulate", sums, f"kind({kind})")
        partial = [d for d in sums.slice + sums.time if d in k] if self.chance(0.8) else []
        return self.finish(sums, can_transpose=False, partial=partial)


def divide_toward_zero(a, b):
    return np.sign(a) * (abs(a) // b)


BINARY_OPS = {
    "f32": [("addf", np.add), ("mulf", np.multiply), ("maximumf", np.maximum)],
    "i32": [("subi", np.subtract), ("muli", np.multiply), ("divsi", divide_toward_zero)],
}
REDUCTIONS = {
    "Add": (np.add, 0),
    "Mul": (np.multiply, 1),
    "Max": (np.maximum, -(2**31)),
    "Min": (np.minimum, 2**31 - 1),
}
