"""Loops, branches and calls. What they pass on is often one tensor twice, or one from outside."""

import numpy as np

from .movement import Movement, paste, spelled
from .writer import listed, look_up, require, typed, types

CASES = [0, 1, 2, 3, -1, 2**32, 2**32 + 2, -(2**63)]


def declared(values):
    return listed(f"{x}: {x.type}" for x in values)


def bound(names, values):
    return listed(f"{name} = {value}" for name, value in zip(names, values, strict=True))


class Control(Movement):
    def companions(self, x):
        """`x`, and other values to carry along with it."""
        values = [x]
        while len(values) < 3 and self.c.chance(0.55):
            other = self.like(*x.kind) if not self.c.chance(0.4) else self.recent(lambda _: True)
            values.append(other)
        return values

    def work_on(self, models):
        """Takes a few steps, and returns a value of the type of each model."""
        self.depth += 1
        for _ in range(self.c.choice([1, 2, 3, 0])):
            self.step()
        results = []
        for model in models:
            if model.dims is None:
                results.append(self.mix([], model.element))
                continue
            result = self.like(*model.kind)
            if self.c.chance(0.3):
                step = self.c.choice([self.insert, self.insert_slice, self.write_part, self.map])
                result = next((x for x in step(result) if x.kind == model.kind), result)
                self.pool.append(result)
            results.append(result)
        self.depth -= 1
        return results

    def loop(self, x):
        c, first = self.c, self.companions(x)
        element = c.choice(["index"] * 4 + ["i32", "i8"])
        risky = self.risks and c.chance(0.2)
        low, high = self.number(c.choice([0, 0, 1, -1])), self.unknown(0, 4)
        step = self.unknown(-1 if risky else 1, 3) if risky or c.chance(0.3) else self.number(1)
        if c.chance(0.3) and not risky:
            high = self.number(c.choice([1, 2, 0]))
        low, high, step = (self.convert(n, element) for n in (low, high, step))
        if element == "i8" and c.chance(0.5):
            low, high, step = (self.number(n, "i8") for n in (c.choice([0, -128]), 127, 100))
        counter, carried = self.value(element), [self.value(*v.kind) for v in first]
        with self.region(counter, *carried) as body:
            if risky:
                self.anchor(counter)
            yielded = self.work_on(first)

        def evaluate(env):
            require(env[step] > 0)
            values = look_up(env, first)
            for i in range(env[low], env[high], env[step]):
                body.run(env, [counter, *carried], [i, *values])
                values = look_up(env, yielded)
            return values

        text = f"""scf.for {counter} = {low} to {high} step {step}
            iter_args({bound(carried, first)}) -> ($type) : {element} {{
            {body}
            scf.yield {typed(yielded)}
            }}"""
        return self.emit_many(text, [v.kind for v in first], evaluate)

    def repeat(self, x):
        """An `scf.while` or a loop of blocks, which works both before and after its test."""
        first = [self.unknown(0, 3), *self.companions(x)]
        before, after = ([self.value(*v.kind) for v in first] for _ in "ab")
        with self.region(*before) as head:
            passed = [before[0], *self.work_on(first[1:])]
            goes_on = self.compare("sge", before[0], 1)
        with self.region(*after) as body:
            yielded = [self.op("subi", after[0], 1), *self.work_on(first[1:])]

        def evaluate(env):
            head.run(env, before, look_up(env, first))
            while env[goes_on]:
                body.run(env, after, look_up(env, passed))
                head.run(env, before, look_up(env, yielded))
            return look_up(env, passed)

        text = f"""scf.while ({bound(before, first)}) : ($type) -> ($type) {{
            {head}
            scf.condition({goes_on}) {typed(passed)}
            }} do {{
            ^bb0({declared(after)}):
            {body}
            scf.yield {typed(yielded)}
            }}"""
        if self.c.chance(0.3):
            text = f"""scf.execute_region -> ($type) {{
                cf.br ^head({typed(first)})
                ^head({declared(before)}):
                {head}
                cf.cond_br {goes_on}, ^body({typed(passed)}), ^end
                ^body({declared(after)}):
                {body}
                cf.br ^head({typed(yielded)})
                ^end:
                scf.yield {typed(passed)}
                }}"""
        return self.emit_many(text, [v.kind for v in first], evaluate)

    def grow(self, x):
        """A loop whose tensor gains a row in each turn."""
        if len(x.dims) != 1 or self.is_large(x):
            return self.loop(x)
        turns, row = self.unknown(0, 4), self.like(x.element, [1])
        zero, one, name = self.number(0), self.number(1), self.value(x.element, [turns])
        text = f"tensor.cast {x} : {x.type} to $type"
        start = self.emit(text, (x.element, [self.number(x.dims[0])]), np.copy, x)
        text = f"""scf.for {name}i = {zero} to {turns} step {one}
            iter_args({name} = {start}) -> ($type) {{
            {name}n = tensor.concat dim(0) {name}, {row} : ($type, {row.type}) -> $type
            scf.yield {name}n : $type
            }}"""
        kind = x.element, [self.total(x.dims[0], turns)]
        return [self.emit(text, kind, lambda t, r, n: np.concatenate([t, *[r] * n]), x, row, turns)]

    def arms(self, models, count):
        arms = []
        for _ in range(count):
            with self.region() as body:
                arms.append((body, self.work_on(models)))
        return arms

    def choose(self, text, models, arms, pick):
        def evaluate(env):
            body, yielded = arms[pick(env)]
            body.run(env)
            return look_up(env, yielded)

        return self.emit_many(text, [v.kind for v in models], evaluate)

    def branch(self, x):
        models, test = self.companions(x), self.compare("slt", self.unknown(0, 2), 1)
        arms = (yes, first), (no, second) = self.arms(models, 2)
        text = f"""scf.if {test} -> ($type) {{
            {yes}
            scf.yield {typed(first)}
            }} else {{
            {no}
            scf.yield {typed(second)}
            }}"""
        if self.c.chance(0.25):
            joined = [self.value(*v.kind) for v in models]
            text = f"""scf.execute_region -> ($type) {{
                cf.cond_br {test}, ^yes, ^no
                ^yes:
                {yes}
                cf.br ^end({typed(first)})
                ^no:
                {no}
                cf.br ^end({typed(second)})
                ^end({declared(joined)}):
                scf.yield {typed(joined)}
                }}"""
        return self.choose(text, models, arms, lambda env: 1 - env[test])

    def switch(self, x):
        models, cases = self.companions(x), self.c.order(CASES, 1)[: self.c.randint(1, 2)]
        selector = self.op("addi", self.unknown(0, 2), self.c.choice(cases))
        selector = self.op("addi", selector, self.op("muli", self.unknown(0, 2), 2**32))
        arms = self.arms(models, len(cases) + 1)
        text = f"scf.index_switch {selector} -> $type"
        for label, (body, yielded) in zip(
            [*(f"case {n}" for n in cases), "default"], arms, strict=True
        ):
            text += f"\n{label} {{\n{body}\nscf.yield {typed(yielded)}\n}}"
        return self.choose(
            text, models, arms, lambda env: [*cases, env[selector]].index(env[selector])
        )

    def each_row(self, x):
        """An `scf.forall`, in which each turn replaces one row of the tensor that they share."""
        if not x.dims or not x.is_static or not 0 < x.dims[0] < 6 or 0 in x.dims:
            return self.loop(x)
        row, shared, rank = self.value("index"), self.value(*x.kind), len(x.dims)
        window = [[row] + [0] * (rank - 1), [1, *x.dims[1:]], [1] * rank]
        with self.region(row) as body:
            self.pool.append(self.cut_out(shared, window, window[1]))
            (part,) = self.work_on(self.pool[-1:])

        def evaluate(env):
            result = env[x]
            for i in range(x.dims[0]):
                body.run(env, [row, shared], [i, env[x]])
                result = paste(env[part], result, *look_up(env, window))
            return [result]

        text = f"""scf.forall ({row}) in ({x.dims[0]}) shared_outs({shared} = {x}) -> ($type) {{
            {body}
            scf.forall.in_parallel {{
            tensor.parallel_insert_slice {part} into {shared}{spelled(window)}
                : {part.type} into $type
            }}
            }}"""
        return self.emit_many(text, [x.kind], evaluate)

    def call(self, x):
        given = [self.seed, *(v for v in self.companions(x) if v.is_static)]
        if len(given) == 1:
            return self.branch(x)
        taken = [self.value(*v.kind) for v in given]
        outer = self.seed, self.arguments, self.run_time_extents
        self.seed, self.arguments, self.run_time_extents = taken[0], None, []
        with self.region(*taken, isolated=True) as body:
            returned = self.work_on(taken[1:])
        self.seed, self.arguments, self.run_time_extents = outer
        name, mark = (
            f"@f{len(self.functions)}",
            " attributes {no_inline}" * (not self.c.chance(0.3)),
        )
        self.functions.append(f"""func.func private {name}({declared(taken)})
            -> ({types(returned)}){mark} {{
            {body}
            return {typed(returned)}
            }}""")

        def evaluate(env):
            body.run(env, taken, look_up(env, given))
            return look_up(env, returned)

        text = f"func.call {name}({listed(given)}) : ({types(given)}) -> ($type)"
        return self.emit_many(text, [v.kind for v in returned], evaluate)
