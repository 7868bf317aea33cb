"""Writes random bodies for linalg ops, free of poison and of traps.

A value is inexact if it depends on a float sum or an approximate function. Those pass only
through continuous ops, so that `--check` can decide on them.
"""

import re
from dataclasses import dataclass

FLOATS = ["f32", "f64", "f16", "bf16", "f8E4M3FN", "f8E5M2"]
INTEGERS = ["i32", "i8", "i64", "i1", "i16", "i4"]
FLOAT_OPS = ["addf", "subf", "mulf", "maximumf", "minimumf", "maxnumf", "minnumf"]
INTEGER_FOLDS = ["addi", "muli", "maxsi", "minsi", "andi", "ori", "xori", "maxui", "minui"]
DIVISIONS = ["divsi", "remsi", "divui", "remui", "floordivsi", "ceildivsi", "ceildivui"]
ORDERS = ["olt", "ole", "oeq", "ogt", "une", "uge", "uno"]
ROUNDINGS = ["floor", "ceil", "roundeven", "round", "trunc"]


def width(element):
    return 8 if element.startswith("f8") else int(element.lstrip("bfi"))


@dataclass
class Scalar:
    name: str
    type: str
    inexact: bool = False


class Body:
    def __init__(self, choices, exact, plain, finite):
        """If `exact`, no op makes a value inexact, and if `finite` none makes a NaN.

        If `plain`, types change only at need.
        """
        self.c, self.lines = choices, []
        self.exact, self.plain, self.finite = exact, plain, finite

    def emit(self, text, element, *operands):
        result = Scalar(f"%s{len(self.lines)}", element, any(x.inexact for x in operands))
        self.lines.append(f"{result.name} = {text}")
        return result

    def op(self, name, *operands):
        element, names = operands[-1].type, ", ".join(x.name for x in operands)
        name = name if "." in name else f"arith.{name}"
        return self.emit(f"{name} {names} : {element}", element, *operands)

    def cast(self, name, x, element):
        return self.emit(f"arith.{name} {x.name} : {x.type} to {element}", element, x)

    def number(self, number, element):
        text = f"{number:.17e}" if element in FLOATS else int(number)
        return self.emit(f"arith.constant {text} : {element}", element)

    def compare(self, predicate, x, y):
        kind = "f" if x.type in FLOATS else "i"
        return self.emit(f"arith.cmp{kind} {predicate}, {x.name}, {y.name} : {x.type}", "i1")

    def clamp(self, x, low, high):
        x = self.op("maxnumf", x, self.number(low, x.type))
        return self.op("minnumf", x, self.number(high, x.type))

    def index(self, loop):
        return self.cast("index_cast", self.emit(f"linalg.index {loop} : index", "index"), "i64")

    def position(self, x, extent):
        """An index below `extent`."""
        inside = self.op("remui", self.convert(x, "i64"), self.number(extent, "i64"))
        return self.cast("index_cast", inside, "index")

    def convert(self, x, element):
        old, new = width(x.type), width(element)
        sign = "u" if "i1" in (x.type, element) or self.c.chance(0.3) else "s"
        if x.type == element:
            return x
        if x.type in FLOATS and element in FLOATS:
            if old == new:
                return self.convert(self.convert(x, "f32"), element)
            return self.cast("extf" if old < new else "truncf", x, element)
        if x.type in FLOATS:
            if element == "i1":
                return self.compare(self.c.choice(ORDERS), x, self.number(0, x.type))
            scaled = self.op("mulf", x, self.number(4, x.type))
            return self.cast(f"fpto{sign}i", self.clamp(scaled, -7 * (sign == "s"), 7), element)
        if element not in FLOATS:
            return self.cast(f"ext{sign}i" if old < new else "trunci", x, element)
        if old <= 8:
            return self.cast(f"{sign}itofp", x, element)
        # Floats stay small, since sums that overflow depend on their order.
        if element not in ("f32", "f64", "bf16"):
            return self.convert(self.convert(x, "i8"), element)
        wide = self.cast(f"{sign}itofp", x, element)
        return self.op("mulf", wide, self.number(2.0 ** (2 - old), element))

    def positive(self, x):
        return self.op("addf", self.op("math.absf", x), self.number(1, x.type))

    def unary(self, x):
        c = self.c
        if x.type not in FLOATS:
            if x.type == "i1" or c.chance(0.6):
                return self.binary(x, self.number(c.randrange(2 if x.type == "i1" else 8), x.type))
            return self.op(f"math.{c.choice(['ctpop', 'ctlz', 'cttz', 'absi'])}", x)
        if c.chance(0.3):
            return self.binary(x, self.number(c.choice([0.5, 0, -1.5, 3]), x.type))
        if not self.exact and c.chance(0.4):
            name = c.choice(["exp", "tanh", "erf", "exp2", "log", "log2", "rsqrt"])
            x = self.positive(x) if name in ("log", "log2", "rsqrt") else self.clamp(x, -6, 2)
            result = self.op(f"math.{name}", x)
            result.inexact = True
            return result
        if not x.inexact and c.chance(0.4):
            # The root of a negative number brings NaN in.
            name = c.choice([*ROUNDINGS, "sqrt"])
            return self.op(f"math.{name}", self.op("math.absf", x) if self.finite else x)
        return self.op(c.choice(["negf", "math.absf"]), x)

    def binary(self, x, y):
        c, element = self.c, x.type
        if not (x.inexact or y.inexact) and c.chance(0.15):
            predicates = ORDERS if element in FLOATS else ["slt", "eq", "ne", "uge", "sgt", "ult"]
            return self.op("select", self.compare(c.choice(predicates), x, y), x, self.unary(y))
        if element in FLOATS:
            if c.chance(0.1):
                return self.op("divf", x, self.positive(y))
            if c.chance(0.05):
                return self.op("math.fma", x, y, x)
            return self.op(c.choice(FLOAT_OPS), x, y)
        if element != "i1" and c.chance(0.25):
            small = self.op("andi", y, self.number(3, element))
            if c.chance(0.5):
                return self.op(c.choice(["shli", "shrsi", "shrui"]), x, small)
            return self.op(c.choice(DIVISIONS), x, self.op("addi", small, self.number(1, element)))
        return self.op(c.choice([*INTEGER_FOLDS, "subi"]), x, y)

    def element(self, scalars):
        """A type that all of `scalars` can take."""
        inexact = any(x.inexact for x in scalars)
        if (not self.plain and self.c.chance(0.3)) or (inexact and scalars[0].type not in FLOATS):
            return self.c.choice(FLOATS if inexact else FLOATS[:4] + INTEGERS)
        return scalars[0].type

    def mix(self, scalars):
        """A value that depends on all of `scalars`."""
        element = self.element(scalars)
        result, *others = (self.convert(x, element) for x in scalars)
        for other in others:
            result = self.binary(*self.c.order([result, other], 0.5))
        while self.c.chance(0.35):
            result = self.unary(result)
        return result

    def require(self, x):
        """Asserts something of an exact `x` that nearly always holds."""
        limit = self.number(7 if self.c.chance(0.1) else 2**40, "i64")
        holds = self.compare("slt", self.convert(self.convert(x, "i32"), "i64"), limit)
        self.lines.append(f'cf.assert {holds.name}, "too large"')

    def finish(self, *results):
        """The text, with the results under the names that `generics` yields."""
        text = "; ".join(self.lines) + ";"
        for name, x in zip(["%r", "%r2"], results, strict=False):
            if f"{x.name} = " in text:
                text = re.sub(rf"{x.name}\b", name, text)
            else:
                text += f"{name} = arith.bitcast {x.name} : {x.type} to {x.type};"
        return text
