# REQUIRES: slow
# RUN: %python %s
"""The knobs that quantise give the bits that NumPy does, and no row depends on another."""

import itertools
import re

import ml_dtypes
import numpy as np
import quantizing
from dynamic import Dynamic, bound
from generics import Function
from runs import refusal, relative_error

import logos

rng = np.random.default_rng(0)
MODES = list(itertools.product((8, 4), (True, False)))


def normal(*shape):
    return rng.standard_normal(shape, np.float32)


def build(f, result, bind, bits, integers, **knobs):
    knobs |= {"weights": f"i{bits}" if bits else None, "activations": "i8" if integers else None}
    return logos.compile(
        f.finish(*result) if isinstance(result, list) else f.finish(result), bind=bind, **knobs
    )


def layer(m, w, bits, integers, **knobs):
    f = Function()
    y = f.contract("mk,nk->mn", f.argument((m, w.shape[1])), f.argument(w.shape))
    return build(f, y, {1: w}, bits, integers, **knobs)


def count_packed(kernel):
    return int(re.search(r"(\d+)xi8> {logos.packed}", kernel.ir("logos-hoist-packing"))[1])


def shapes():
    cases = [
        (1, 64, 64, None),
        (7, 33, 100, 32),
        (13, 128, 576, 0),
        (1, 2, 16, 32),
        (2, 2100, 96, 64),
    ]
    cases += [(3, 5, 70, 16), (150, 200, 2100, 32), (4, 64, 1024, 512), (6, 16, 263, 0)]
    settings = itertools.cycle([{"threads": n} for n in (1, 2, 3)])
    for (m, n, k, group), (bits, integers) in itertools.product(cases, MODES):
        x, w = normal(m, k) * np.exp(normal(k)), normal(n, k)
        kernel = layer(m, w, bits, integers, group=group, **next(settings))
        right = quantizing.multiply(x, w, bits, 32 if group is None else group, integers)
        np.testing.assert_array_equal(kernel(x), right, err_msg=f"{m, n, k, group, bits, integers}")
        assert f"packed as i{bits} in" in kernel.explain(), kernel.explain()
        assert ("rounded to i8" in kernel.explain()) == integers


def slight_layers():
    """One column or a short K stays in floats, unless its own attribute asks."""
    for n, k in (1, 64), (40, 15), (1, 1):
        x, w = normal(2, k), normal(n, k)
        assert np.array_equal(layer(2, w, 4, True)(x), layer(2, w, None, False)(x))
        f = Function()
        text = f.finish(f.contract("mk,nk->mn", f.argument(x.shape), f.argument(w.shape)))
        marks = 'logos.weights = "i4", logos.activations = "i8", iterator_types'
        for tier in ("scalar", None) * (k > 1):
            kernel = logos.compile(text.replace("iterator_types", marks), bind={1: w}, tier=tier)
            assert np.array_equal(kernel(x), quantizing.multiply(x, w, 4, integers=True))
    assert "cannot take weights=i4" in refusal(
        logos.compile,
        text.replace("iterator_types", marks).replace("f32", "f64").replace("1x", "9x"),
    )


def layouts():
    """Weights first, K across two loops or strided, a batch of matrices, and narrow floats."""
    for bits, integers in MODES:
        x, w = normal(3, 5, 2, 48), normal(3, 2, 48, 20)
        f = Function()
        a, b = f.argument(x.shape), f.constant(w, "f32")
        got = build(f, f.contract("bhkn,bmhk->nbm", b, a), {}, bits, integers)(x)
        for i in range(3):
            rows, columns = x[i].reshape(5, 96), w[i].reshape(96, 20).T
            assert np.array_equal(
                got[:, i].T, quantizing.multiply(rows, columns, bits, 32, integers)
            )

        x, w = (normal(*shape).astype(ml_dtypes.bfloat16) for shape in [(64, 9), (24, 64)])
        f = Function()
        a, b = (f.cast("extf", f.argument(each.shape, "bf16"), "f32") for each in (x, w))
        y = f.cast("truncf", f.contract("km,nk->mn", a, b), "bf16")
        right = quantizing.multiply(x.T, w, bits, 32, integers).astype(x.dtype)
        assert np.array_equal(build(f, y, {1: w}, bits, integers)(x), right)


def einsum():
    x, w = normal(5, 64), normal(64, 20)
    found = logos.einsum("mk,kn->mn", x, w, weights="i4", activations="i8")
    assert np.array_equal(found, quantizing.multiply(x, w.T, 4, integers=True))


