"""every_shape.py TIER [SEED]: products of every type, around every tile and block size.

The caches are said to be tiny, so that small products have several blocks of each kind, and there
are three threads for those that are worth it.
"""

import itertools
import sys

import numpy as np
from machines import Machine
from products import Product

PLAIN = ["f32", "f16", "bf16", "f8E4M3FN", "f8E5M2", "i8", "ui8", "i4", "bits"]
MIXED = ["ui8*i8", "i8*ui8", "i8*i4", "i4*ui8", "f32*bf16", "i16", "i32", "i1"]
ZERO_POINTS = ["i8-3*i8", "ui8-128*ui8-128", "i8-100*i8-7", "ui8-200*i4-2"]

# 0, 1, each tile size with its neighbours, and primes. The lengths share no factor.
ROWS = [0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 12, 13, 37]
OUTER_ROWS = [0, 1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 67]
COLUMNS = [0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 101]
DEPTHS = [0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 32, 63, 64, 65, 128, 131]
# 2^17 products of -128 and -128 are exactly 2^31.
WRAPPING = 2**17 + 2


def choose_products(rng, rows):
    """Each type meets each kind of kernel, and the extents come round beside ever new ones."""
    extents = zip(*map(itertools.cycle, (rows, COLUMNS, DEPTHS)), strict=False)
    extents = itertools.islice(extents, rng.integers(1000), None)

    def vary(shape, types, **fixed):
        flags = rng.random(4) < [0.3, 0.2, 0.5, 0.15]
        free = dict(zip(["accumulate", "transpose_a", "transpose_b"], flags.tolist(), strict=False))
        free["batch"] = 3 if flags[3] else None
        free["stationary"] = [(), (), (1,), (1,), (0,)][rng.integers(5)]
        return Product(*shape, types, **{**free, **fixed})

    def between(*ranges):
        return [int(rng.integers(*each)) for each in ranges]

    for types in PLAIN + MIXED + ZERO_POINTS:
        for shape in itertools.islice(extents, 9 if types in PLAIN else 2):
            yield vary(shape, types)
        for stationary in [(), (1,)] if types in PLAIN else [[(), (1,)][rng.integers(2)]]:
            yield vary(between((14, 30), (65, 140), (260, 600)), types, stationary=stationary)
        scan = {"transpose_b": True, "stationary": ()}
        yield vary((1, *between((9, 300)), 2 * int(rng.integers(30, 500))), types, **scan)
        if types in PLAIN:
            yield vary(between((2, 9), (9, 40), (64, 300)), types, **scan)
            yield vary(between((1, 3), (65, 300), (9, 90)), types, transpose_b=False, stationary=())


def choose_extremes(rows):
    for types in ["i8", "ui8", "i8*ui8", "i8*i4", "bits"]:
        yield Product(rows, 2, WRAPPING, types, stationary=(1,))
        yield Product(1, 2, WRAPPING - 2, types, transpose_b=True)


def fill_with_extremes(a, b):
    """The first row and column are all lowest, and the last all highest."""
    a[-1], a[0], b[:, -1], b[:, 0] = a.max(), a.min(), b.max(), b.min()


def run(tier, seed="0"):
    rng = np.random.default_rng([int(seed), *tier.encode()])
    rows, least = (OUTER_ROWS, 8) if tier.startswith("Sme2") else (ROWS, 2)
    products = [*choose_products(rng, rows), *choose_extremes(least)]
    functions = "".join(product.text(f"f{i}") for i, product in enumerate(products))
    text = f"module attributes {{logos.caches = array<i64: 2048, 24576>}} {{{functions}}}"
    with Machine(text, tier, threads=3) as machine:
        assert "logosShareWork" in machine.ir
        assert ("sme.mopa" in machine.ir) == tier.startswith("Sme2")
        for i, product in enumerate(products):
            operands = product.draw(rng)
            if product.k > WRAPPING // 2:
                fill_with_extremes(*operands[:2])
            for at_end in (False, True):
                out = np.full_like(operands[2], 77)
                arguments = product.arguments(*operands)
                try:
                    found = machine.run(f"f{i}", arguments, product.stationary, out, at_end)
                except AssertionError as error:
                    raise AssertionError(product) from error
                product.check(found, *operands)


if __name__ == "__main__":
    run(*sys.argv[1:])
