"""A whole random program: its text, its arguments, and what it must return."""

import math

import numpy as np

from .control import Control, declared
from .scalars import EDGES
from .structured import ELEMENTS
from .writer import DTYPES, Fault, is_float, listed, look_up, typed, types, wrap

EXTENTS = [2, 3, 4, 1, 5, 3, 4, 8]
LARGE_EXTENTS = [17, 33, 40]


class Program(Control):
    def __init__(self, choices):
        super().__init__(c := choices)
        # Whether some ops get operands that may make them fail.
        self.risks = c.chance(0.3)
        self.extents = [c.choice(LARGE_EXTENTS if c.chance(0.05) else EXTENTS) for _ in range(3)]
        self.seed, self.depth, self.functions = self.value("index"), 0, []
        self.arguments = [self.seed, self.value("i32")]
        self.pool += self.arguments
        # Some extents come from data, and some from an argument's `?`, which the compiler sees.
        self.run_time_extents = [self.unknown(0, 6) for _ in range(c.choice([0, 0, 1, 2]))]
        self.rows = None
        if c.chance(0.25):
            self.add_dynamic_argument()
        self.pool.append(self.fresh(c.choice(ELEMENTS), self.shape()))
        while c.next_step():
            self.step()
        self.finish()

    def add_dynamic_argument(self):
        x, zero = self.value(self.c.choice(ELEMENTS), [self.seed, self.extents[0]]), self.number(0)
        self.rows = self.emit(f"tensor.dim {x}, {zero} : {x.type}", ("index", None), len, x)
        x.dims = self.rows, x.dims[1]
        self.arguments.append(x)
        self.pool.append(x)
        self.run_time_extents.append(self.rows)

    def extent(self):
        c = self.c
        return c.choice(
            self.run_time_extents if self.run_time_extents and c.chance(0.4) else self.extents
        )

    def shape(self):
        shape = [self.extent() for _ in range(self.c.choice([1, 2, 2, 1, 3, 0]))]
        return shape[:2] if max(self.extents) > 8 else shape

    def is_large(self, x):
        return math.prod(n if isinstance(n, int) else 8 for n in x.dims) > 200

    def step(self):
        c = self.c
        x = self.recent(lambda x: x.dims is not None)
        if not x or c.chance(0.08):
            x = self.fresh(c.choice(ELEMENTS), self.shape())
        steps = [self.insert, self.insert_slice, self.map, self.slice] * 3
        steps += [self.write_part, self.pick, self.elementwise, self.matmul, self.pad] * 2
        steps += [self.overwrite, self.read_around, self.reduce, self.transpose, self.pack]
        steps += [self.concat, self.reshape, self.recast, self.transfer, self.through_buffer]
        steps += [lambda _: [self.affine()] if not self.depth else []]
        steps += [lambda _: [self.binary(self.scalar("index"), self.scalar("index"))]] * 2
        if self.depth < (1 if self.is_large(x) else 2):
            nests = [self.loop] * 3 + [self.branch] * 2
            nests += [self.repeat, self.switch, self.each_row, self.call, self.grow]
            steps += nests * (1 if self.depth else 2)
        results = c.choice(steps)(x)
        self.pool += results

    def finish(self):
        # A tensor that is returned must survive every later write to it.
        late = self.pool[2:]
        chosen = self.c.some(late[:-3], 0.4) + late[-3:]
        self.results = [x if x.is_static else self.digest(x) for x in chosen]
        head = f"func.func @main({declared(self.arguments)}) -> ({types(self.results)})"
        text = "\n".join(
            [*self.functions, f"{head} {{\n{self.block}\nreturn {typed(self.results)}\n}}"]
        )
        self.text = "\n".join(line.strip() for line in text.splitlines() if line.strip())
        self.bound = [
            i for i, x in enumerate(self.arguments) if x.dims and x.is_static and self.c.chance(0.2)
        ]

    def __repr__(self):
        return self.text + listed(self.bound)

    def size(self):
        return self.text.count("="), len(self.text)

    def draw_arguments(self, rng, rows):
        """`rows` is the extent of the argument that has a `?`."""
        arrays = []
        for x in self.arguments:
            shape = [rows if n is self.rows else n for n in x.dims or ()]
            numbers = rng.integers(-9, 10, shape)
            if is_float(x.element):
                numbers = numbers + rng.standard_normal(shape) * (rng.random(shape) < 0.5)
            else:
                numbers = np.where(rng.random(shape) < 0.15, rng.choice(EDGES, shape), numbers)
                numbers = rng.integers(2**40) if x is self.seed else numbers
            arrays.append(
                np.asarray(numbers % 2 if x.element == "i1" else numbers).astype(DTYPES[x.element])
            )
        return arrays

    def evaluate(self, arrays):
        """The results, or None if the program must fail."""
        pairs = zip(self.arguments, arrays, strict=True)
        env = {x: wrap(array[()], x.element) if x.dims is None else array for x, array in pairs}
        try:
            with np.errstate(all="ignore"):
                self.block.run(env)
        except Fault:
            return None
        found = zip(self.results, look_up(env, self.results), strict=True)
        return [np.asarray(value, DTYPES[x.element]) for x, value in found]
