"""Ops that move elements: slices, inserts, padding, reshapes, vectors and buffers."""

import math

import numpy as np

from .structured import Structured, read
from .writer import DTYPES, listed, require, typed, types


def locate(array, offsets, sizes, steps):
    """NumPy's index for a window. An empty one may lie anywhere."""
    require(min(sizes, default=0) >= 0)
    axes = [
        first + step * np.arange(n) for first, n, step in zip(offsets, sizes, steps, strict=True)
    ]
    if 0 in sizes:
        return None
    require(all(i.min() >= 0 and i.max() < n for i, n in zip(axes, array.shape, strict=True)))
    return np.ix_(*axes)


def cut(array, offsets, sizes, steps):
    index = locate(array, offsets, sizes, steps)
    return np.zeros(sizes) if index is None else array[index]


def paste(part, array, offsets, sizes, steps):
    array, index = array.copy(), locate(array, offsets, sizes, steps)
    if index is not None:
        array[index] = part.reshape(sizes)
    return array


def replaced(array, place, number):
    require(all(0 <= i < n for i, n in zip(place, array.shape, strict=True)))
    array = array.copy()
    array[tuple(place)] = number
    return array


def spelled(window):
    return " ".join(f"[{listed(part)}]" for part in window)


class Movement(Structured):
    def total(self, *terms):
        if all(isinstance(n, int) for n in terms):
            return sum(terms)
        result = self.number(terms[0])
        for term in terms[1:]:
            result = self.op("addi", result, term)
        return result

    def window(self, x, risky):
        """The offsets, sizes and steps of a slice."""
        c, axes = self.c, []
        for n in x.dims:
            if risky and c.chance(0.6):
                axes.append((self.unknown(-1, 4), self.unknown(0, 4), c.choice([1, 1, 2])))
            elif c.chance(0.3) or n == 0:
                axes.append((0, n, 1))
            elif isinstance(n, int) and not c.chance(0.3):
                step = c.choice([1, 1, 2, 3])
                size = c.randint(1, (n - 1) // step + 1)
                room = n - (size - 1) * step
                axes.append((self.below(room) if c.chance(0.5) else c.randrange(room), size, step))
            else:
                size = self.below(self.total(n, 1))
                room = self.op("subi", self.number(self.total(n, 1)), size)
                axes.append((self.below(room), size, 1))
        return [[axis[i] for axis in axes] for i in range(3)]

    def cut_out(self, x, window, dims):
        text = f"tensor.extract_slice {x}{spelled(window)} : {x.type} to $type"
        return self.emit(
            text, (x.element, dims), lambda t, w, n: cut(t, *w).reshape(n), x, window, dims
        )

    def slice(self, x):
        if not x.dims or 0 in x.dims:
            return self.map(x)
        risky = self.risks and self.c.chance(0.3)
        window = self.window(x, risky)
        dims = [n for n in window[1] if n != 1] if self.c.chance(0.3) else window[1]
        return [self.anchored(self.cut_out(x, window, dims), risky)]

    def insert_slice(self, x):
        c = self.c
        if not x.dims or 0 in x.dims:
            return self.map(x)
        risky = self.risks and c.chance(0.3)
        window = self.window(x, risky)
        if not risky and c.chance(0.5):
            # A part of the same tensor, from where it goes or from the corner.
            offsets = window[0] if c.chance(0.5) else [0] * len(x.dims)
            part = self.cut_out(x, [offsets, *window[1:]], window[1])
            self.pool += c.some([part], 0.3)
            part = self.doubled(part) if c.chance(0.5) else part
        else:
            part = self.like(x.element, window[1])
        text = f"tensor.insert_slice {part} into {x}{spelled(window)} : {part.type} into $type"
        result = self.emit(text, x.kind, lambda p, t, w: paste(p, t, *w), part, x, window)
        return [self.anchored(result, risky)]

    def place(self, x):
        """The indices of an element, and whether they may be out of bounds."""
        risky = self.risks and bool(x.dims) and self.c.chance(0.3)
        if not risky and not (x.is_static and 0 not in x.dims):
            return None, False
        return [self.unknown(-1, 5) if risky else self.below(n) for n in x.dims], risky

    def insert(self, x):
        place, risky = self.place(x)
        if place is None:
            return self.insert_slice(x)
        number = self.scalar(x.element)
        text = f"tensor.insert {number} into {x}[{listed(place)}] : $type"
        return [self.anchored(self.emit(text, x.kind, replaced, x, place, number), risky)]

    def pick(self, x):
        place, risky = self.place(x)
        if place is None:
            return [self.digest(x)]
        result = self.extract(x, place)
        return [self.anchor(result) if risky else result]

    def concat(self, x):
        if not x.dims or self.is_large(x):
            return self.slice(x)
        axis, dims = self.c.randrange(len(x.dims)), list(x.dims)
        dims[axis] = self.c.choice([dims[axis], 1, self.extent()])
        parts = self.c.order([x, self.like(x.element, dims)], 0.5)
        dims[axis] = self.total(*(part.dims[axis] for part in parts))
        text = f"tensor.concat dim({axis}) {listed(parts)} : ({types(parts)}) -> $type"
        return [self.emit(text, (x.element, dims), lambda p: np.concatenate(p, axis), parts)]

    def pad(self, x):
        """The amounts may be negative, and may cut off all of `x`."""
        c = self.c
        if not x.dims or self.is_large(x):
            return self.slice(x)
        low, high = [], []
        for n in x.dims:
            first = self.unknown(-3, 6) if c.chance(0.25) else c.randint(-3, 2)
            last, reach = c.randint(-3, 2), self.total(first, n)
            if isinstance(reach, int):
                last = max(last, 1 - reach)
            else:
                last = self.op("maxsi", self.op("subi", self.number(0), reach), last)
            pair = c.order([first, last], 0.5)
            low, high = [*low, pair[0]], [*high, pair[1]]
        dims = [self.total(*three) for three in zip(low, x.dims, high, strict=True)]
        indices = [self.value("index") for _ in dims]
        filler = self.scalar(x.element)
        with self.region() as body:
            if c.chance(0.3):
                filler = self.convert(self.op("muli", indices[0], 3), x.element)

        def evaluate(env):
            source, before = env[x], [env.get(n, n) for n in low]
            result = np.empty([env.get(n, n) for n in dims], source.dtype)
            for place in np.ndindex(result.shape):
                inner = tuple(i - first for i, first in zip(place, before, strict=True))
                body.run(env, indices, place)
                inside = all(0 <= i < n for i, n in zip(inner, source.shape, strict=True))
                result[place] = source[inner] if inside else env[filler]
            return [result]

        text = f"""tensor.pad {x} low[{listed(low)}] high[{listed(high)}] {{
            ^bb0({listed(f"{i}: index" for i in indices)}):
            {body}
            tensor.yield {typed([filler])}
            }} : {x.type} to $type"""
        return self.emit_many(text, [(x.element, dims)], evaluate)

    def reshape(self, x):
        """Flattens, perhaps works on that, and restores the shape."""
        if len(x.dims) < 2 or 0 in x.dims:
            return self.recast(x)
        count = math.prod(x.dims) if x.is_static else self.number(1)
        for n in () if x.is_static else x.dims:
            count = self.op("muli", count, n)
        groups = [list(range(len(x.dims)))]
        text = f"tensor.collapse_shape {x} {groups} : {x.type} into $type"
        flat = self.emit(text, (x.element, [count]), np.ravel, x)
        self.pool += self.c.some([flat], 0.5)
        if self.c.chance(0.6) and (other := self.insert(flat)[-1]).kind == flat.kind:
            flat = other
        dims = self.c.order(x.dims, 0.5)
        text = f"tensor.expand_shape {flat} {groups} output_shape [{listed(dims)}]"
        text += f" : {flat.type} into $type"
        return [self.emit(text, (x.element, dims), np.reshape, flat, dims)]

    def recast(self, x):
        """Hides the extents, or with risks claims some that may be wrong."""
        risky = self.risks and bool(x.dims) and self.c.chance(0.3)
        if risky:
            x = self.fresh(x.element, (self.unknown(2, 2), *x.dims[1:]))
        dims = (3, *x.dims[1:]) if risky else [self.number(n) for n in x.dims]

        def function(array, shape):
            require(list(array.shape) == shape)
            return array

        text = f"tensor.cast {x} : {x.type} to $type"
        return [self.anchored(self.emit(text, (x.element, dims), function, x, dims), risky)]

    def transfer(self, x):
        """Reads a vector and writes it elsewhere. Its lanes may pass the end, or be masked."""
        c = self.c
        if not x.dims or not x.is_static or 0 in x.dims or x.element == "i1":
            return self.insert(x)
        axis, lanes = c.randrange(len(x.dims)), c.choice([2, 1, 3, 8])
        risky = self.risks and c.chance(0.3)
        bounded = risky or (lanes <= x.dims[axis] and c.chance(0.5))
        room = [n - (lanes - 1) * (bounded and i == axis) for i, n in enumerate(x.dims)]
        source, target = (
            [self.unknown(-1, 5) if risky else self.below(n) for n in room] for _ in "ab"
        )
        filler, count = self.scalar(x.element), self.below(lanes + 1) if c.chance(0.3) else lanes
        loops, name = listed(f"d{i}" for i in range(len(x.dims))), self.value(x.element)
        vector, mask = f"vector<{lanes}x{x.element}>", ""
        if count != lanes:
            self.block.lines.append(f"{name}m = vector.create_mask {count} : vector<{lanes}xi1>")
            mask = f", {name}m"
        options = f"in_bounds = [{str(bounded).lower()}]"
        options = f"{{{options}, permutation_map = affine_map<({loops}) -> (d{axis})>}}"
        self.block.lines.append(
            f"{name} = vector.transfer_read {x}[{listed(source)}], {filler}{mask} {options}"
            f" : {x.type}, {vector}"
        )

        def function(array, source, target, filler, count):
            result = array.copy()
            for lane in range(count):
                first, second = (
                    [i + lane * (a == axis) for a, i in enumerate(p)] for p in (source, target)
                )
                is_inside = bounded or first[axis] < array.shape[axis]
                number = read(array, first, x.element) if is_inside else filler
                if bounded or second[axis] < array.shape[axis]:
                    result = replaced(result, second, number)
            return result

        text = f"vector.transfer_write {name}, {x}[{listed(target)}]{mask} {options}"
        text += f" : {vector}, $type"
        result = self.emit(text, x.kind, function, x, source, target, filler, count)
        return [self.anchored(result, risky)]

    def through_buffer(self, x):
        """Copies to a memref, and reads that as a tensor before and after a store to a view."""
        if not x.dims or not x.is_static or 0 in x.dims:
            return self.insert_slice(x)
        buffer, whole = self.value(x.element), x.shaped("memref")
        step, rank = self.c.choice([1, 2]), len(x.dims)
        risky = self.risks and self.c.chance(0.3)
        rows = (x.dims[0] + 1) // 2 if step == 2 else max(x.dims[0] - 1, 1)
        first = self.unknown(-1, 4) if risky else self.below(x.dims[0] - (rows - 1) * step)
        window = [[first] + [0] * (rank - 1), [rows, *x.dims[1:]], [step] + [1] * (rank - 1)]
        place = [self.unknown(0, n + 1) if risky else self.below(n) for n in window[1]]
        strides = [math.prod(x.dims[i + 1 :]) * s for i, s in enumerate(window[2])]
        view = self.value(x.element, window[1]).shaped("memref")[:-1]
        view += f", strided<{strides}, offset: ?>>"
        number = self.scalar(x.element)

        def snapshot(function, *operands):
            text = f"bufferization.to_tensor {buffer} : {whole} to $type"
            return self.emit(text, x.kind, function, *operands)

        def store(array, window, place, number):
            part = np.asarray(cut(array, *window), DTYPES[x.element])
            return paste(replaced(part, place, number), array, *window)

        self.block.lines += [
            f"{buffer} = memref.{self.c.choice(['alloc', 'alloca'])}() : {whole}",
            f"bufferization.materialize_in_destination {x} in writable {buffer}"
            f" : ({x.type}, {whole}) -> ()",
        ]
        before = snapshot(np.copy, x)
        self.block.lines += [
            f"{buffer}v = memref.subview {buffer}{spelled(window)} : {whole} to {view}",
            f"memref.store {number}, {buffer}v[{listed(place)}] : {view}",
        ]
        return [before, snapshot(store, x, window, place, number)]
