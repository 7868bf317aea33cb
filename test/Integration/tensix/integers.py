# RUN: %python %s
"""An i8 product with an accumulator, a bias or a ReLU, against NumPy's wrapping i32."""

import numpy as np
from tensix_programs import INTEGER_BIAS, layer, lower, refusal

import logos

rng = np.random.default_rng(11)
LEAST, MOST = -(2**31), 2**31 - 1
EDGES = np.int32([LEAST, LEAST + 1, -1, 0, 1, MOST - 1, MOST])


def sides(m, n, k, lead=()):
    a, b = (rng.integers(-127, 128, (*lead, *shape), np.int8) for shape in ((m, k), (k, n)))
    # A sum of zero leaves the addend as it is, even if that is the least i32.
    a[..., 1::5, :] = 0
    return a, b, a.astype(np.int32) @ b.astype(np.int32)


def addend(shape):
    """Half of it is at the edges of i32, so that many sums wrap."""
    spread = rng.integers(LEAST, MOST, shape, np.int32) >> rng.integers(0, 32, shape, np.int32)
    return np.where(rng.random(shape) < 0.5, rng.choice(EDGES, shape), spread)


def products(m, n, k, start, count=1):
    """Adds `count` products to `start`, which is %c or %zero."""
    a, b, c = f"tensor<{m}x{k}xi8>", f"tensor<{k}x{n}xi8>", f"tensor<{m}x{n}xi32>"
    sums = [start, *(f"%r{i}" for i in range(count))]
    steps = "\n".join(
        f"{sums[i + 1]} = linalg.matmul ins(%a, %b : {a}, {b}) outs({sums[i]} : {c}) -> {c}"
        for i in range(count)
    )
    return f"""
    func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %zero = arith.constant dense<0> : {c}
      {steps}
      return {sums[-1]} : {c}
    }}"""


def check(text, arguments, wanted, **knobs):
    found = logos.compile(text, "tensix", **knobs)(*arguments)
    np.testing.assert_array_equal(found, wanted, f"{knobs}\n{text}", strict=True)


for m, n, k, knobs in [
    (1, 1, 1, {}),
    (67, 130, 300, {"arch": "wormhole", "packer": "InLocalMemory"}),
    (350, 390, 40, {}),
    (40, 33, 64, {"k_block": 32}),
    (40, 33, 200, {"k_block": 32, "packer": "No"}),
]:
    (a, b, s), c = sides(m, n, k), addend((m, n))
    check(products(m, n, k, "%c"), (a, b, c), s + c, **knobs)

# One product's result is the next one's accumulator, in either encoding.
(a, b, s), c = sides(70, 45, 100), addend((70, 45))
assert (s + c == LEAST).any() and (s + c != s + c.astype(np.int64)).any()
check(products(70, 45, 100, "%c", 2), (a, b, c), 2 * s + c)
check(products(70, 45, 100, "%zero", 3), (a, b, c), 3 * s)


def fused(body, operands=(), **options):
    return layer(70, 45, 100, body, operands, element="i8", **{"output": "i32"} | options)


ZERO = "%z = arith.constant 0 : i32\n"
for loops, shape in [("n", (45,)), ("m", (70, 1)), ("mn", (70, 45))]:
    x = addend(shape)
    arguments, operands = (a, b, x.squeeze()), [(loops, "i32")]
    check(fused(INTEGER_BIAS, operands), arguments, s + x)
    check(fused("%y = arith.subi %x0, %s : i32", operands), arguments, x - s)
    relu = f"{ZERO}%0 = arith.addi %s, %x0 : i32\n%y = arith.maxsi %0, %z : i32"
    check(fused(relu, operands), arguments, np.maximum(s + x, 0), k_block=32)

# With no operand the steps run on Dst, in the last K block.
for knobs in ({}, {"k_block": 64, "packer": "InLocalMemory"}, {"k_block": 32}):
    for number in (LEAST, -1000, MOST):
        body = f"%n = arith.constant {number} : i32\n%y = arith.addi %s, %n : i32"
        check(fused(body), (a, b), s + np.int32(number), **knobs)
for test, choice in [("sgt, %s, %z", "%s, %z"), ("sle, %s, %z", "%z, %s")]:
    body = f"{ZERO}%p = arith.cmpi {test} : i32\n%y = arith.select %p, {choice} : i32"
    check(fused(body), (a, b), np.maximum(s, 0))

(a, b, s), x = sides(70, 45, 100, (3,)), addend(45)
check(fused(INTEGER_BIAS, [("n", "i32")], batch=3), (a, b, x), s + x)

# The simulator keeps the matrix unit's encoding: without the mask, negative sums go wrong.
a, b, s = sides(70, 45, 100)
lowered = lower(fused(INTEGER_BIAS, [("n", "i32")]))
unmasked = "\n".join(line for line in lowered.splitlines() if "mask_int" not in line)
np.testing.assert_array_equal(logos.compile(unmasked, "tensix")(a, b, x) == s + x, s >= 0)
mislabelled = lower(products(70, 45, 100, "%zero")).replace("<int32,", "<int32_twos,")
assert "the sum is a sign and a magnitude, but 'out' holds two's" in refusal(mislabelled)

for body, output, op in [
    ("%y = arith.muli %s, %s : i32", "i32", "muli"),
    ("%y = arith.sitofp %s : i32 to f32", "f32", "sitofp"),
    ("%n = arith.constant 1 : i32\n%y = arith.maxsi %s, %n : i32", "i32", "maxsi"),
    (
        f"{ZERO}%p = arith.cmpi slt, %s, %z : i32\n%y = arith.select %p, %s, %z : i32",
        "i32",
        "select",
    ),
]:
    assert f"'arith.{op}' op cannot run on Tensix" in refusal(fused(body, output=output))
biased = fused(INTEGER_BIAS, [("n", "i32")])
assert "would add 2 K blocks in L1" in refusal(biased, k_block=64, packer="InLocalMemory")
assert "IntoTheOutput is illegal" in refusal(biased, packer="IntoTheOutput")
