"""Writes ops as text, and beside each the Python that evaluates it."""

import contextlib
import itertools
from dataclasses import dataclass, field

import numpy as np

DTYPES = {"i1": np.bool_, "i8": np.int8, "i32": np.int32, "i64": np.int64, "index": np.int64}
DTYPES |= {"f16": np.float16, "f32": np.float32, "f64": np.float64}


class Fault(Exception):
    """The program divides by zero, leaves a tensor, or has extents that disagree."""


def require(condition):
    if not condition:
        raise Fault


def is_float(element):
    return element[0] == "f"


def width(element):
    return 64 if element == "index" else int(element[1:])


def wrap(number, element):
    """A number as a scalar of `element`: a NumPy float, or a signed int. An i1 is 0 or 1."""
    if is_float(element):
        return DTYPES[element](number)
    if element == "i1":
        return int(number) & 1
    half = 1 << width(element) - 1
    return (int(number) + half) % (2 * half) - half


@dataclass(eq=False)
class Value:
    """A scalar has no `dims`. Each of a tensor's is a number, or the index that equals it."""

    name: str
    element: str
    dims: tuple | None = None

    def __str__(self):
        return self.name

    def shaped(self, kind):
        extents = "".join(f"{n}x" if isinstance(n, int) else "?x" for n in self.dims)
        return f"{kind}<{extents}{self.element}>"

    @property
    def type(self):
        return self.element if self.dims is None else self.shaped("tensor")

    @property
    def kind(self):
        return self.element, self.dims

    @property
    def is_static(self):
        return all(isinstance(n, int) for n in self.dims or ())


def listed(items):
    return ", ".join(map(str, items))


def types(values):
    return listed(x.type for x in values)


def typed(values):
    return f"{listed(values)} : {types(values)}" if values else ""


def look_up(env, operand):
    """An operand may be a value, a number, or a list of those."""
    if isinstance(operand, Value):
        return env[operand]
    return [look_up(env, x) for x in operand] if isinstance(operand, list | tuple) else operand


@dataclass
class Block:
    lines: list = field(default_factory=list)
    steps: list = field(default_factory=list)

    def __str__(self):
        return "\n".join(self.lines)

    def run(self, env, arguments=(), values=()):
        env.update(zip(arguments, values, strict=True))
        for step in self.steps:
            step(env)


class Writer:
    def __init__(self, choices):
        self.c, self.block, self.numbers = choices, Block(), itertools.count()
        # What the current op may use.
        self.pool = []

    def value(self, element, dims=None):
        return Value(f"%v{next(self.numbers)}", element, dims if dims is None else tuple(dims))

    @contextlib.contextmanager
    def region(self, *arguments, isolated=False):
        outer, self.block = (self.block, self.pool), Block()
        self.pool = [*([] if isolated else self.pool), *arguments]
        yield self.block
        self.block, self.pool = outer

    def emit_many(self, text, kinds, evaluate):
        """`evaluate` takes the values so far, and returns one for each of `kinds`."""
        results = [self.value(*kind) for kind in kinds]
        text = text.replace("$type", types(results))
        self.block.lines.append(f"{listed(results)} = {text}" if results else text)
        self.block.steps.append(lambda env: env.update(zip(results, evaluate(env), strict=True)))
        return results

    def emit(self, text, kind, function, *operands):
        """`function` takes what the operands are, and returns the one result."""
        element, dims = kind

        def evaluate(env):
            result = function(*look_up(env, operands))
            return [wrap(result, element) if dims is None else np.asarray(result, DTYPES[element])]

        return self.emit_many(text, [kind], evaluate)[0]

    def number(self, number, element="index"):
        if isinstance(number, Value):
            return number
        text = f"{float(number):.9e}" if is_float(element) else wrap(number, element)
        return self.emit(f"arith.constant {text} : {element}", (element, None), lambda: number)

    def recent(self, accepts):
        """One of the values that `accepts` takes, most often a late one; or None."""
        found = [x for x in reversed(self.pool) if accepts(x)]
        return self.c.choice(found[:3] if not self.c.chance(0.4) else found) if found else None
