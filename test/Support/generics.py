"""Writes functions of linalg.generic ops from subscripts, such as "ij,i->ij"."""

import math

import numpy as np


def tensor(shape, element):
    return "tensor<" + "".join(f"{extent}x" for extent in shape) + element + ">"


def typed(values):
    return ", ".join(x.name for x in values) + " : " + ", ".join(x.type for x in values)


class Value:
    def __init__(self, name, shape, element):
        self.name, self.shape, self.element = name, tuple(shape), element
        self.type = tensor(shape, element)


class Function:
    def __init__(self):
        self.arguments, self.lines, self.resources = [], [], []

    def argument(self, shape, element="f32"):
        self.arguments.append(Value(f"%arg{len(self.arguments)}", shape, element))
        return self.arguments[-1]

    def emit(self, text, shape, element):
        value = Value(f"%v{len(self.lines)}", shape, element)
        self.lines.append(f"{value.name} = {text.replace('$type', value.type)}")
        return value

    def emit_like(self, text, models):
        """An op with a result of the type of each model."""
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}:{len(models)} = {text}")
        return [Value(f"{name}#{i}", x.shape, x.element) for i, x in enumerate(models)]

    def constant(self, array, element, resource=False):
        # MLIR spends a byte on an i4, whose upper half is zero.
        raw = (array.view("u1") & 15) if element == "i4" else array
        if resource:
            name = f"blob{len(self.resources)}"
            self.resources.append(f'{name}: "0x08000000{raw.tobytes().hex()}"')
            value = f"dense_resource<{name}>"
        elif element == "i1":
            value = f"dense<{str(np.asarray(raw).tolist()).lower()}>"
        else:
            value = f'dense<"0x{raw.tobytes().hex()}">'
        return self.emit(f"arith.constant {value} : $type", array.shape, element)

    def empty(self, shape, element):
        return self.emit("tensor.empty() : $type", shape, element)

    def splat(self, number, shape, element):
        return self.emit(f"arith.constant dense<{number}> : $type", shape, element)

    def reshape(self, x, shape):
        assert math.prod(shape) == math.prod(x.shape)
        sizes = self.emit(f"arith.constant dense<{list(shape)}> : $type", [len(shape)], "i64")
        text = f"tensor.reshape {x.name}({sizes.name}) : ({x.type}, {sizes.type}) -> $type"
        return self.emit(text, shape, x.element)

    def slice(self, x, offsets, sizes, steps, shape=None):
        text = f"tensor.extract_slice {x.name}{offsets}{sizes}{steps} : {x.type} to $type"
        return self.emit(text, sizes if shape is None else shape, x.element)

    def insert(self, part, whole, offsets, sizes, steps):
        text = f"tensor.insert_slice {part.name} into {whole.name}{offsets}{sizes}{steps}"
        return self.emit(f"{text} : {part.type} into $type", whole.shape, whole.element)

    def concat(self, axis, *parts):
        shape = list(parts[0].shape)
        shape[axis] = sum(part.shape[axis] for part in parts)
        names, types = typed(parts).split(" : ")
        text = f"tensor.concat dim({axis}) {names} : ({types}) -> $type"
        return self.emit(text, shape, parts[0].element)

    def scalar(self, text, element):
        value = self.emit(text, (), element)
        value.type = element
        return value

    def pad(self, x, low, high, number):
        filler = self.scalar(f"arith.constant {number} : {x.element}", x.element)
        indices = ", ".join(f"%{i}: index" for i in "ijkl"[: len(x.shape)])
        text = f"tensor.pad {x.name} low{low} high{high}"
        text += f" {{ ^bb0({indices}): tensor.yield {typed([filler])} }} : {x.type} to $type"
        return self.emit(text, list(map(sum, zip(low, x.shape, high, strict=True))), x.element)

    def generic(self, spec, inputs, element, body, init=None, extents=None, second=None):
        """The body makes %r from %a, %b and so on, and %out. "i/4" is a quotient.

        `init` is a number or a value. With a `second` destination, %out2, the body also makes
        %r2, and both results are returned.
        """
        operands, result = spec.split("->")
        operands = [side.split() if " " in side else list(side) for side in operands.split(",")]
        extents = dict(extents or {})
        for indices, value in zip(operands, inputs, strict=False):
            extents |= {i: n for i, n in zip(indices, value.shape, strict=True) if i.isalpha()}
        loops = sorted(extents)
        shape = [extents[i] for i in result]
        if not isinstance(init, Value):
            init = self.empty(shape, element) if init is None else self.splat(init, shape, element)
        outs = [init, second] if second else [init]
        maps = ", ".join(
            f"affine_map<({', '.join(loops)}) -> ({', '.join(side).replace('/', ' floordiv ')})>"
            for side in [*operands[: len(inputs)], *[result] * len(outs)]
        )
        kinds = ", ".join('"parallel"' if i in result else '"reduction"' for i in loops)
        names = [*"abcdef"[: len(inputs)], "out", "out2"]
        scalars = [
            f"%{name}: {x.element}" for name, x in zip(names, [*inputs, *outs], strict=False)
        ]
        text = f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
            {f"ins({typed(inputs)})" if inputs else ""} outs({typed(outs)}) {{
          ^bb0({", ".join(scalars)}):
            {body.replace(";", chr(10))}
            linalg.yield {"%r, %r2" if second else "%r"} : {", ".join(x.element for x in outs)}
          }} -> ({", ".join(x.type for x in outs)})"""
        results = self.emit_like(text, outs)
        return results if second else results[0]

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
        lines = [f"func.func @f({arguments}) -> ({types}) {{", *self.lines]
        lines += [f"return {typed(results)}", "}"]
        if self.resources:
            blobs = ", ".join(self.resources)
            lines.append(f"{{-# dialect_resources: {{builtin: {{{blobs}}}}} #-}}")
        return "\n".join(lines)
