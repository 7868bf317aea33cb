# RUN: %python %s
"""Weights of 4 and 8 bits stay narrow, and a long K is shared among workgroups."""

import re

import gpu
import matmul
import ml_dtypes
import numpy as np
import quantizing
import runs
from dynamic import integers, product
from generics import Function

import logos

rng = np.random.default_rng(0)


def packed_bytes(kernel):
    return int(re.search(r"(\d+) packed", kernel.explain())[1])


def quantised():
    for m, n, k, bits, group, knobs in [
        (1, 32, 256, 4, 32, {}),
        (5, 19, 200, 4, 0, {"writers": 3, "schedule": "Cyclic"}),
        (3, 33, 72, 8, 32, {}),
        (2, 16, 50, 8, 0, {"writers": 2}),
        (2, 16, 256, 4, 64, {"splits": 2}),
        (2, 17, 30, 4, 6, {}),
    ]:
        x, w = rng.standard_normal((m, k), np.float32), rng.standard_normal((n, k), np.float32)
        text = product("mk,nk->mn", [m, k], [n, k])
        kernel = gpu.build(text, bind={1: w}, weights=f"i{bits}", group=group, **knobs)
        # It has the CPU's codes, and the bits of multiplying what they stand for.
        rounded = quantizing.dequantize(w, bits, group)
        np.testing.assert_allclose(kernel(x), x.astype("f8") @ rounded.T, atol=1e-4)
        if k % (group or k) == 0:
            gpu.assert_same_bits(kernel(x), gpu.build(text, bind={1: rounded}, **knobs)(x))
        assert group == 6 or f"packed as i{bits}" in kernel.explain(), kernel.explain()
        if (n, k) == (32, 256):
            assert packed_bytes(kernel) == n * k // 2 + 2 * n * k // group
    refusal = runs.refusal(lambda: gpu.build(text, bind={1: w}, weights="i8", activations="i8"))
    assert "the GPU cannot run activations=i8" in refusal


def given_codes():
    """The program itself makes floats of codes, less a zero point, for tensor cores too."""
    m, n, groups, size = 3, 32, 5, 32
    for element, dtype in ("f32", np.float32), ("bf16", ml_dtypes.bfloat16):
        f = Function()
        x, codes = f.argument([m, groups * size], element), f.argument([n, groups, size], "i8")
        scales, zeros = (f.argument([n, groups], element) for _ in range(2))
        body = f"%q = arith.sitofp %a : i8 to {element}; %d = arith.subf %q, %c : {element}"
        body += f"; %r = arith.mulf %d, %b : {element}"
        w = f.generic("ngk,ng,ng->ngk", [codes, scales, zeros], element, body)
        sides = x, f.reshape(w, [n, groups * size])
        wide = [each if element == "f32" else f.cast("extf", each, "f32") for each in sides]
        text = f.finish(f.contract("mk,nk->mn", *wide))
        x, codes = integers(rng, m, groups * size), integers(rng, n, groups, size)
        scales, zeros = 2 ** integers(rng, n, groups), integers(rng, n, groups)
        weights = {1: codes.astype(np.int8), 2: scales.astype(dtype), 3: zeros.astype(dtype)}
        kernel = gpu.build(text, bind=weights, writers=2)
        assert "packed as i8" in kernel.explain(), kernel.explain()
        right = x @ ((codes - zeros[..., None]) * scales[..., None]).reshape(n, -1).T
        np.testing.assert_array_equal(kernel(x.astype(dtype)), right)


def narrow_types():
    m, n, k = 9, 32, 192
    for rows, stored, bits in [
        ("i8", "i4", 4),
        ("i32", "i4", 4),
        ("i32", "i8", 8),
        ("bf16", "f8E4M3FN", 8),
        ("f16", "f8E5M2", 8),
        ("f32", "f8E4M3FN", 8),
    ]:
        f, wide, op = Function(), *(("i32", "extsi") if rows[0] == "i" else ("f32", "extf"))
        sides = f.argument([m, k], rows), f.argument([n, k], stored)
        sides = [each if each.element == wide else f.cast(op, each, wide) for each in sides]
        x, w = integers(rng, m, k), integers(rng, n, k)
        if bits == 4:
            bound = (w[:, ::2].astype(np.int8) & 15) | (w[:, 1::2].astype(np.int8) << 4)
        else:
            bound = w.astype(logos._arrays.get_dtype(stored))
        kind, zero = ("i", 0) if wide == "i32" else ("f", 0.0)
        body = f"%p = arith.mul{kind} %a, %b : {wide}; %r = arith.add{kind} %out, %p : {wide}"
        text = f.finish(f.generic("mk,nk->mn", sides, wide, body, zero))
        kernel = gpu.build(text, bind={1: bound})
        assert packed_bytes(kernel) == n * k * bits // 8, kernel.explain()
        np.testing.assert_array_equal(kernel(x.astype(logos._arrays.get_dtype(rows))), x @ w.T)


def splits():
    n, k = 20, 4096
    a, b = matmul.random(rng, (9, k), "f32"), matmul.random(rng, (k, n), "f32")
    whole = gpu.build(matmul.program(9, n, k), bind={1: b})
    assert whole.contractions[0]["splits"] == 4 and gpu.launches(whole) == ["product", "map"]
    gpu.assert_same_bits(gpu.build(matmul.program(1, n, k), bind={1: b})(a[4:5]), whole(a)[4:5])

    # The parts are added in order, and each has the bits of a product of its own.
    part = gpu.build(matmul.program(9, n, k // 4), writers=16)
    parts = map(part, np.split(a, 4, 1), np.split(b, 4))
    gpu.assert_same_bits(sum(parts), whole(a))

    assert "splits" not in gpu.build(matmul.program(9, n, k), writers=16).contractions[0]
    a, b = matmul.random(rng, (3, 90), "i8"), matmul.random(rng, (90, 5), "i8")
    kernel = gpu.build(matmul.program(3, 5, 90, "i8"), splits=17)
    assert kernel.contractions[0]["splits"] == 15
    np.testing.assert_array_equal(kernel(a, b), a.astype(int) @ b)


quantised()
given_codes()
narrow_types()
splits()
