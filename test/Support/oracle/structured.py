"""Linalg ops: maps, reductions, products, and those that write only part of their output."""

import itertools
import math

import numpy as np

from .scalars import PLAIN, REAL, Scalars
from .writer import DTYPES, is_float, listed, require, typed, types, wrap

LOOPS = "ijkl"
ELEMENTS = ["i32", "f32", "i32", "f32", "i64", "i8", "i1", "f16", "f64"]


def read(array, place, element):
    require(all(0 <= i < n for i, n in zip(place, array.shape, strict=True)))
    return wrap(array[tuple(place)], element)


def compile_map(loops, indices):
    text = listed([*indices, ""]).replace("floordiv", "//").replace("mod", "%")
    return eval(f"lambda {listed(loops)}: ({text})")


def find_extents(loops, maps, arrays):
    extents = {}
    for indices, array in zip(maps, arrays, strict=True):
        for index, n in zip(indices, array.shape, strict=True):
            require(index not in loops or extents.setdefault(index, n) == n)
    return [extents[loop] for loop in loops]


class Structured(Scalars):
    def empty(self, element, dims):
        """Its contents must never be read."""
        sizes = [n for n in dims if not isinstance(n, int)]

        def function(shape):
            require(min(shape, default=0) >= 0)
            return np.zeros(shape)

        return self.emit(f"tensor.empty({listed(sizes)}) : $type", (element, dims), function, dims)

    def fill(self, x, out):
        text = f"linalg.fill ins({typed([x])}) outs({typed([out])}) -> $type"
        return self.emit(text, out.kind, lambda a, t: np.full(t.shape, a), x, out)

    def extract(self, x, place):
        text = f"tensor.extract {x}[{listed(place)}] : {x.type}"
        return self.emit(text, (x.element, None), lambda t, i: read(t, i, x.element), x, place)

    def generic(self, loops, inputs, outputs, build, reduced=""):
        """An operand is a tensor and its indices. `build` takes the elements, then the loops."""
        loops, operands = list(loops), [x for x, _ in inputs + outputs]
        maps = [list(indices) for _, indices in inputs + outputs]
        elements = [self.value(x.element) for x in operands]
        point = [None] * len(loops)

        def index(loop):
            at = loops.index(loop)
            return self.emit(f"linalg.index {at} : index", ("index", None), lambda: point[at])

        with self.region() as body:
            yielded = build(elements, index)
        locators = [compile_map(loops, indices) for indices in maps]

        def evaluate(env):
            arrays = [env[x] if i < len(inputs) else env[x].copy() for i, x in enumerate(operands)]
            for point[:] in itertools.product(*map(range, find_extents(loops, maps, arrays))):
                places = [locate(*point) for locate in locators]
                found = zip(arrays, places, elements, strict=True)
                body.run(env, elements, [read(a, p, x.element) for a, p, x in found])
                for i, x in enumerate(yielded, len(inputs)):
                    arrays[i][places[i]] = env[x]
            return arrays[len(inputs) :]

        texts = listed(f"affine_map<({listed(loops)}) -> ({listed(m)})>" for m in maps)
        kinds = listed('"reduction"' if i in reduced else '"parallel"' for i in loops)
        ins = f"ins({typed(operands[: len(inputs)])})" * bool(inputs)
        text = f"""linalg.generic {{indexing_maps = [{texts}], iterator_types = [{kinds}]}}
            {ins} outs({typed(operands[len(inputs) :])}) {{
            ^bb0({listed(f"{x}: {x.type}" for x in elements)}):
            {body}
            linalg.yield {typed(yielded)}
            }} -> ({types(operands[len(inputs) :])})"""
        return self.emit_many(text, [x.kind for x, _ in outputs], evaluate)

    def fresh(self, element, dims):
        """A new tensor whose elements differ."""
        c, loops, dims = self.c, LOOPS[: len(dims)], tuple(dims)
        if c.chance(0.2):
            return self.fill(self.scalar(element), self.empty(element, dims))
        if all(isinstance(n, int) and n > 0 for n in dims) and not c.chance(0.3):
            if self.arguments is not None and not c.chance(0.3):
                self.arguments.append(self.value(element, dims))
                return self.arguments[-1]
            values = np.arange(math.prod(dims)).reshape(dims) * c.choice([1, 3, 5]) % 23 - 9
            values = (values % 2 if element == "i1" else values).astype(DTYPES[element])
            text = f"arith.constant dense<{str(values.tolist()).lower()}> : $type"
            return self.emit(text, (element, dims), lambda: values)

        def build(_, index):
            total = self.scalar("index")
            for loop in loops:
                total = self.op("addi", self.op("muli", total, 5), index(loop))
            return [self.convert(total, element)]

        return self.generic(loops, [], [(self.empty(element, dims), loops)], build)[0]

    def like(self, element, dims):
        found = self.recent(lambda x: x.kind == (element, tuple(dims)))
        return found if found and not self.c.chance(0.2) else self.fresh(element, dims)

    def digest(self, x):
        """An i64 that depends on each element of `x`, and on its place."""
        loops = LOOPS[: len(x.dims)]

        def build(elements, index):
            term = self.op("addi", self.convert(elements[0], "i64"), 1)
            for loop in loops:
                term = self.op("muli", term, self.convert(self.op("addi", index(loop), 2), "i64"))
            return [self.op("addi", elements[1], term)]

        start = self.fill(self.number(0, "i64"), self.empty("i64", ()))
        return self.extract(self.generic(loops, [(x, loops)], [(start, [])], build, loops)[0], [])

    def anchored(self, x, risky=True):
        if risky:
            self.anchor(self.digest(x))
        return x

    # Steps

    def map(self, x):
        c, loops = self.c, LOOPS[: len(x.dims)]
        inputs = [(x, loops)]
        for _ in range(c.choice([0, 1, 1, 2])):
            axes = c.order(c.some(range(len(loops)), 0.8), 0.2)
            other = self.like(x.element, [x.dims[i] for i in axes])
            inputs.append((other, [loops[i] for i in axes]))
        outputs, is_read = [], []
        for _ in range(c.choice([1, 1, 1, 2])):
            axes = c.order(range(len(loops)), 0.2)
            element = c.choice(ELEMENTS) if c.chance(0.25) else x.element
            make = self.empty if c.chance(0.3) else self.like
            outputs.append((make(element, [x.dims[i] for i in axes]), [loops[i] for i in axes]))
            is_read.append(make == self.like and c.chance(0.5))
        # It may be the very tensor that the op writes.
        table = self.recent(lambda t: t.dims and t.is_static and min(t.dims) > 0)

        def build(elements, index):
            values = elements[: len(inputs)] + [index(i) for i in c.some(loops, 0.1)]
            if table and c.chance(0.2):
                self.pool += values
                values.append(self.extract(table, [self.below(n) for n in table.dims]))
            olds = zip(elements[len(inputs) :], is_read, strict=True)
            return [self.mix(values + [old] * used, old.element) for old, used in olds]

        return self.generic(loops, inputs, outputs, build)

    def elementwise(self, x):
        c, y = self.c, self.like(*x.kind)
        if c.chance(0.3):
            return [self.select(self.scalar("i1"), x, y)]
        names = list(REAL if is_float(x.element) else PLAIN)
        name = "xori" if x.element == "i1" else c.choice(names[:3])
        risky = self.risks and x.dims and c.chance(0.5)
        if risky:
            dims = (self.unknown(2, 2), *x.dims[1:])
            x, y = (
                self.fresh(x.element, dims),
                self.fresh(x.element, (self.unknown(2, 2), *dims[1:])),
            )

        def function(a, b):
            require(a.shape == b.shape)
            return (PLAIN | REAL)[name](a, b)

        result = self.emit(f"arith.{name} {x}, {y} : $type", x.kind, function, x, y)
        return [self.anchored(result, risky)]

    def overwrite(self, x):
        return [self.fill(self.scalar(x.element), x)]

    def write_part(self, x):
        """Writes every other row, a run, one row or a diagonal, and leaves the rest."""
        c = self.c
        if not x.dims or not isinstance(x.dims[0], int) or x.dims[0] < 2:
            return self.map(x)
        n, rest = x.dims[0], list(LOOPS[1 : len(x.dims)])
        m = c.randint(1, n // 2)
        index = c.choice(["2 * i", f"i + {c.randint(1, n - m)}", f"{n - 1} - i", "i + 1"])
        dims, loops, indices = (m, *x.dims[1:]), ["i", *rest], [index, *rest]
        if c.chance(0.2):
            dims, loops, indices = x.dims[1:], rest, [str(c.randrange(n)), *rest]
        elif x.dims[1:] == (n,) and c.chance(0.5):
            dims, loops, indices = (n,), ["i"], ["i", "i"]
        used = 1 + c.chance(0.3)
        source = self.like(x.element, dims)
        return self.generic(
            loops, [(source, loops)], [(x, indices)], lambda e, _: [self.mix(e[:used], x.element)]
        )

    def read_around(self, x):
        """A window, a stride or a cycle along the first axis. With risks it may leave `x`."""
        c = self.c
        if not x.dims or len(x.dims) > 2 or x.dims[0] == 0:
            return self.map(x)
        risky, rest = not isinstance(x.dims[0], int), list("k"[: len(x.dims) - 1])
        if risky and not self.risks:
            return self.map(x)
        if risky:
            x = self.fresh(x.element, (self.unknown(2, 3), *x.dims[1:]))
        n = c.randint(2, 4) if risky else x.dims[0]
        j = c.randint(1, n)
        forms = {"i + j": n - j + 1, f"(i + j) mod {n}": n + 2, "i floordiv 2": 2 * n}
        forms[f"i - j + {j - 1}"] = n - j + 1
        index = c.choice(list(forms))
        out = self.like("i32", (forms[index], *x.dims[1:]))

        def build(elements, _):
            a, b, total = (self.convert(e, "i32") for e in elements)
            return [self.op("addi", total, self.op("muli", a, b))]

        inputs = [(x, [index, *rest]), (self.like("i32", [j]), ["j"])]
        result = self.generic(["i", "j", *rest], inputs, [(out, ["i", *rest])], build, "j")[0]
        return [self.anchored(result, risky)]

    def reduce(self, x):
        c, loops = self.c, LOOPS[: len(x.dims)]
        kept = c.some(range(len(loops)), 0.5)
        element = c.choice(["i32", "i64", "i8"])
        out = self.like(element, [x.dims[i] for i in kept])
        name = c.choice(["addi", "addi", "maxsi", "xori", "muli", None])

        def build(elements, _):
            if name:
                return [self.op(name, elements[1], self.mix(elements[:1], element))]
            # It ignores its accumulator, which an empty loop still leaves as it was.
            return [self.number(5, element)]

        indices = [loops[i] for i in kept]
        return self.generic(loops, [(x, loops)], [(out, indices)], build, set(loops) - set(indices))

    def small(self, x, element):
        """`x` as whole numbers, whose sums of products are exact in f32."""
        loops = LOOPS[: len(x.dims)]
        out = [(self.empty(element, x.dims), loops)]

        def build(elements, _):
            return [self.convert(self.convert(elements[0], "i8"), element)]

        return self.generic(loops, [(x, loops)], out, build)[0]

    def matmul(self, x):
        if len(x.dims) != 2:
            return self.reduce(x)
        (m, k), n = x.dims, self.c.choice([x.dims[1], *self.extents])
        element = "f32" if is_float(x.element) else "i32"
        operands = [x, self.like(x.element, (k, n)), self.like(x.element, (m, n))]
        a, b, out = (t if t.element == "i32" else self.small(t, element) for t in operands)
        text = f"linalg.matmul ins({typed([a, b])}) outs({typed([out])}) -> $type"
        return [self.emit(text, out.kind, lambda a, b, c: c + a @ b, a, b, out)]

    def transpose(self, x):
        if len(x.dims) < 2:
            return self.overwrite(x)
        order = self.c.order(range(len(x.dims)), 1)
        out = self.like(x.element, [x.dims[i] for i in order])
        text = f"linalg.transpose ins({typed([x])}) outs({typed([out])}) permutation = {order}"
        return [self.emit(text, out.kind, lambda t: t.transpose(order), x)]

    def pack(self, x):
        """Cuts into tiles and, most often, joins them again."""
        c = self.c
        if not 0 < len(x.dims) < 3 or 0 in x.dims:
            return self.transpose(x)
        rank = len(x.dims)
        axes, order = c.order(range(rank), 0.5)[: c.randint(1, rank)], c.order(range(rank), 0.3)
        tiles = [self.unknown(1, 3) if c.chance(0.3) else c.randint(1, 4) for _ in axes]
        outer = list(x.dims)
        for axis, tile in zip(axes, tiles, strict=True):
            is_known = isinstance(outer[axis], int) and isinstance(tile, int)
            count = self.divide("ceildivui", self.number(outer[axis]), tile)
            outer[axis] = -(-outer[axis] // tile) if is_known else count
        padding, out = (
            self.scalar(x.element),
            self.empty(x.element, [outer[i] for i in order] + tiles),
        )

        def locate(place, sizes):
            inner = [place[axis] % tile for axis, tile in zip(axes, sizes, strict=True)]
            by_axis = dict(zip(axes, sizes, strict=True))
            return (*(place[i] // by_axis.get(i, 1) for i in order), *inner)

        def pack(plain, filler, packed, sizes):
            packed = np.full(packed.shape, filler, plain.dtype)
            for place in np.ndindex(plain.shape):
                packed[locate(place, sizes)] = plain[place]
            return packed

        def unpack(packed, plain, sizes):
            found = [packed[locate(place, sizes)] for place in np.ndindex(plain.shape)]
            return np.array(found, packed.dtype).reshape(plain.shape)

        layout = (
            f"outer_dims_perm = {order} inner_dims_pos = {axes} inner_tiles = [{listed(tiles)}]"
        )
        text = f"linalg.pack {x} padding_value({typed([padding])}) {layout} into {out}"
        packed = self.emit(f"{text} : {x.type} -> $type", out.kind, pack, x, padding, out, tiles)
        changed = self.doubled(packed)
        text = f"linalg.unpack {changed} {layout} into {x} : {packed.type} -> $type"
        joined = self.emit(text, x.kind, unpack, changed, x, tiles)
        return [self.digest(packed), joined]

    def doubled(self, x):
        name = "addf" if is_float(x.element) else "ori" if x.element == "i1" else "addi"
        return self.emit(f"arith.{name} {x}, {x} : $type", x.kind, (PLAIN | REAL)[name], x, x)
