"""Writes random valid functions of linalg and tensor ops, one step at a time."""

import math
import re

import matmul
import numpy as np
from generics import Function, Value, typed
from random_scalars import FLOAT_OPS, FLOATS, INTEGER_FOLDS, INTEGERS, Body, Scalar, width

LOOPS = "ijkl"
EXTENTS = [2, 1, 3, 4, 8, 5, 16, 7, 17, 32, 33, 64, 100, 257]
LARGE_EXTENTS = [130, 192, 257, 384, 700]
ELEMENTS = ["f32"] * 8 + ["i32", "i8", "bf16", "f16"] + FLOATS + INTEGERS
DTYPES = matmul.DTYPES | {"f64": np.float64, "i64": np.int64, "i1": np.bool_}
EXTREMES = [np.inf, -np.inf, np.nan, -0.0, 2.0**-20, 2.0**-140, 400, -60000]


class Graph:
    """`text` is the function, and `weights` the arguments that deserve to be stationary."""

    def __init__(self, choices, finite):
        c, self.c, self.finite = choices, choices, finite
        self.f, self.pool, self.weights = Function(), [], []
        self.inexact, self.in_weights = set(), False
        self.extents, self.largest = [c.choice(EXTENTS) for _ in range(3)], 40_000
        # Enough work for several threads and cache blocks.
        if c.chance(0.06):
            self.extents, self.largest = [c.choice(LARGE_EXTENTS) for _ in range(3)], 500_000
        # `--check` has no tight bound around control flow, so there sums are of small integers.
        self.exact = c.chance(0.3)
        # A plain program keeps to one type, and to the kinds of op that Tensix and GPUs run.
        self.plain = c.chance(0.25)
        self.elements = [c.choice(["f32", "bf16", "i32", "f16"])] if self.plain else ELEMENTS
        self.depth, self.counters = 0, []
        self.pool.append(self.leaf(self.shape(), c.choice(self.elements), constant=0))
        while c.next_step():
            self.step()
        used = set(re.findall(r"%[\w#]+(?![\w#]| =|:\d)", "\n".join(self.f.lines)))
        results = [x for x in self.pool[:-1] if x.name not in used or c.chance(0.1)]
        self.text = self.f.finish(*results, self.pool[-1])

    def step(self):
        x = self.pool[-1] if not self.c.chance(0.3) else self.c.choice(self.pool)
        steps = [self.map] * 8 + [self.reduce] * 4 + [self.contract] * 3
        steps += [self.reshape, self.reshape, self.transpose, self.broadcast, self.softmax]
        steps += [self.epilogue]
        if not self.plain:
            steps += [self.dequantised] * 3 + [self.gather, self.gather, self.argmax]
            steps += [self.slice, self.insert, self.concat, self.pad]
            steps += [self.loop, self.branch] * 2 * (self.exact and self.depth < 2)
        self.pool.append(self.c.choice(steps)(x))

    # Operands

    def shape(self):
        shape = [self.c.choice(self.extents) for _ in range(self.c.choice([2, 1, 2, 3, 3, 4, 0]))]
        while math.prod(shape) > self.largest // 4:
            shape.pop(0)
        return shape

    def extent(self, beside):
        """One more extent for a tensor of `beside` elements."""
        return max(1, min(self.c.choice(self.extents + EXTENTS), self.largest // beside))

    def leaf(self, shape, element, constant=0.25):
        c, f = self.c, self.f
        if not c.chance(constant):
            self.weights += [len(f.arguments)] * self.in_weights
            return f.argument(shape, element)
        if c.chance(0.2):
            return self.filled(shape, element)
        rng = np.random.default_rng(c.randrange(100))
        if element in FLOATS:
            values = rng.uniform(-1, 1, shape)
            if self.exact and c.chance(0.5) and not self.finite:
                values = np.where(rng.random(shape) < 0.1, rng.choice(EXTREMES, shape), values)
        else:
            values = rng.integers(-(2**63), 2**63, shape) >> 64 - width(element)
        dtype = np.int8 if element == "i4" else DTYPES[element]
        with np.errstate(over="ignore"):
            values = np.asarray(values).astype(dtype)
        return f.constant(values, element, resource=c.chance(0.5))

    def number(self, element):
        number = self.c.choice([0, 0, 1, -2])
        return float(number) if element in FLOATS else number % 2 if element == "i1" else number

    def filled(self, shape, element):
        if not self.c.chance(0.5):
            return self.f.splat(self.number(element), shape, element)
        number = self.f.scalar(f"arith.constant {self.number(element)} : {element}", element)
        return self.named("fill", [number], self.f.empty(shape, element), " -> $type")

    def like(self, shape, element):
        """A value of exactly this type."""
        found = [x for x in self.pool if (x.shape, x.element) == (tuple(shape), element)]
        if found and self.c.chance(0.7):
            return self.c.choice(found)
        return self.leaf(shape, element)

    def beside(self, extents, element):
        """A value that some of the loops in `extents` can index, and its subscripts."""
        c = self.c
        for x in reversed(c.some(self.pool, 0.5)):
            free, subscripts = c.order(list(extents), 0.2), []
            for n in x.shape:
                loop = next((i for i in free if extents[i] == n), "0" if n == 1 else None)
                free = [i for i in free if i != loop]
                subscripts.append(loop)
            if None not in subscripts:
                return x, "".join(subscripts)
        loops = ["0" if c.chance(0.1) else i for i in c.order(c.some(extents, 0.7), 0.2)]
        element = c.choice(self.elements) if c.chance(0.3) else element
        return self.leaf([extents.get(i, 1) for i in loops], element), "".join(loops)

    def derived(self, result, *sources):
        if self.inexact.intersection(sources):
            self.inexact.add(result)
        return result

    def named(self, name, inputs, out, suffix):
        text = f"linalg.{name} ins({typed(inputs)}) outs({typed([out])}){suffix}"
        return self.derived(self.f.emit(text, out.shape, out.element), *inputs, out)

    def read(self, body, x, positions):
        text = f"tensor.extract {x.name}[{', '.join(i.name for i in positions)}] : {x.type}"
        result = body.emit(text, x.element)
        result.inexact = x in self.inexact
        return result

    # Ops with a body

    def body(self):
        return Body(self.c, self.exact, self.plain, self.finite)

    def open(self, x):
        """The loops over `x`, a few more operands, and a body with the scalars that it can use."""
        c, loops = self.c, LOOPS[: len(x.shape)]
        extents = dict(zip(loops, x.shape, strict=True))
        operands = [(x, loops)]
        operands += [self.beside(extents, x.element) for _ in range(c.choice([0, 1, 1, 2]))]
        inputs = [value for value, _ in operands]
        body = self.body()
        scalars = self.arguments(inputs)
        if not self.plain:
            scalars += self.extras(body, len(loops))
            if x not in self.inexact and c.chance(0.05):
                body.require(scalars[0])
        return loops, ",".join(subscripts for _, subscripts in operands), inputs, body, scalars

    def extras(self, body, loops):
        """Scalars that are not elements of an operand."""
        c, scalars = self.c, []
        if loops and c.chance(0.15):
            scalars.append(body.convert(body.index(c.randrange(loops)), "i8"))
        if self.counters and c.chance(0.4):
            count = body.cast("index_cast", Scalar(c.choice(self.counters), "index"), "i8")
            scalars.append(count)
        if c.chance(0.1):
            source = c.choice(self.pool)
            corner = [
                self.f.scalar(f"arith.constant {n - 1} : index", "index") for n in source.shape
            ]
            text = f"tensor.extract {source.name}[{', '.join(i.name for i in corner)}]"
            captured = self.f.scalar(f"{text} : {source.type}", source.element)
            scalars.append(Scalar(captured.name, source.element, source in self.inexact))
        return scalars

    def arguments(self, inputs):
        return [Scalar(f"%{'abcd'[i]}", x.element, x in self.inexact) for i, x in enumerate(inputs)]

    def close(self, spec, inputs, body, result, init=None):
        value = self.f.generic(spec, inputs, result.type, body.finish(result), init)
        if result.inexact:
            self.inexact.add(value)
        return value

    def map(self, x):
        c = self.c
        if c.chance(0.08):
            y, op = self.like(x.shape, x.element), "mulf" if x.element in FLOATS else "subi"
            text = f"arith.{op} {x.name}, {y.name} : $type"
            return self.derived(self.f.emit(text, x.shape, x.element), x, y)
        loops, spec, inputs, body, scalars = self.open(x)
        out = c.order(loops, 0.15)
        shape, spec = [x.shape[loops.index(i)] for i in out], f"{spec}->{''.join(out)}"
        result, init = body.mix(scalars), None
        result = body.convert(result, body.element([result]))
        if c.chance(0.2):
            init = self.like(shape, result.type)
            if c.chance(0.6):
                result = body.binary(result, Scalar("%out", result.type, init in self.inexact))
        if self.plain or not c.chance(0.08):
            return self.close(spec, inputs, body, result, init)
        other = body.unary(scalars[0])
        second = self.f.empty(shape, other.type)
        text = body.finish(result, other)
        pair = self.f.generic(spec, inputs, result.type, text, init, second=second)
        self.inexact |= {v for v, s in zip(pair, [result, other], strict=True) if s.inexact}
        self.pool += c.some(pair[:1], 0.6)
        return pair[1]

    def epilogue(self, x):
        """Many small maps, each with one more operand, that could all fuse with what made `x`."""
        loops, op = LOOPS[: len(x.shape)], "arith.addf" if x.element in FLOATS else "arith.addi"
        for _ in range(self.c.choice([3, 5, 9])):
            own = loops[-1:] if self.c.chance(0.5) else loops
            y = self.leaf(x.shape[len(loops) - len(own) :], x.element)
            x = self.derived(self.f.apply(op, f"{loops},{own}->{loops}", x, y), x)
        return x

    def reduce(self, x):
        c = self.c
        loops, spec, inputs, body, scalars = self.open(x)
        kept = c.order(c.some(loops, 0.5), 0.2) if c.chance(0.25) else loops[:-1]
        term = body.mix(scalars)
        if term.type not in FLOATS:
            fold = c.choice(INTEGER_FOLDS)
        else:
            fold = c.choice(["addf"] * 4 + FLOAT_OPS[3:])
        if whole := self.exact and fold == "addf":
            term = body.convert(body.convert(term, "i4"), "f32")
        shape = [x.shape[loops.index(i)] for i in kept]
        init = (self.like if not whole and c.chance(0.25) else self.filled)(shape, term.type)
        if fold in FLOAT_OPS[3:] and term.type in FLOATS[:4] and self.exact and c.chance(0.5):
            identity = np.full(shape, np.inf if "min" in fold else -np.inf, DTYPES[term.type])
            init = self.f.constant(identity, term.type)
        total = Scalar("%out", term.type, init in self.inexact or (fold == "addf" and not whole))
        result = body.op(fold, *c.order([total, term], 0.5))
        return self.close(f"{spec}->{''.join(kept)}", inputs, body, result, init)

    def argmax(self, x):
        if not x.shape or x in self.inexact:
            return self.map(x)
        loops, body = LOOPS[: len(x.shape)], self.body()
        (new,), best = self.arguments([x]), Scalar("%out", x.element)
        wins = body.compare("ogt" if x.element in FLOATS else "sgt", new, best)
        place = body.op("select", wins, body.index(len(loops) - 1), Scalar("%out2", "i64"))
        text = body.finish(body.op("select", wins, new, best), place)
        init, second = (self.filled(x.shape[:-1], element) for element in (x.element, "i64"))
        pair = self.f.generic(f"{loops}->{loops[:-1]}", [x], x.element, text, init, second=second)
        self.pool += self.c.some(pair[:1], 0.5)
        return pair[1]

    def gather(self, table):
        c = self.c
        exact = [x for x in self.pool if x not in self.inexact and len(x.shape) < 4]
        ids = c.choice(exact) if exact and c.chance(0.5) else self.leaf(self.shape()[:2], "i64")
        loops, body = LOOPS[: len(ids.shape)], self.body()
        shape = [*ids.shape, self.extent(math.prod(ids.shape))]
        if table.shape and table.shape[-1] * math.prod(ids.shape) <= self.largest and c.chance(0.7):
            shape[-1] = table.shape[-1]
        positions = []
        for axis, n in enumerate(table.shape):
            along = axis == len(table.shape) - 1 and c.chance(0.7)
            if along and shape[-1] <= n:
                positions.append(body.emit(f"linalg.index {len(loops)} : index", "index"))
            else:
                source = body.index(c.randrange(len(shape))) if c.chance(0.3) else None
                positions.append(body.position(source or self.arguments([ids])[0], n))
        result = body.mix([self.read(body, table, positions)])
        extents = {"z": shape[-1]}
        value = self.f.generic(
            f"{loops}->{loops}z", [ids], result.type, body.finish(result), extents=extents
        )
        self.inexact |= {value} if result.inexact else set()
        return value

    def softmax(self, x):
        if self.exact or not x.shape or x.element not in FLOATS[:4]:
            return self.reduce(x)
        x = self.cast(x, x.element, lambda body, a: body.clamp(a, -4, 4))
        axis = self.c.randrange(len(x.shape)) if self.c.chance(0.2) else len(x.shape) - 1
        out = self.f.empty(x.shape, x.element)
        result = self.named(f"softmax dimension({axis})", [x], out, " -> $type")
        self.inexact.add(result)
        return result

    def cast(self, x, element, then=lambda body, a: a):
        loops, body = LOOPS[: len(x.shape)], self.body()
        result = then(body, body.convert(self.arguments([x])[0], element))
        return self.close(f"{loops}->{loops}", [x], body, result) if body.lines else x

    # Contractions

    def computed(self, shape, element):
        """Weights, perhaps from a few ops on other weights."""
        c, pool = self.c, self.pool
        self.pool, self.in_weights = [], True
        w = self.leaf(shape, element, constant=0.4)
        while c.chance(0.3):
            self.pool.append(w)
            other = c.choice([self.map, self.reshape, self.transpose, self.insert])(w)
            if other.element in FLOATS or element not in FLOATS or c.chance(0.5):
                w = self.f.reshape(other, shape) if other.shape != w.shape else other
                self.derived(w, other)
        self.pool, self.in_weights = pool + c.some(self.pool, 0.1), False
        return w

    def product(self, spec, x, w, shape):
        c = self.c
        floats = x.element in FLOATS or w.element in FLOATS
        total = c.choice(["f32"] * 6 + FLOATS[1:4] if floats else ["i32"] * 6 + INTEGERS[1:3])
        if whole := floats and self.exact:
            x, w = (self.cast(side, "i4", lambda b, a: b.convert(a, "f32")) for side in (x, w))
            total = "f32"
        init = (self.like if not whole and c.chance(0.2) else self.filled)(shape, total)
        inputs = [x, w]
        if spec == "ik,kn->in" and x.element == w.element == total and c.chance(0.5):
            result = self.named("matmul", inputs, init, " -> $type")
        else:
            if c.chance(0.25):
                (left, right), out = spec.split("->")[0].split(","), spec.split("->")[1]
                spec, inputs = f"{right},{left}->{out}", [w, x]
            body, kind = self.body(), "f" if floats else "i"
            sides = [body.convert(side, total) for side in self.arguments(inputs)]
            if not floats and c.chance(0.2):
                sides[1] = body.op("subi", sides[1], body.number(3, total))
            term = body.op(f"mul{kind}", *sides)
            result = body.op(f"add{kind}", Scalar("%out", total), term)
            result = self.close(spec, inputs, body, result, init)
        self.inexact |= {result} if floats and not whole else set()
        return result

    def contract(self, x):
        c = self.c
        if not x.shape:
            return self.broadcast(x)
        rows = "ijl"[: len(x.shape) - 1]
        extents = dict(zip(rows + "k", x.shape, strict=True))
        extents["n"] = self.extent(max(math.prod(x.shape[:-1]), x.shape[-1]))
        columns = "n" * (not c.chance(0.1))
        loops = "".join(c.order([*c.some(rows[:1], 0.2), "k", *columns], 0.4))
        shape = [extents[i] for i in loops]
        if math.prod(shape) > self.largest:
            return self.reduce(x)
        w = (self.like if c.chance(0.2) else self.computed)(shape, x.element)
        out = "".join(c.order(rows + columns, 0.15))
        return self.product(f"{rows}k,{loops}->{out}", x, w, [extents[i] for i in out])

    def dequantised(self, x):
        """A product with integer codes, which have a scale and a zero point for each group."""
        c, f = self.c, self.f
        if not x.shape or self.exact:
            return self.contract(x)
        if c.chance(0.6):
            runs = [c.choice([4, 1, 2, 3, 9]), c.choice([8, 4, 7, 32, 64, 263])]
            x = self.f.argument([c.choice([1, 2, 5, 7, 40]), *runs], c.choice(["f32"] * 5 + FLOATS))
        k = x.shape[-1] if c.chance(0.3) else math.prod(x.shape[-2:])
        k = k if k <= 2048 else x.shape[-1]
        x = self.derived(f.reshape(x, (math.prod(x.shape) // k, k)), x)
        run = c.choice([d for d in range(k, 0, -1) if k % d == 0][:5])
        extents = {"n": self.extent(max(x.shape)), "g": k // run, "r": run, "k": k}
        code, scale = c.choice(["i4", "i8"]), c.choice(["f32", "f32", "f16", "bf16"])
        loops = c.choice(["ngr", "grn", "nk", "kn"])
        self.in_weights = True
        inputs, spec = [self.leaf([extents[i] for i in loops], code)], [loops]
        for element in [scale, *c.some([c.choice([code, scale])], 0.6)]:
            side = [i for i in c.order(loops, 0.2) if i != "r" and not c.chance(0.15)]
            inputs.append(self.leaf([extents[i.replace("k", "g")] for i in side], element))
            spec.append(" ".join(side).replace("k", f"k/{run}") + " ")
        self.in_weights = False

        body = self.body()
        codes, factor, *zero = self.arguments(inputs)
        common = "i32" if zero and zero[0].type == code and c.chance(0.6) else scale
        codes = body.convert(codes, common)
        for point in zero:
            codes = body.op(
                "subi" if common == "i32" else "subf", codes, body.convert(point, common)
            )
        codes = body.cast("sitofp", codes, scale) if common == "i32" else codes
        weight = body.op("mulf", codes, factor)
        weight = body.unary(weight) if c.chance(0.1) else weight
        weight = body.convert(weight, "f32") if c.chance(0.7) else weight
        w = self.close(f"{','.join(spec)}->{loops}", inputs, body, weight)
        order = "nk" if loops[0] == "n" else "kn"
        if "r" in loops:
            w = self.derived(f.reshape(w, [extents[i] for i in order]), w)
        self.pool += c.some([w], 0.1)
        x = x if x.element in FLOATS else self.cast(x, "f32")
        return self.product(f"ik,{order}->in", x, w, [x.shape[0], extents["n"]])

    # Ops that move data

    def reshape(self, x):
        c, shape = self.c, list(x.shape)
        if not shape:
            return self.broadcast(x)
        axis, groups = c.randrange(len(shape)), [[i] for i in range(len(shape))]
        if len(shape) == 4 or (len(shape) > 1 and c.chance(0.5)):
            axis = min(axis, len(shape) - 2)
            shape[axis : axis + 2] = [shape[axis] * shape[axis + 1]]
            groups[axis : axis + 2] = [[axis, axis + 1]]
            text = f"tensor.collapse_shape {x.name} {groups} : {x.type} into $type"
        else:
            n = c.choice([d for d in range(1, shape[axis] + 1) if shape[axis] % d == 0])
            shape[axis : axis + 1] = [n, shape[axis] // n]
            groups[axis:] = [[axis, axis + 1]] + [[i] for i in range(axis + 2, len(shape))]
            text = f"tensor.expand_shape {x.name} {groups} output_shape {shape}"
            text += f" : {x.type} into $type"
        if c.chance(0.3):
            return self.derived(self.f.reshape(x, c.order(shape, 0.5)), x)
        return self.derived(self.f.emit(text, shape, x.element), x)

    def transpose(self, x):
        if not x.shape:
            return self.map(x)
        order = self.c.order(range(len(x.shape)), 1)
        out = self.f.empty([x.shape[i] for i in order], x.element)
        return self.named("transpose", [x], out, f" permutation = {order}")

    def broadcast(self, x):
        if len(x.shape) == 4:
            return self.reduce(x)
        axis, shape = len(x.shape) - self.c.randrange(len(x.shape) + 1), list(x.shape)
        shape.insert(axis, self.extent(math.prod(shape)))
        out = self.f.empty(shape, x.element)
        return self.named("broadcast", [x], out, f" dimensions = [{axis}]")

    def window(self, x):
        """The offsets, sizes and steps of a slice."""
        c, axes = self.c, []
        for n in x.shape:
            offset, step = (c.randrange(n), c.choice([1, 1, 2, 3])) if c.chance(0.5) else (0, 1)
            most = (n - offset - 1) // step + 1
            axes.append((offset, c.randint(1, most) if c.chance(0.4) else most, step))
        return [[axis[i] for axis in axes] for i in range(3)]

    def slice(self, x):
        offsets, sizes, steps = self.window(x)
        if self.counters and x.shape and offsets[0] + (sizes[0] - 1) * steps[0] + 3 <= x.shape[0]:
            offsets = f"[{', '.join([self.counters[-1], *map(str, offsets[1:])])}]"
        shape = [n for n in sizes if n != 1] if self.c.chance(0.4) else sizes
        return self.derived(self.f.slice(x, offsets, sizes, steps, shape), x)

    def insert(self, x):
        offsets, sizes, steps = self.window(x)
        part = self.like(sizes, x.element)
        return self.derived(self.f.insert(part, x, offsets, sizes, steps), x, part)

    def concat(self, x):
        if not x.shape or math.prod(x.shape) > self.largest // 3:
            return self.slice(x)
        axis, shape = self.c.randrange(len(x.shape)), list(x.shape)
        shape[axis] = self.c.choice([shape[axis], 1, (shape[axis] + 1) // 2])
        parts = [x] + [self.like(shape, x.element) for _ in range(self.c.randint(1, 2))]
        return self.derived(self.f.concat(axis, *self.c.order(parts, 0.5)), *parts)

    def pad(self, x):
        if not x.shape or math.prod(n + 4 for n in x.shape) > self.largest:
            return self.slice(x)
        low, high = ([self.c.randrange(3) for _ in x.shape] for _ in range(2))
        return self.derived(self.f.pad(x, low, high, self.number(x.element)), x)

    # Control flow

    def region(self, carried):
        """Some steps, and a yield of values like `carried`. Returns the region's text."""
        pool, start = self.pool, len(self.f.lines)
        self.pool, self.depth = pool + carried, self.depth + 1
        for _ in range(self.c.randint(1, 3)):
            self.step()
        results = [self.fold_into(x, self.pool[-1 - i]) for i, x in enumerate(carried)]
        lines = [*self.f.lines[start:], f"scf.yield {typed(self.swapped(results))}"]
        # Names count lines, so the region leaves as many behind.
        self.f.lines[start:] = [""] * len(lines)
        self.pool, self.depth = pool, self.depth - 1
        return "{\n" + "\n".join(lines) + "\n}"

    def swapped(self, values):
        return self.c.order(values, 0.3) if len({x.type for x in values}) == 1 else values

    def fold_into(self, model, x):
        """A value of the type of `model` that depends on `x`."""
        if x.type == model.type:
            return x
        loops, body = LOOPS[: len(model.shape)], self.body()
        places = [body.index(i % len(loops)) if loops else body.number(0, "i64") for i in range(4)]
        other = self.read(body, x, list(map(body.position, places, x.shape)))
        result = body.binary(self.arguments([model])[0], body.convert(other, model.element))
        return self.close(f"{loops}->{loops}", [model], body, result)

    def loop(self, x):
        first = [x, *self.c.some([self.c.choice(self.pool)], 0.4)]
        numbers = [0, self.c.choice([2, 3, 1, 0]), 1]
        low, high, step = (self.f.scalar(f"arith.constant {n} : index", "index") for n in numbers)
        carried = [Value(f"{low.name}_{i}", v.shape, v.element) for i, v in enumerate(first)]
        pairs = ", ".join(f"{a.name} = {b.name}" for a, b in zip(carried, first, strict=True))
        text = f"scf.for {low.name}_i = {low.name} to {high.name} step {step.name}"
        text += f" iter_args({pairs}) -> ({', '.join(v.type for v in first)})"
        self.counters.append(f"{low.name}_i")
        *others, last = self.f.emit_like(f"{text} {self.region(carried)}", first)
        self.counters.pop()
        self.pool += others
        return last

    def branch(self, x):
        flag = self.f.argument((), "i1")
        test = self.f.scalar(f"tensor.extract {flag.name}[] : {flag.type}", "i1")
        then = self.region([x])
        otherwise = self.region([x]) if self.c.chance(0.5) else f"{{ scf.yield {typed([x])} }}"
        text = f"scf.if {test.name} -> ($type) {then} else {otherwise}"
        return self.f.emit(text, x.shape, x.element)
