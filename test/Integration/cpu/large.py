# RUN: %python %s
"""Products with several blocks of each kind, and a tail of each, for any common cache."""

import matmul
import numpy as np
from products import Product

import logos

SHAPES = [(7, 17, 4099), (1, 67, 140009), (631, 19, 2053), (67, 4111, 1079), (3, 9001, 770)]

rng = np.random.default_rng(0)
for types in ("f32", "bf16", "i8", "i4"):
    for index, shape in enumerate(SHAPES):
        accumulate, transpose, at_end = (bool(x) for x in rng.integers(2, size=3))
        product = Product(*shape, types, accumulate, transpose_b=transpose)
        operands = product.draw(rng)
        placed = [matmul.guarded(x, at_end=at_end) for x in product.arguments(*operands)]
        bound = {1: placed.pop(1)} if (index + len(types)) % 2 else {}
        kernel = logos.compile(product.text(), threads=1 + index % 2, bind=bound)
        out = matmul.guarded(np.full_like(operands[2], 77), at_end=at_end, writable=True)
        product.check(kernel(*placed, out=out), *operands)
