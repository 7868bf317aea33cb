"""Random choices that can be replayed, and so shrunk.

A generator makes a valid program from any choices, and a simple one from zeros. Shrinking edits
the choices and not the program, so it needs to know nothing about either dialect.
"""

import random


class Choices(random.Random):
    """Draws the numbers of `steps`, a list for each step. Past their end, `source` or zeros."""

    def __init__(self, steps, source=None):
        super().__init__(0)
        self.given, self.source, self.drawn = steps, source, [[]]

    def next_step(self):
        """Starts a step, whose choices do not depend on how many the last one made."""
        if len(self.drawn) >= len(self.given):
            return False
        self.drawn.append([])
        return True

    def random(self):
        given, drawn = self.given[len(self.drawn) - 1], self.drawn[-1]
        if len(drawn) < len(given):
            drawn.append(given[len(drawn)])
        else:
            drawn.append(self.source.random() if self.source else 0.0)
        return drawn[-1]

    def getrandbits(self, k):
        return int(self.random() * 2**k)

    def chance(self, probability):
        return self.random() >= 1 - probability

    def some(self, items, probability):
        return [item for item in items if self.chance(probability)]

    def order(self, items, probability):
        """`items`, shuffled with that probability."""
        return self.sample(items, len(items)) if self.chance(probability) else list(items)


def simpler(steps):
    """Edits, boldest first. The first step always stays."""
    for end in range(2, len(steps)):
        yield steps[:end]
    for i in reversed(range(1, len(steps))):
        yield steps[:i] + steps[i + 1 :]
    for width in (16, 4, 1):
        for i, step in enumerate(steps):
            for start in range(0, len(step), width):
                if any(part := step[start : start + width]):
                    edited = step[:start] + [0.0] * len(part) + step[start + width :]
                    yield [*steps[:i], edited, *steps[i + 1 :]]


def shrink(steps, make, size, fails, tries):
    """The smallest `make(choices)` that still `fails`, after at most `tries` calls of that."""
    best, seen = make(Choices(steps)), set()
    while True:
        for edited in simpler(steps):
            choices = Choices(edited)
            case = make(choices)
            if size(case) >= size(best) or repr(case) in seen:
                continue
            if len(seen) == tries:
                return best
            seen.add(repr(case))
            if fails(case):
                best, steps = case, choices.drawn
                break
        else:
            return best
