"""Runs matrix products around every tile and block size, on one tier and type."""

import itertools
import sys

import matmul
import numpy as np

import logos

# 0, 1, each tile size with its neighbours, and primes.
ROWS = [0, 1, 2, 3, 4, 5, 6, 7, 11, 12, 13, 37]
COLUMNS = [0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 101]
DEPTHS = [0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 63, 64, 65, 131]
# Several blocks of K, of rows and of columns, each with a tail, for any common cache.
LARGE = [(7, 17, 4099), (13, 9, 8193), (1, 67, 140009), (631, 19, 2053), (67, 4111, 3079)]


def shapes():
    """Every extent, beside others that change each time it comes round."""
    extents = zip(*map(itertools.cycle, (ROWS, COLUMNS, DEPTHS)), strict=False)
    return [*itertools.islice(extents, 5, 5 + 3 * len(COLUMNS)), *LARGE]


def run(tier, element):
    rng = np.random.default_rng(0)
    for m, n, k in shapes():
        accumulate, transpose, at_end = (bool(x) for x in rng.integers(2, size=3))
        bound = [[], [1], [1], [0]][rng.integers(4)]
        label = f"{m}x{n}x{k} {accumulate=} {transpose=} {bound=}"
        a, b = matmul.random(rng, (m, k), element), matmul.random(rng, (k, n), element)
        c = matmul.random(rng, (m, n), matmul.sum_type(element))
        arguments = [a, b.T if transpose else b, c][: 2 + accumulate]
        text = matmul.program(m, n, k, element, accumulate=accumulate, transpose_b=transpose)

        kernel = None
        for end in (at_end, not at_end):
            placed = [matmul.guarded(np.ascontiguousarray(x), at_end=end) for x in arguments]
            kernel = kernel or logos.compile(text, tier=tier, bind={i: placed[i] for i in bound})
            out = matmul.guarded(np.full_like(c, 77), at_end=end, writable=True)
            kernel(*(x for i, x in enumerate(placed) if i not in bound), out=out)
            matmul.check(out, a, b, c if accumulate else None, label)
        assert 0 in (m, n, k) or tier in kernel.explain(), label
        if element == "i8" and m * n * k < 10**6:
            np.testing.assert_array_equal(out, logos.compile(text, "reference")(*arguments))


if __name__ == "__main__":
    run(*sys.argv[1:])
