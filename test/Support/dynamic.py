"""Programs with `?` extents, as front ends write them."""

import math
import re

import numpy as np
from generics import Function


class Dynamic(Function):
    """A shape holds numbers and "?", and an op takes each `?` from its operands."""

    def dim(self, x, axis):
        index = self.emit(f"arith.constant {axis} : index", [], "index")
        return self.emit(f"tensor.dim {x.name}, {index.name} : {x.type}", [], "index").name

    def generic(self, spec, inputs, element, body, init=None):
        operands, result = spec.split("->")
        sources = {}
        for indices, x in zip(operands.split(","), inputs, strict=True):
            for axis, index in enumerate(indices):
                sources.setdefault(index, (x, axis))
        extents = [(x.shape[axis], x, axis) for x, axis in map(sources.get, result)]
        sizes = ", ".join(self.dim(x, axis) for extent, x, axis in extents if extent == "?")
        shape = [extent for extent, _, _ in extents]
        out = self.emit(f"tensor.empty({sizes}) : $type", shape, element)
        if init is not None:
            start = self.emit(f"arith.constant {init} : {element}", [], element)
            text = f"linalg.fill ins({start.name} : {element}) outs({out.name} : $type) -> $type"
            out = self.emit(text, shape, element)
        return super().generic(spec, inputs, element, body, out)


def product(spec, left, right):
    """An einsum of two f32 arguments of these shapes."""
    f = Dynamic()
    return f.finish(f.contract(spec, f.argument(left), f.argument(right)))


def integers(rng, *shape):
    """Floats whose sums of products are exact in any order."""
    return rng.integers(-4, 5, math.prod(shape)).reshape(shape).astype(np.float32)


def bound(text, **bounds):
    """Gives arguments their bounds, as in `arg0=[4, 64]`."""
    for name, numbers in bounds.items():
        attribute = f"logos.bounds = array<i64: {', '.join(map(str, numbers))}>"
        text, count = re.subn(rf"%{name}: tensor<[^>]*>", rf"\g<0> {{{attribute}}}", text, count=1)
        assert count, name
    return text