def errors():
    """No worse than the usual scales, and exact where codes can be."""
    w = normal(200, 256)
    groups = w.reshape(-1, 32)
    peaks = np.take_along_axis(groups, np.abs(groups).argmax(1)[:, None], 1)
    for bits, scales, limit in (8, peaks / 127, 127), (4, peaks / -8, 7):
        usual = np.rint(groups / scales).clip(-limit - 1, limit) * scales
        own = layer(256, w, bits, False)(np.eye(256, dtype=np.float32)).T
        assert relative_error(own, w) < 0.97 * relative_error(usual, groups)
        codes = rng.integers(-limit, limit, w.shape, endpoint=True).astype(np.float32) / 4
        codes[:, ::32] = limit / 4
        assert np.array_equal(
            layer(256, codes, bits, False)(np.eye(256, dtype=np.float32)).T, codes
        )
    x = normal(8, 256)
    for size in (1e-20, 1, 1e20):
        found = layer(8, w * np.float32(size), 8, True)(x / np.float32(size))
        assert relative_error(found, x @ w.T) < 0.011


def extremes():
    """The sums of the largest codes neither saturate nor wrap."""
    signs = np.stack([np.ones(128), -np.ones(128), *rng.choice([-1, 1], (30, 128))])
    sparse = [signs * (np.arange(128) % 16 < count) for count in (1, 2, 3, 9, 16)]
    x = np.concatenate([*sparse, signs * (np.arange(128) % 8 == 0)]).astype(np.float32)
    for bits in (8, 4):
        assert np.array_equal(
            layer(len(x), x, bits, True)(x), quantizing.multiply(x, x, bits, 32, True)
        )
    f, codes = Function(), np.where(x[:64] < 0, -128, 127).astype(np.int8)
    y = f.contract(
        "mk,nk->mn", f.argument(x.shape), f.cast("sitofp", f.argument(codes.shape, "i8"), "f32")
    )
    right = quantizing.multiply_codes(
        x, codes.astype(int)[:, None], np.ones((64, 1), np.float32), 0
    )
    assert np.array_equal(build(f, y, {1: codes}, None, True)(x), right)


def special_values():
    x, w = normal(8, 96), normal(40, 96)
    clean = x.copy()
    x[1], x[2, 40], x[3, 5], x[4, 95], x[5, 0], x[6] = 0, np.nan, -np.inf, 1e30, 2.0**126, 1e-42
    for bits in (8, 4):
        kernel = layer(8, w, bits, True)
        got = kernel(x)
        assert np.array_equal(got[[0, 7]], kernel(clean)[[0, 7]])
        assert not got[[1, 6]].any() and np.isnan(got[[2, 3, 5]]).all()
        assert np.array_equal(got[4:5], quantizing.multiply(x[4:5], w, bits, 32, True))
    bad = w.copy()
    bad[0], bad[1, 3], bad[2, 64] = 0, np.nan, np.inf
    for bits, integers in MODES:
        got = layer(8, bad, bits, integers)(clean)
        assert not got[:, 0].any() and np.isnan(got[:, 1:3]).all()
        assert np.array_equal(got[:, 3:], layer(8, w, bits, integers)(clean)[:, 3:])


def batches():
    """Two layers with a bound, the first of which rounds its results for the second."""
    first, second, x = normal(96, 72), normal(40, 96), normal(3, 50, 72)
    for (bits, integers), threads in zip(MODES, (2, 1, 1, 2), strict=True):
        f = Dynamic()
        a, w, v = f.argument(("?", "?", 72)), f.argument(first.shape), f.argument(second.shape)
        hidden = f.contract("bmk,nk->bmn", a, w)
        y = f.contract("bmk,nk->bmn", f.apply("arith.mulf", "bmn,bmn->bmn", hidden, hidden), v)
        knobs = {
            "weights": f"i{bits}",
            "activations": "i8" if integers else None,
            "threads": threads,
        }
        kernel = logos.compile(
            bound(f.finish(y), arg0=[4, 64]), bind={1: first, 2: second}, **knobs
        )
        right = np.square(quantizing.multiply(x.reshape(-1, 72), first, bits, 32, integers))
        right = quantizing.multiply(right, second, bits, 32, integers).reshape(3, 50, 40)
        for batch, length in (3, 50), (1, 1), (2, 1), (1, 4), (2, 7), (0, 5):
            assert np.array_equal(kernel(x[:batch, :length]), right[:batch, :length])
        assert kernel.ir("convert-logos-to-vector").count("call @logos.quantize") == integers


def merged_layers():
    """Projections to heads, with biases, that run as one."""
    x, heads = normal(7, 64), (4, 2, 3)
    weights, biases = [normal(h, 24, 64) for h in heads], [normal(h, 24) for h in heads]
    for bits, integers in MODES:
        f = Function()
        a = f.argument(x.shape)
        parts = [
            f.apply(
                "arith.addf",
                "hmn,hn->hmn",
                f.contract("mk,hnk->hmn", a, f.constant(w, "f32")),
                f.constant(c, "f32"),
            )
            for w, c in zip(weights, biases, strict=True)
        ]
        tops = [f.slice(part, [1, 0, 0], [1, 7, 24], [1, 1, 1]) for part in parts]
        kernel = build(
            f,
            [f.concat(0, *tops), f.slice(parts[2], [2, 0, 0], [1, 7, 24], [1, 1, 1])],
            {},
            bits,
            integers,
        )
        right = [
            quantizing.multiply(x, weights[part][head], bits, 32, integers) + biases[part][head]
            for part, head in [(0, 1), (1, 1), (2, 1), (2, 2)]
        ]
        assert np.array_equal(np.concatenate(kernel(x)), right)
        assert "m=7 n=216 k=64" in kernel.explain()


