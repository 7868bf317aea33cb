# RUN: %python %s
"""Quantised weights stay packed, and give the bits of dequantising them first."""

import itertools
import re

import ml_dtypes
import numpy as np
from generics import Function

import logos

rng = np.random.default_rng(0)
FLOATS = {"f32": np.float32, "f16": np.float16, "bf16": ml_dtypes.bfloat16}


def draw_codes(shape, bits, signed):
    """Their values, and the same as an argument holds them."""
    values = rng.integers(0, 2**bits, shape) - signed * 2 ** (bits - 1)
    stored = values.astype(np.int8)
    if bits == 4:
        padded = np.pad(stored.view("u1") & 15, [(0, 0)] * (len(shape) - 1) + [(0, shape[-1] % 2)])
        return values, padded[..., ::2] | padded[..., 1::2] << 4
    return values, stored


def plain_product(a, weights, **knobs):
    f = Function()
    text = f.finish(f.contract("mk,nk->mn", f.argument(a.shape), f.argument(weights.shape)))
    return logos.compile(text, bind={1: weights.astype(np.float32)}, **knobs)(a)


def check(m, n, groups, run, bits, signed, zero, scale, form, source, **knobs):
    k, code = groups * run, f"i{bits}"
    order = "grn" if form == "transposed" else "ngr"
    sides = order.replace("r", "")
    shape = (n, k) if form == "divided" else [{"n": n, "g": groups, "r": run}[i] for i in order]
    side_shape = (groups, n) if form == "transposed" else (n, groups)
    a = rng.standard_normal((m, k), np.float32)
    q, q_stored = draw_codes(shape, bits, signed)
    z, z_stored = draw_codes(side_shape, bits, signed)
    s = rng.uniform(0.01, 0.1, side_shape).astype(FLOATS[scale])
    if zero == "float":
        z_stored = z = (z + 0.25).astype(FLOATS[scale])

    f = Function()
    x = f.argument(a.shape)
    types = [code, scale, scale if zero == "float" else code][: 3 if zero else 2]
    arrays = [q_stored, s, z_stored][: len(types)]
    if source == "constant":
        values = [
            v.astype(np.int8) if t == code else v for v, t in zip([q, s, z], types, strict=False)
        ]
        operands = [f.constant(v, t) for v, t in zip(values, types, strict=True)]
    else:
        operands = [f.argument(v.shape, t) for v, t in zip([q, s, z], types, strict=False)]
    sign = "s" if signed else "u"
    body = {
        None: f"%w = arith.{sign}itofp %a : {code} to {scale}",
        "float": f"""%q = arith.{sign}itofp %a : {code} to {scale}
                     %w = arith.subf %q, %c : {scale}""",
        "code": f"""%q = arith.ext{sign}i %a : {code} to i32
                    %z = arith.ext{sign}i %c : {code} to i32
                    %n = arith.subi %q, %z : i32
                    %w = arith.sitofp %n : i32 to {scale}""",
    }[zero]
    body += f"; %scaled = arith.mulf %w, %b : {scale}; "
    body += f"%r = arith.{'bitcast' if scale == 'f32' else 'extf'} %scaled : {scale} to f32"
    spec = ",".join([order, sides, sides][: len(types)])

    if form == "in the body":
        last = "abcd"[len(types)]
        body = body.replace("%r =", "%weight =")
        body += f"; %p = arith.mulf %weight, %{last} : f32; %r = arith.addf %out, %p : f32"
        rows = f.reshape(x, (m, groups, run))
        result = f.generic(f"{spec},mgr->mn", [*operands, rows], "f32", body, init=0.0)
    elif form == "divided":
        spec = ",".join(["nk", f"n k/{run}", f"n k/{run}"][: len(types)])
        result = f.contract("mk,nk->mn", x, f.generic(f"{spec}->nk", operands, "f32", body))
    else:
        weights = f.generic(f"{spec}->{order}", operands, "f32", body)
        if form == "transposed":
            result = f.contract("mk,kn->mn", x, f.reshape(weights, (k, n)))
        else:
            result = f.contract("nk,mk->mn", f.reshape(weights, (n, k)), x)

    bind = dict(enumerate(arrays, 1)) if source == "bound" else {}
    kernel = logos.compile(f.finish(result), bind=bind, **knobs)
    got = kernel(a, *arrays) if source == "given" else kernel(a)

    if form == "transposed":
        q, z, s = q.transpose(2, 0, 1), z.T, s.T
    dtype = FLOATS[scale]
    q = q.reshape(n, groups, run)
    centred = q.astype(dtype) - z[..., None].astype(dtype) if zero else q.astype(dtype)
    weights = (centred * s[..., None]).reshape(n, k)
    np.testing.assert_allclose(got, a.astype("f8") @ weights.astype("f8").T, atol=1e-5 * k)
    np.testing.assert_array_equal(got, plain_product(a, weights, **knobs))

    explanation = kernel.explain()
    when = "on every call" if source == "given" else "once"
    packed = re.search(rf"(\d+) bytes packed as {code} in runs of \d+ {when}", explanation)
    assert packed and "fused    into" in explanation and "remark" not in explanation, explanation
    return int(packed[1])


