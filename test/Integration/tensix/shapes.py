# RUN: %python %s
"""Whole grids against an independent model, bit for bit, whatever the shape, layout and knobs."""

import re

import matmul
import numpy as np
import tensix_model

import logos

rng = np.random.default_rng(5)


def pick(*choices):
    return choices[rng.integers(len(choices))]


def random_knobs(output):
    packer = pick("No", "InLocalMemory", "IntoTheOutput")
    return {
        "arch": pick("wormhole", "blackhole"),
        "fidelity": pick(*tensix_model.PHASES),
        "packer": packer,
        "k_block": pick(32, 64, 96),
        "dst": pick("f32", "bf16"),
        "partial": output if packer == "IntoTheOutput" else pick("f32", "bf16"),
        "reload": pick("Exact", "Tf32"),
        "weights": pick(None, None, "bf16", "f32", "bfp8_b"),
    }


def contraction(sides, extents, elements):
    a, b, c = (
        f"tensor<{''.join(f'{extents[x]}x' for x in side)}{element}>"
        for side, element in zip(sides, elements, strict=True)
    )
    loops = ", ".join(sorted(set("".join(sides))))
    maps = ", ".join(f"affine_map<({loops}) -> ({', '.join(side)})>" for side in sides)
    wide = c.replace("bf16", "f32")
    return f"""func.func @main(%a: {a}, %b: {b}) -> {c} {{
      %zero = arith.constant dense<0.0> : {wide}
      %sum = linalg.contract indexing_maps = [{maps}]
          ins(%a, %b : {a}, {b}) outs(%zero : {wide}) -> {wide}
      {"" if c == wide else f"%c = arith.truncf %sum : {wide} to {c}"}
      return {"%sum" if c == wide else "%c"} : {c}
    }}"""


def check(spec, **extents):
    element, output = pick("bf16", "f32"), pick("bf16", "f32")
    knobs = random_knobs(output)
    left, right, result = re.split(",|->", spec)
    a, b = (matmul.random(rng, [extents[x] for x in side], element) for side in (left, right))
    text = contraction((left, right, result), extents, (element, element, output))
    found = logos.compile(text, "tensix", threads=pick(1, 2), **knobs)(a, b)

    def batched(array, have, want):
        have, array = (have, array) if "b" in have else ("b" + have, array[None])
        return np.einsum(f"{have}->b{want}", array.astype(np.float64))

    # Rows are independent, so the model needs only a sample of them.
    rows = np.unique([*rng.integers(extents["m"], size=12), 0, extents["m"] - 1])
    a, b, found = batched(a, left, "mk"), batched(b, right, "kn"), batched(found, result, "mn")
    for i, matrix in enumerate(found):
        wanted = tensix_model.matmul(a[i, rows], b[i % len(b)], output=output, **knobs)
        np.testing.assert_array_equal(matrix[rows], wanted, f"{spec} {extents} {element} {knobs}")


EDGES = (1, 31, 32, 33, 67, 130)
for _ in range(40):
    spec = pick("mk,kn->mn", "mk,nk->mn", "km,kn->mn", "km,nk->nm", "bmk,bkn->bmn", "bmk,nk->bmn")
    check(spec, b=3, m=pick(*EDGES), n=pick(*EDGES), k=pick(*EDGES, 200))

# Each kind of grid, with ragged edges, and with several blocks to a core.
for layout, m, n, k in [
    ("2-D multicast", 700, 610, 170),
    ("2-D multicast", 3000, 3300, 70),
    ("1-D multicast", 5, 3700, 200),
    ("no multicast", 5000, 20, 100),
]:
    assert layout in logos.compile(matmul.program(m, n, k), "tensix").explain(), (m, n, k)
    for _ in range(1 if m * n > 10**6 else 3):
        check(pick("mk,kn->mn", "mk,nk->mn"), m=m, n=n, k=k)
check("bmk,bkn->bmn", b=130, m=8, n=8, k=70)

# Integers are exact at HiFi4, in one K block or reloaded across several.
for m, n, k, knobs in [
    (1, 1, 1, {}),
    (67, 130, 1000, {"arch": "wormhole"}),
    (40, 33, 200, {"k_block": 32}),
    (40, 33, 64, {"k_block": 32, "packer": "InLocalMemory"}),
    (2, 3, 20000, {}),
]:
    a, b = (matmul.random(rng, shape, "i8").clip(-127) for shape in ((m, k), (k, n)))
    matmul.check(logos.compile(matmul.program(m, n, k, "i8"), "tensix", **knobs)(a, b), a, b)

try:
    logos.compile(matmul.program(1, 1, 1, "i8"), "tensix")(*np.int8([[[1]], [[-128]]]))
except logos.Error as error:
    assert "argument 1 holds -128" in str(error)
else:
    raise AssertionError("-128 was taken")
