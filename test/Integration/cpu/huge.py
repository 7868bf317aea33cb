# RUN: %python %s
"""Matrices of over 2^31 elements are addressed correctly, by each kind of kernel.

The large inputs are zeros but for a few rows and columns, so most of their pages are never made.
"""

import numpy as np
from generics import Function
from products import Product

import logos

ROWS, COLUMNS = 33_000, 65_599
assert (ROWS - 100) * COLUMNS > 2**31
rng = np.random.default_rng(0)
# Around the place where a signed 32-bit offset wraps, and at the ends.
marked = [0, 2**31 // COLUMNS, 2**31 // COLUMNS + 1, ROWS - 7, ROWS - 1]
huge = np.zeros((ROWS, COLUMNS), np.int8)
huge[marked] = rng.integers(-128, 128, (len(marked), COLUMNS))
rows = huge[marked].astype(np.int32)


def check_rows(found, expected):
    np.testing.assert_array_equal(found[marked], expected)
    assert np.count_nonzero(found) == np.count_nonzero(expected)


def small(*shape):
    return rng.integers(-128, 128, shape, np.int8)


def multiply(product, a, b, **options):
    kernel = logos.compile(product.text(), threads=2, **options)
    return kernel(a) if "bind" in options else kernel(a, b)


query = small(1, COLUMNS)
scanned = multiply(Product(1, ROWS, COLUMNS, "i8", transpose_b=True), query, huge)
check_rows(scanned.T, rows @ query.T)
weights = small(COLUMNS, 9)
check_rows(multiply(Product(ROWS, 9, COLUMNS, "i8"), huge, weights), rows @ weights)
left = small(2, ROWS)
for options in ({}, {"bind": {1: huge}}):
    found = multiply(Product(2, COLUMNS, ROWS, "i8"), left, huge, **options)
    np.testing.assert_array_equal(found, left[:, marked] @ rows)

f = Function()
x, ids = f.argument(huge.shape, "i8"), f.argument([len(marked)], "i64")
gather = f"""%i = arith.index_cast %a : i64 to index; %j = linalg.index 1 : index
             %r = tensor.extract {x.name}[%i, %j] : {x.type}"""
text = f.finish(
    f.reduce("addi", "ij->i", f.cast("extsi", x, "i32"), 0),
    f.generic("i->ij", [ids], "i8", gather, extents={"j": COLUMNS}),
    f.slice(x, [ROWS - 1, 0], [1, COLUMNS], [1, 1]),
    f.apply("arith.muli", "ij,ij->ij", x, x),
)
sums, gathered, last, squares = logos.compile(text, threads=2)(huge, np.array(marked))
check_rows(sums, rows.sum(1))
np.testing.assert_array_equal(gathered, rows)
np.testing.assert_array_equal(last[0], rows[-1])
check_rows(squares, huge[marked] ** 2)