FORMS = ["weights first", "transposed", "divided", "in the body"]
# M, N, groups and their length: around a tile and a panel, then odd, and long enough to block.
SHAPES = [(1, 64, 4, 32), (2, 33, 3, 16), (4, 7, 2, 64), (5, 48, 5, 8), (7, 17, 3, 7)]
SHAPES += [(40, 70, 2, 128), (1, 130, 1, 600), (3, 20, 1, 263), (100, 40, 96, 32)]
cases = zip(
    itertools.product(FORMS, SHAPES),
    itertools.cycle([(4, False), (4, True), (8, False), (4, False), (8, True)]),
    itertools.cycle(["code", "float", None, "code"]),
    itertools.cycle(["f32", "f32", "f16", "f32", "bf16", "f32", "f32"]),
    itertools.cycle(["bound", "constant", "bound", "given", "constant", "bound", "bound", "given"]),
    itertools.cycle([{"threads": n} for n in (1, 2, 1, 1, 3)] + [{"tier": "scalar"}]),
)
for (form, shape), codes, zero, scale, source, knobs in cases:
    print(form, shape, codes, zero, scale, source, knobs)
    check(*shape, *codes, zero, scale, form, source, **knobs)

# Half a byte for a weight, and a scale and a zero point for each group.
assert check(1, 256, 8, 32, 4, False, "code", "f32", "divided", "bound") == 256 * 8 * (16 + 4 + 1)


def broadcast(f, x, axis, extent):
    shape = [*x.shape[:axis], extent, *x.shape[axis:]]
    out = f.emit("tensor.empty() : $type", shape, x.element)
    text = (
        f"linalg.broadcast ins({x.name} : {x.type}) outs({out.name} : $type) dimensions = [{axis}]"
    )
    return f.emit(text, shape, x.element)


# As a front end writes it: an op for each step, explicit broadcasts, and a batch of f16.
a = rng.standard_normal((2, 3, 64)).astype(np.float16)
q, stored = draw_codes((20, 2, 32), 4, signed=True)
s, z = rng.uniform(0.1, 1, (2, 20, 2)).astype(np.float16)
weights = ((q.astype(np.float16) - z[..., None]) * s[..., None]).reshape(20, 64)
for codes_first in (True, False):
    f = Function()
    x, codes = f.argument(a.shape, "f16"), f.argument(q.shape, "i4")
    scales, zeros = (broadcast(f, f.argument(s.shape, "f16"), 2, 32) for _ in range(2))
    if codes_first:
        centred = f.apply("arith.subf", "ngr,ngr->ngr", f.cast("sitofp", codes, "f16"), zeros)
    else:
        body = "%q = arith.sitofp %b : i4 to f16; %r = arith.subf %q, %a : f16"
        centred = f.generic("ngr,ngr->ngr", [zeros, codes], "f16", body)
    scaled = f.reshape(f.apply("arith.mulf", "ngr,ngr->ngr", scales, centred), (20, 64))
    body = "%p = arith.mulf %a, %b : f16; %r = arith.addf %out, %p : f16"
    y = f.generic("bmk,bnk->bmn", [x, broadcast(f, scaled, 0, 2)], "f16", body, init=0.0)
    kernel = logos.compile(f.finish(y), bind={1: stored, 2: s, 3: z})
    np.testing.assert_allclose(kernel(a), a.astype("f8") @ weights.astype("f8").T, rtol=1e-3)
    assert "m=6 n=20 k=64" in kernel.explain(), kernel.explain()
    assert "packed as i4 in runs of 32 once" in kernel.explain(), kernel.explain()
