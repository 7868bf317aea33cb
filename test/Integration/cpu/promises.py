# REQUIRES: qemu, avx2
# RUN: %python %s
"""What results promise on every tier, x86 and Arm."""

import numpy as np
from machines import TIERS, Machine
from products import Product

ROWS, N, K = 15, 37, 301
BATCHES = [slice(0, ROWS), slice(14, 15), slice(3, 5)]
TYPES = ["f32", "bf16", "f16"]

products = {
    f"{types}_{rows.start}": Product(rows.stop - rows.start, N, K, types, stationary=(1,))
    for types in TYPES
    for rows in BATCHES
}
products |= {f"{types}_scan": Product(3, N, K, types, transpose_b=True) for types in TYPES}
products |= {f"{types}_empty": Product(5, 7, 0, types, accumulate=True) for types in ["f32", "i8"]}
functions = "".join(product.text(name) for name, product in products.items())

rng = np.random.default_rng(0)
data = {types: products[f"{types}_0"].draw(rng) for types in TYPES}
f32_bits = {}

for index, tier in enumerate(TIERS):
    # Nor do the bits depend on the blocks, which differ from tier to tier here.
    caches = f"logos.caches = array<i64: 4096, {8192 << index}>"
    with Machine(f"module attributes {{{caches}}} {{{functions}}}", tier) as machine:

        def bits(name, a, b, c, machine=machine):
            product = products[name]
            arguments = product.arguments(a, b, c)
            return machine.run(name, arguments, product.stationary, c.copy()).view(np.uint32)

        for types, (a, b, c) in data.items():
            whole = bits(f"{types}_0", a, b, c)
            products[f"{types}_0"].check(whole.view(np.float32), a, b, c)
            for rows in BATCHES[1:]:
                part = bits(f"{types}_{rows.start}", a[rows], b, c[rows])
                np.testing.assert_array_equal(part, whole[rows], err_msg=f"{tier} {types}")
            if types == "f32":
                f32_bits[tier] = whole

            # K is odd, so a pair that ran over a row's end would take its neighbour's NaN.
            for name, count in [(f"{types}_0", ROWS), (f"{types}_scan", 3)]:
                clean = bits(name, a[:count], b, c[:count])
                bad_a, bad_b = a[:count].copy(), b.copy()
                bad_a[1], bad_b[:, 9] = np.nan, np.nan
                found = bits(name, bad_a, bad_b, c[:count])
                spoiled = np.zeros(found.shape, bool)
                spoiled[1], spoiled[:, 9] = True, True
                assert np.isnan(found.view(np.float32)[spoiled]).all(), (tier, name)
                assert (found == clean)[~spoiled].all(), (tier, name)

        for name in ("f32_empty", "i8_empty"):
            a, b, c = products[name].draw(rng)
            found = machine.call(name, [a, b, c], np.zeros_like(c))
            np.testing.assert_array_equal(found, c)

del f32_bits["Scalar"]
for tier, found in f32_bits.items():
    np.testing.assert_array_equal(found, f32_bits["Avx2"], err_msg=tier)
