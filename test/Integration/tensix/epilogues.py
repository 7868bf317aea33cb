# RUN: %python %s
"""Fused maps and row reductions, against NumPy on the model's sums."""

import math

import matmul
import ml_dtypes
import numpy as np
import tensix_model
from tensix_programs import BIAS, GELU, layer, reduction, refusal

import logos

rng = np.random.default_rng(7)
KNOBS = {"arch": "blackhole", "fidelity": "HiFi2", "k_block": 32, "dst": "f32", "reload": "Exact"}


def check(body, function, operands=(), *, m=70, n=45, output="f32", rtol=1e-6):
    a, b = matmul.random(rng, (m, 100), "bf16"), matmul.random(rng, (100, n), "bf16")
    extras = [matmul.random(rng, [{"m": m, "n": n}[x] for x in s], t) for s, t in operands]
    spread = [
        x.astype(np.float32).reshape(m if "m" in s else 1, -1)
        if s != "nm"
        else x.astype(np.float32).T
        for x, (s, _) in zip(extras, operands, strict=True)
    ]
    for packer in ("No", "InLocalMemory"):
        text = layer(m, n, 100, body, operands, output=output)
        found = logos.compile(text, "tensix", packer=packer, **KNOBS)(a, b, *extras)
        # Ahead of a second pass, every block adds in L1.
        sequence = "IntoTheOutput" if operands and packer != "No" else packer
        s = tensix_model.matmul(a, b, output="f32", partial="f32", packer=sequence, **KNOBS)
        wanted = function(s.astype(np.float32), *spread)
        np.testing.assert_allclose(found.astype(np.float32), wanted, rtol, rtol, err_msg=body)


for loops in ("n", "m", "mn", "nm", ""):
    check(BIAS, np.add, [(loops, "f32")], rtol=0)
check(BIAS, np.add, [("n", "f32")], m=350, n=390, rtol=0)
check(GELU, lambda s: s * (1 + np.vectorize(math.erf)(s / 2**0.5)) / 2, m=350, n=390)

ZERO = "%z = arith.constant 0.0 : f32\n"
for op, function in [
    ("arith.negf", np.negative),
    ("math.absf", np.abs),
    ("math.exp", np.exp),
    ("math.exp2", np.exp2),
    ("math.tanh", np.tanh),
    ("math.sin", np.sin),
    ("math.cos", np.cos),
]:
    check(f"%y = {op} %s : f32", function, m=3)
for op, function in [("log", np.log), ("sqrt", np.sqrt), ("rsqrt", lambda x: x**-0.5)]:
    check(f"%0 = math.absf %s : f32\n%y = math.{op} %0 : f32", lambda s, f=function: f(abs(s)), m=3)
for op, function in [
    ("subf", np.subtract),
    ("mulf", np.multiply),
    ("divf", np.divide),
    ("maximumf", np.maximum),
    ("minnumf", np.minimum),
]:
    check(f"%y = arith.{op} %x0, %s : f32", lambda s, x, f=function: f(x, s), [("n", "f32")], m=3)
    constant = f"%c2 = arith.constant 2.0 : f32\n%y = arith.{op} %c2, %s : f32"
    check(constant, lambda s, f=function: f(2, s), m=3)
for predicate, holds in [
    ("ogt", np.greater),
    ("ule", np.less_equal),
    ("oge", np.greater_equal),
    ("ult", np.less),
    ("oeq", np.equal),
    ("une", np.not_equal),
]:
    test = f"{ZERO}%p = arith.cmpf {predicate}, %s, %z : f32\n"
    check(f"{test}%y = arith.select %p, %s, %z : f32", lambda s, f=holds: s * f(s, 0), m=3)
    check(f"{test}%y = arith.select %p, %z, %s : f32", lambda s, f=holds: s * ~f(s, 0), m=3)
    choose = f"{test}%y = arith.select %p, %x0, %s : f32"
    check(choose, lambda s, x, f=holds: np.where(f(s, 0), x, s), [("m", "f32")], m=3)
check("%e = arith.constant 3.0 : f32\n%y = math.powf %s, %e : f32", lambda s: s**3, m=3)
check("%y = math.fma %s, %x0, %s : f32", lambda s, x: s * x + s, [("n", "f32")], m=3)

# A rounding inside a map goes to even, and the packer's last one away from zero.
check(
    "%0 = arith.truncf %s : f32 to bf16\n%y = arith.mulf %0, %x0 : bf16",
    lambda s, x: tensix_model.keep(
        s.astype(ml_dtypes.bfloat16).astype(np.float64) * x, 8, tensix_model.away
    ),
    [("n", "bf16")],
    output="bf16",
    rtol=0,
)


def crowded(count):
    """Keeps `count` values alive, by using each in two products."""
    lines = [f"%v{i} = math.sin {f'%v{i - 1}' if i else '%s'} : f32" for i in range(count)]
    order = [*range(count), *range(count)]
    lines += [
        f"%p{j} = arith.mulf {f'%p{j - 1}' if j else '%s'}, %v{i} : f32"
        for j, i in enumerate(order)
    ]
    return "\n".join(lines).replace(f"%p{2 * count - 1}", "%y")


def sines(s, count):
    product, v = s, s
    for _ in range(count):
        v = np.sin(v)
        product = product * v * v
    return product


check(crowded(5), lambda s: sines(s, 5), rtol=1e-5)
assert "tiles alive at once, but Tensix's Dst holds 8" in refusal(layer(1, 1, 1, crowded(9)))
assert "'math.atan' op cannot run on Tensix" in refusal(layer(1, 1, 1, "%y = math.atan %s : f32"))

# All negative, so that a zero in the padding would win a maximum; exp(0) would join a sum.
for rows, columns in [(1, 1), (5, 32), (33, 31), (70, 1000), (3600, 3)]:
    x = rng.uniform(-3, -1, (rows, columns)).astype(np.float32)
    for dimension in (0, 1):
        for fold, identity, term, wanted in [
            ("addf", "0.0", "%v = math.exp %x : f32", np.exp(x).sum(dimension)),
            ("maximumf", "0xFF800000", "", x.max(dimension)),
            ("maxnumf", "0xFF800000", "", x.max(dimension)),
            ("minimumf", "0x7F800000", "%v = arith.negf %x : f32", (-x).min(dimension)),
        ]:
            text = reduction(rows, columns, fold, identity, term, dimension)
            np.testing.assert_allclose(logos.compile(text, "tensix")(x), wanted, 1e-5, 0, text)

# A sum over a product's rows or columns is not more of K.
for dimension, kept in enumerate((50, 70)):
    y = f"tensor<{kept}xf32>"
    text = matmul.program(70, 50, 90, "bf16").replace("-> tensor<70x50xf32> {", f"-> {y} {{")
    text = text.replace(
        "return %r : tensor<70x50xf32>",
        f"""%one = arith.constant dense<1.0> : {y}
        %y = linalg.reduce {{ arith.addf }} ins(%r : tensor<70x50xf32>) outs(%one : {y})
            dimensions = [{dimension}]
        return %y : {y}""",
    )
    kernel = logos.compile(text, "tensix")
    assert "m=70 n=50 k=90" in kernel.explain()
    a, b = (abs(matmul.random(rng, shape, "bf16")) for shape in ((70, 90), (90, 50)))
    wanted = 1 + (a.astype(np.float64) @ b.astype(np.float64)).sum(dimension)
    np.testing.assert_allclose(kernel(a, b), wanted, 2**-9)
