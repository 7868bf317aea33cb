"""Writes functions of linalg.generic ops from subscripts, such as "ij,i->ij"."""

import math


def tensor(shape, element):
    return "tensor<" + "".join(f"{extent}x" for extent in shape) + element + ">"


class Value:
    def __init__(self, name, shape, element):
        self.name, self.shape, self.element = name, tuple(shape), element
        self.type = tensor(shape, element)


class Function:
    def __init__(self):
        self.arguments, self.lines = [], []

    def argument(self, shape, element="f32"):
        self.arguments.append(Value(f"%arg{len(self.arguments)}", shape, element))
        return self.arguments[-1]

    def emit(self, text, shape, element):
        value = Value(f"%v{len(self.lines)}", shape, element)
        self.lines.append(f"{value.name} = {text.replace('$type', value.type)}")
        return value

    def constant(self, array, element):
        # MLIR spends a byte on an i4, whose upper half is zero.
        raw = (array.view("u1") & 15) if element == "i4" else array
        text = f'arith.constant dense<"0x{raw.tobytes().hex()}"> : $type'
        return self.emit(text, array.shape, element)

    def splat(self, number, shape, element):
        return self.emit(f"arith.constant dense<{number}> : $type", shape, element)

    def reshape(self, x, shape):
        assert math.prod(shape) == math.prod(x.shape)
        sizes = self.emit(f"arith.constant dense<{list(shape)}> : $type", [len(shape)], "i64")
        text = f"tensor.reshape {x.name}({sizes.name}) : ({x.type}, {sizes.type}) -> $type"
        return self.emit(text, shape, x.element)

    def slice(self, x, offsets, sizes, steps):
        text = f"tensor.extract_slice {x.name}{offsets}{sizes}{steps} : {x.type} to $type"
        return self.emit(text, sizes, x.element)

    def generic(self, spec, inputs, element, body, init=None, extents=None):
        """The body makes %r from %a, %b and so on, and %out. "i/4" is a quotient."""
        operands, result = spec.split("->")
        operands = [side.split() if " " in side else list(side) for side in operands.split(",")]
        extents = dict(extents or {})
        for indices, value in zip(operands, inputs, strict=False):
            extents |= {i: n for i, n in zip(indices, value.shape, strict=True) if i.isalpha()}
        loops = sorted(extents)
        shape = [extents[i] for i in result]
        out = (
            self.emit("tensor.empty() : $type", shape, element)
            if init is None
            else self.splat(init, shape, element)
        )
        maps = ", ".join(
            f"affine_map<({', '.join(loops)}) -> ({', '.join(side).replace('/', ' floordiv ')})>"
            for side in [*operands[: len(inputs)], result]
        )
        kinds = ", ".join('"parallel"' if i in result else '"reduction"' for i in loops)
        ins = ", ".join(x.name for x in inputs) + " : " + ", ".join(x.type for x in inputs)
        scalars = [f"%{name}: {x.element}" for name, x in zip("abcdef", inputs, strict=False)]
        text = f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
            {f"ins({ins})" if inputs else ""} outs({out.name} : $type) {{
          ^bb0({", ".join([*scalars, f"%out: {element}"])}):
            {body.replace(";", chr(10))}
            linalg.yield %r : {element}
          }} -> $type"""
        return self.emit(text, shape, element)

    def apply(self, op, spec, *inputs):
        """An op whose operands and result have one type."""
        element = inputs[0].element
        names = ", ".join("%" + name for name in "abc"[: len(inputs)])
        return self.generic(spec, inputs, element, f"%r = {op} {names} : {element}")

    def cast(self, op, x, element):
        loops = "ijkl"[: len(x.shape)]
        body = f"%r = arith.{op} %a : {x.element} to {element}"
        return self.generic(f"{loops}->{loops}", [x], element, body)

    def reduce(self, op, spec, x, init):
        return self.generic(spec, [x], x.element, f"%r = arith.{op} %a, %out : {x.element}", init)

    def contract(self, spec, x, y):
        body = "%p = arith.mulf %a, %b : f32; %r = arith.addf %out, %p : f32"
        return self.generic(spec, [x, y], "f32", body, init=0.0)

    def finish(self, *results):
        arguments = ", ".join(f"{x.name}: {x.type}" for x in self.arguments)
        types = ", ".join(x.type for x in results)
        ending = f"return {', '.join(x.name for x in results)} : {types}"
        return "\n".join([f"func.func @f({arguments}) -> ({types}) {{", *self.lines, ending, "}"])
