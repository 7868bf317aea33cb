# RUN: %python %s
"""Contractions over several loops of each kind, in any order and of any types, match einsum."""

import sys

import gpu
import ml_dtypes
import numpy as np

# A type's name, its dtype, how it is extended, and its zero point.
FLOATS = [
    ("bf16", ml_dtypes.bfloat16, "extf", 0),
    ("f16", np.float16, "extf", 0),
    ("f8E4M3FN", ml_dtypes.float8_e4m3fn, "extf", 0),
    ("f8E5M2", ml_dtypes.float8_e5m2, "extf", 0),
]
INTEGERS = [
    ("i8", np.int8, "extsi", 0),
    ("i8", np.uint8, "extui", 0),
    ("i8", np.uint8, "extui", 128),
    ("i8", np.int8, "extsi", -3),
    ("i16", np.int16, "extsi", 0),
]


def program(extents, terms, sides):
    wide, suffix = ("f32", "f") if sides[0] in FLOATS else ("i32", "i")
    a, b, c = (
        f"tensor<{''.join(f'{extents[loop]}x' for loop in term)}{element}>"
        for term, element in zip(terms, [sides[0][0], sides[1][0], wide], strict=True)
    )
    loops = ", ".join(extents)
    maps = ", ".join(f"affine_map<({loops}) -> ({', '.join(term)})>" for term in terms)
    kinds = ", ".join('"parallel"' if loop in terms[2] else '"reduction"' for loop in extents)
    factors = "".join(
        f"""
        %{x}0 = arith.{extend} %{x} : {element} to i32
        %{x}z = arith.constant {zero} : i32
        %{x}w = arith.subi %{x}0, %{x}z : i32"""
        if zero
        else f"\n%{x}w = arith.{extend} %{x} : {element} to {wide}"
        for x, (element, _, extend, zero) in zip("xy", sides, strict=True)
    )
    return f"""
    func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %r = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
          ins(%a, %b : {a}, {b}) outs(%c : {c}) {{
      ^bb0(%x: {sides[0][0]}, %y: {sides[1][0]}, %sum: {wide}): {factors}
        %term = arith.mul{suffix} %xw, %yw : {wide}
        %next = arith.add{suffix} %sum, %term : {wide}
        linalg.yield %next : {wide}
      }} -> {c}
      return %r : {c}
    }}"""


def draw(rng, shape, dtype):
    """Any integer; or a float that is a small one, so that every order gives one sum."""
    limits = np.iinfo(dtype) if np.issubdtype(dtype, np.integer) else None
    low, high = (limits.min, limits.max) if limits else (-4, 4)
    return np.asarray(rng.integers(low, high, shape, endpoint=True)).astype(dtype)


for seed in range(int(sys.argv[1]) if sys.argv[1:] else 24):
    rng = np.random.default_rng(seed)
    batch, m, n, k = (
        list(names[: rng.integers(least, 3)])
        for names, least in [("ab", 0), ("mo", 0), ("np", 0), ("kl", 1)]
    )
    extents = {loop: int(rng.choice([2, 3])) for loop in batch}
    extents |= {loop: int(rng.choice([1, 3, 5, 8, 13, 16])) for loop in m + n}
    extents |= {loop: int(rng.choice([1, 5, 16, 24, 47])) for loop in k}
    terms = [batch + m + k, batch + n + k, batch + m + n]
    for term in terms:
        if rng.integers(2):
            rng.shuffle(term)
    family = FLOATS if seed % 2 else INTEGERS
    sides = [family[i] for i in rng.integers(len(family), size=2)]
    dtypes = [sides[0][1], sides[1][1], np.float32 if seed % 2 else np.int32]
    arrays = [
        draw(rng, [extents[loop] for loop in term], dtype)
        for term, dtype in zip(terms, dtypes, strict=True)
    ]
    bound = [[], [0], [1], [0, 1, 2]][rng.integers(4)]
    knobs = {"schedule": rng.choice(gpu.SCHEDULES), "writers": rng.choice([1, 2, 5])}

    text = program(extents, terms, sides)
    kernel = gpu.build(text, bind={i: arrays[i] for i in bound}, **knobs)
    found = kernel(*(array for i, array in enumerate(arrays) if i not in bound))
    factors = (x.astype(np.int64) - side[3] for x, side in zip(arrays, sides, strict=False))
    exact = np.einsum("{},{}->{}".format(*map("".join, terms)), *factors) + arrays[2]
    np.testing.assert_array_equal(found, np.asarray(exact).astype(found.dtype), f"{seed}: {text}")