def gather(f, ids, table):
    body = f"""%i = arith.index_cast %a : i64 to index; %k = linalg.index 1 : index
               %r = tensor.extract {table.name}[%i, %k] : {table.type}"""
    return f.generic("i->ik", [ids], "f32", body, extents={"k": table.shape[1]})


def tables():
    ids = np.array([299, 0, 17, 17, 160])
    for (bits, integers), depth in zip(MODES * 2, [64] * 4 + [100] * 4, strict=True):
        table = normal(300, depth)
        f = Function()
        kernel = build(
            f,
            gather(f, f.argument([5], "i64"), f.argument(table.shape)),
            {1: table},
            bits,
            integers,
        )
        assert np.array_equal(kernel(ids), quantizing.dequantize(table, bits)[ids])
        assert count_packed(kernel) < 300 * -(-depth // 32) * (4 * bits + 2) + 128
        assert "out-of-bounds" in refusal(kernel, ids + 1)

        # A head that is tied to it keeps eight bits, and both read one copy.
        f = Function()
        given, weights = f.argument([5], "i64"), f.argument(table.shape)
        rows = gather(f, given, weights)
        kernel = build(
            f, [rows, f.contract("mk,nk->mn", rows, weights)], {1: table}, bits, integers
        )
        embedded, logits = kernel(ids)
        assert np.array_equal(embedded, quantizing.dequantize(table, 8, 32, integers)[ids])
        assert np.array_equal(logits, quantizing.multiply(embedded, table, 8, 32, integers))
        assert count_packed(kernel) <= 320 * -(-depth // 32) * 34

    kernel = build(f, [rows, f.contract("mk,nk->mn", rows, weights)], {1: table}, None, False)
    assert np.array_equal(kernel(ids)[0], table[ids]) and count_packed(kernel) <= 320 * 100 * 4


def given_codes():
    """Weights that the program makes from codes keep those, whatever `weights` says."""
    x = normal(9, 128)
    forms = itertools.product((8, 4), "su", (None, "code", "float"))
    for (bits, sign, zero), run in zip(forms, itertools.cycle((32, 128, 16, 64)), strict=False):
        low = -(2 ** (bits - 1)) if sign == "s" else 0
        q, z = (rng.integers(low, low + 2**bits, (20, 128 // run, size)) for size in (run, 1))
        s = rng.uniform(0.01, 0.1, z.shape).astype(np.float32)
        f = Function()
        a, code = f.argument(x.shape), f"i{bits}"
        operands = [f.constant(q.astype(np.int8), code), f.constant(s[..., 0], "f32")]
        operands.append(f.constant(z[..., 0].astype(np.int8), code))
        body = (
            f"%q = arith.ext{sign}i %a : {code} to i32; %z = arith.ext{sign}i %c : {code} to i32;"
        )
        body += {
            None: "%w = arith.sitofp %q : i32 to f32",
            "code": "%n = arith.subi %q, %z : i32; %w = arith.sitofp %n : i32 to f32",
            "float": """%x = arith.sitofp %q : i32 to f32; %y = arith.sitofp %z : i32 to f32
                        %w = arith.subf %x, %y : f32""",
        }[zero] + "; %r = arith.mulf %w, %b : f32"
        weights = f.reshape(f.generic("ngr,ng,ng->ngr", operands, "f32", body), (20, 128))
        y = f.contract("mk,nk->mn", a, weights)
        kernel = build(f, y, {}, 12 - bits, True)
        assert f"packed as i{bits} in groups" in kernel.explain(), kernel.explain()
        values, scales = quantizing.round_rows(x, run)
        rounded = (
            (values * scales[..., None]).reshape(9, 128 // run, -1)[..., :run].reshape(x.shape)
        )
        right = rounded @ ((q - (z if zero else 0)) * s).reshape(20, 128).T
        assert relative_error(kernel(x), right) < 1e-5, (bits, sign, zero)
        assert np.array_equal(build(f, y, {}, 12 - bits, False)(x), build(f, y, {}, None, False)(x))

    squared = f.generic(
        "ngr,ng->ngr",
        operands[:2],
        "f32",
        """%q = arith.sitofp %a : i4 to f32
        %p = arith.mulf %q, %q : f32; %r = arith.mulf %p, %b : f32""",
    )
    y = f.contract("mk,nk->mn", a, f.reshape(squared, (20, 128)))
    assert "their codes times a scale" in refusal(build, f, y, {}, None, True)


shapes()
slight_layers()
layouts()
einsum()
errors()
extremes()
special_values()
batches()
merged_layers()
tables()
given_codes()
