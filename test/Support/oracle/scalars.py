"""Arithmetic on scalars and indices."""

import operator

import numpy as np

from .writer import DTYPES, Writer, is_float, listed, require, width

EDGES = [0, 1, -1, 2, 3, 7, -5, 100, 2**31, -(2**31), 2**32 + 2, -(2**63), 2**63 - 1]
MODES = ["to_nearest_even", "toward_zero", "upward", "downward", "to_nearest_away"]
PLAIN = {"addi": operator.add, "subi": operator.sub, "muli": operator.mul, "xori": operator.xor}
PLAIN |= {"andi": operator.and_, "ori": operator.or_, "maxsi": max, "minsi": min}
REAL = {"addf": operator.add, "subf": operator.sub, "mulf": operator.mul}
REAL |= {"maximumf": np.maximum, "minimumf": np.minimum, "maxnumf": np.fmax, "minnumf": np.fmin}
ORDERS = {"slt": operator.lt, "eq": operator.eq, "ne": operator.ne, "sge": operator.ge}
ORDERS |= {"olt": operator.lt, "oeq": operator.eq, "une": operator.ne}


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# By arith's name: the index dialect's, and the quotient or remainder.
DIVISIONS = {
    "divsi": ("divs", toward_zero),
    "remsi": ("rems", lambda a, b: a - b * toward_zero(a, b)),
    "floordivsi": ("floordivs", operator.floordiv),
    "ceildivsi": ("ceildivs", lambda a, b: -(-a // b)),
    "divui": ("divu", operator.floordiv),
    "remui": ("remu", operator.mod),
    "ceildivui": ("ceildivu", lambda a, b: -(-a // b)),
}


def round_float(x, element, mode):
    """Chooses between the two floats that enclose `x`."""
    nearest = DTYPES[element](x)
    if not np.isfinite(x) or float(nearest) == float(x) or mode == "to_nearest_even":
        return nearest
    other = np.nextafter(nearest, DTYPES[element](np.inf if float(nearest) < x else -np.inf))
    below, above = sorted([nearest, other])
    if mode == "to_nearest_away":
        is_tie = float(x) - float(below) == float(above) - float(x)
        return max(below, above, key=abs) if is_tie else nearest
    return {"upward": above, "downward": below}.get(mode, min(below, above, key=abs))


class Scalars(Writer):
    def op(self, name, x, y):
        y = self.number(y, x.element)
        text = f"arith.{name} {x}, {y} : $type"
        return self.emit(text, x.kind, (PLAIN | REAL)[name], x, y)

    def compare(self, order, x, y):
        y = self.number(y, x.element)
        text = f"arith.cmp{'f' if is_float(x.element) else 'i'} {order}, {x}, {y} : {x.type}"
        return self.emit(text, ("i1", None), ORDERS[order], x, y)

    def select(self, test, x, y):
        text = f"arith.select {test}, {x}, {y} : $type"
        return self.emit(text, x.kind, lambda t, a, b: a if t else b, test, x, y)

    def divide(self, name, x, y):
        y, (other, function) = self.number(y, x.element), DIVISIONS[name]
        modulus = 1 << width(x.element)

        def checked(a, b):
            require(b != 0)
            if name.endswith("ui"):
                return function(a % modulus, b % modulus)
            require(function(a, b) < modulus // 2)
            return function(a, b)

        text = f"arith.{name} {x}, {y} : $type"
        if x.element == "index" and self.c.chance(0.3):
            text = f"index.{other} {x}, {y}"
        return self.emit(text, x.kind, checked, x, y)

    def cast(self, name, x, element, function=lambda a: a):
        text = f"arith.{name.replace('$', str(x))} : {x.type} to $type"
        return self.emit(text, (element, None), function, x)

    def convert(self, x, element):
        old, new = x.element, element
        if old == new:
            return x
        if new == "i1":
            orders = [o for o in ORDERS if (o[0] in "ou") == is_float(old)]
            return self.compare(self.c.choice(orders), x, self.c.choice([0, 1, 3]))
        if old == "i1":
            return self.convert(self.cast("extui $", x, "i8"), new)
        if is_float(old) and is_float(new):
            if width(old) < width(new):
                return self.cast("extf $", x, new)
            mode = self.c.choice(MODES)
            name = f"truncf $ {mode}" if mode != MODES[0] or self.c.chance(0.2) else "truncf $"
            return self.cast(name, x, new, lambda a: round_float(np.float64(a), new, mode))
        if is_float(old):
            inside = self.op("minnumf", self.op("maxnumf", x, -1000), 1000)
            return self.convert(self.cast("fptosi $", inside, "i32", int), new)
        if is_float(new):
            return self.cast("sitofp $", self.convert(x, "i8"), new)
        if "index" in (old, new):
            return self.cast("index_cast $", x, new)
        if width(old) > width(new):
            return self.cast("trunci $", x, new)
        if self.c.chance(0.3):
            return self.cast("extui $", x, new, lambda a: a % (1 << width(old)))
        return self.cast("extsi $", x, new)

    def scalar(self, element):
        """Some value at hand, as `element`."""
        x = self.recent(lambda x: x.dims is None)
        if not x or self.c.chance(0.15):
            return self.number(self.c.choice(EDGES[:8]), element)
        return self.convert(x, element)

    def below(self, limit, least=0):
        """An index from `least` up, of `limit` possible ones. A limit of 0 counts as 1."""
        limit = max(limit, 1) if isinstance(limit, int) else self.op("maxsi", limit, 1)
        index = self.divide("remui", self.scalar("index"), limit)
        return self.op("addi", index, least) if least else index

    def unknown(self, least, count):
        """An index in that range, which no compiler can know."""
        part = self.divide("divui", self.seed, self.c.randint(2, 99))
        mixed = self.op("addi", part, self.scalar("index"))
        return self.op("addi", self.divide("remui", mixed, count), least)

    def anchor(self, x):
        """Keeps an op that may fail from being dropped as unused."""
        holds = self.compare("ne", self.convert(x, "i64"), 0x5A5A5A5A5A)
        self.emit_many(f'cf.assert {holds}, "anchor"', [], lambda env: require(env[holds]) or [])
        return x

    def binary(self, x, y):
        c = self.c
        if x.element == "i1":
            return self.op(c.choice(["xori", "andi", "ori"]), x, y)
        if c.chance(0.1):
            return self.select(self.convert(y, "i1"), x, y)
        if is_float(x.element):
            return self.op(c.choice(list(REAL)[:5]), x, y)
        if not c.chance(0.25):
            return self.op(c.choice([*list(PLAIN)[:4] * 2, *PLAIN]), x, y)
        name = c.choice(list(DIVISIONS))
        if self.risks and c.chance(0.3):
            return self.anchor(
                self.divide(name, x, self.op("xori", y, self.convert(self.seed, y.element)))
            )
        # Odd, so never zero. A remainder may also be by -1.
        divisor = self.op("ori", y, 1)
        if name.endswith("si") and name != "remsi":
            divisor = self.select(
                self.compare("eq", divisor, -1), self.number(3, x.element), divisor
            )
        return self.divide(name, x, divisor)

    def mix(self, values, element):
        """A value that depends on all of `values`."""
        common = element if not values or not self.c.chance(0.2) else values[0].element
        result = self.convert(values[0], common) if values else self.scalar(common)
        for other in values[1:]:
            result = self.binary(*self.c.order([result, self.convert(other, common)], 0.5))
        while self.c.chance(0.3):
            result = self.binary(result, self.scalar(common))
        return self.convert(result, element)

    def affine(self):
        """An `affine.apply`, `min` or `max`, which may divide by a symbol."""
        c = self.c
        x, y = self.below(2000, -1000), self.below(50, -25)
        risky = self.risks and c.chance(0.4)
        symbol = self.unknown(-1 if risky else 1, 9)
        terms = {
            "d0 floordiv {}": operator.floordiv,
            "d0 mod {}": operator.mod,
            "d0 ceildiv {}": lambda a, b: -(-a // b),
        }
        term, by = c.choice(list(terms)), c.choice(["s0", 4, 7])
        name = c.choice(["apply", "apply", "min", "max"])

        def function(d0, d1, s0):
            require(by != "s0" or s0 > 0)
            first = terms[term](d0, s0 if by == "s0" else by) + 3 * d1
            return {"apply": first, "min": min(first, d1), "max": max(first, d1)}[name]

        results = listed([f"{term.format(by)} + 3 * d1", *["d1"] * (name != "apply")])
        text = f"affine.{name} affine_map<(d0, d1)[s0] -> ({results})>({x}, {y})[{symbol}]"
        result = self.emit(text, ("index", None), function, x, y, symbol)
        return self.anchor(result) if risky else result
