# REQUIRES: qemu, avx2
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Attention is one kernel under any mask, has the bits of its parts, and hides what is masked."""

import numpy as np
from dynamic import Dynamic, bound
from machines import TIERS, Machine
from runs import call, write

import logos

rng = np.random.default_rng(0)
HIDDEN = "%none = arith.constant 0xFF800000 : f32"
PLACES = "%q = linalg.index 2 : index; %k = linalg.index 3 : index"
CHOOSE = f"{HIDDEN}; %r = arith.select %seen, %a, %none : f32"
WINDOW = "%d = arith.subi %q, %k : index; %w = arith.constant 20 : index"
# Each has the body that hides scores, and says which keys a query sees.
MASKS = {
    "none": (None, lambda q, k: k >= 0 * q),
    "causal": (f"{PLACES}; %seen = arith.cmpi sle, %k, %q : index; {CHOOSE}", np.greater_equal),
    "window": (
        f"{PLACES}; {WINDOW}; %seen = arith.cmpi ult, %d, %w : index; {CHOOSE}",
        lambda q, k: (k <= q) & (q - k < 20),
    ),
    "subtracted": ("%r = arith.subf %a, %b : f32", lambda q, k: (k % 5 != 3) & (k < 40 + q)),
    "added": ("%r = arith.addf %a, %b : f32", lambda q, k: (k % 5 != 3) & (k < 40 + q % 3)),
}
TWICE = "%s = arith.addf %a, %b : f32; %r = arith.addf %s, %c : f32"
# The masks that are arguments.
ARRAYS = {"added": 1, "subtracted": 1, "twice": 2}


def write_attention(mask, heads, group, queries, keys, depth):
    f = Dynamic()
    q = f.argument([heads, group, queries, depth])
    k, v = (f.argument([heads, keys, depth]) for _ in "kv")
    added = [f.argument([queries, keys]) for _ in range(ARRAYS.get(mask, 0))]
    x = f.contract("abce,ade->abcd", q, k)
    if body := TWICE if mask == "twice" else MASKS[mask][0]:
        x = f.generic("abcd" + ",cd" * len(added) + "->abcd", [x, *added], "f32", body)
    # The second is that of linalg.softmax.
    kind = "maximumf" if group == 3 else "maxnumf"
    peak = f.generic("abcd->abc", [x], "f32", f"%r = arith.{kind} %a, %out : f32", "0xFF800000")
    body = "%d = arith.subf %a, %b : f32; %r = math.exp %d : f32"
    x = f.generic("abcd,abc->abcd", [x, peak], "f32", body)
    total = f.generic("abcd->abc", [x], "f32", "%r = arith.addf %a, %out : f32", "0.0")

    def divide(x):
        return f.generic("abcd,abc->abcd", [x, total], "f32", "%r = arith.divf %a, %b : f32")

    if mask in ("window", "subtracted"):
        return f.finish(divide(f.contract("abcd,ade->abce", x, v)))
    return f.finish(f.contract("abcd,ade->abce", divide(x), v))


def draw(mask, heads, group, queries, keys, depth):
    """The arguments, which keys each query sees, and the result in float64."""
    q = rng.standard_normal((heads, group, queries, depth), np.float32)
    k, v = rng.standard_normal((2, heads, keys, depth), np.float32)
    seen = MASKS[mask][1](np.arange(queries)[:, None], np.arange(keys))
    scores = np.where(seen, np.einsum("abce,ade->abcd", q.astype(float), k), -np.inf)
    weights = np.exp(scores - scores.max(3, keepdims=True))
    right = np.einsum("abcd,ade->abce", weights / weights.sum(3, keepdims=True), v)
    huge = np.finfo("f").max * (1 if mask == "subtracted" else -1)
    added = [np.where(seen, 0, huge).astype("f")] * ARRAYS.get(mask, 0)
    return [q, k, v, *added], seen, right


def fuse(text, **options):
    kernel = logos.compile(text, tier="avx2", **options)
    assert "into attention" in kernel.explain(), kernel.explain()
    return kernel


def split(text):
    """The same nests, in a form that the fuser leaves alone."""
    passes = ["--convert-linalg-to-plan", "--logos-fuse"]
    nests = call(write("attention.mlir", text), *passes, tool="logos-opt").stdout
    kernel = logos.compile(nests, tier="avx2", threads=1, order="ascending")
    assert "into attention" not in kernel.explain()
    return kernel


for mask in MASKS:
    for shape in (2, 3, 37, 45, 20), (3, 2, 5, 1100, 70):
        arrays, seen, right = draw(mask, *shape)
        kernel = fuse(text := write_attention(mask, *shape), threads=2)
        got = kernel(*arrays)
        np.testing.assert_allclose(got, right, atol=1e-4)
        assert np.array_equal(got, split(text)(*arrays)), mask

        # A key and a value that are not numbers reach only the queries that see them.
        arrays[1][:, 3], arrays[2][:, 3], arrays[2][:, 43] = np.nan, np.nan, np.inf
        spoilt, blind = kernel(*arrays), ~(seen[:, 3] | seen[:, 43])
        assert np.array_equal(spoilt[:, :, blind], got[:, :, blind]), mask
        assert np.isnan(spoilt[:, :, seen[:, 3]]).all(), mask

    bounds = {"arg0": [60], "arg1": [1500], "arg2": [1500]}
    bounds |= {"arg3": [60, 1500]} if mask in ARRAYS else {}
    text = bound(write_attention(mask, 2, 3, "?", "?", 20), **bounds)
    kernel = fuse(text)
    for queries, keys in (1, 1), (1, 1500), (3, 7), (16, 17), (60, 1030):
        arrays, _, right = draw(mask, 2, 3, queries, keys, 20)
        got = kernel(*arrays)
        np.testing.assert_allclose(got, right, atol=1e-4)
    assert np.array_equal(got, fuse(write_attention(mask, 2, 3, 60, 1030, 20))(*arrays))

# A second number may undo a mask, or bring the other keys lower still.
kernel = fuse(text := write_attention("twice", 1, 1, 20, 40, 8))
parts, arrays = split(text), draw("none", 1, 1, 20, 40, 8)[0]
late = np.float32(np.arange(40) >= 30) * np.ones((20, 1), "f")
for first, second in (-3e38 * late, 3e38 * late), (-1e30 - 3e29 * late, -1e30 * (1 - late)):
    assert np.array_equal(kernel(*arrays, first, second), parts(*arrays, first, second))

# Sums over this many keys cascade once more, and start a second accumulator.
text, (arrays, _, right) = (
    write_attention("none", 1, 3, 2, 70000, 3),
    draw("none", 1, 3, 2, 70000, 3),
)
got = fuse(text)(*arrays)
np.testing.assert_allclose(got, right, atol=1e-4)
assert np.array_equal(got, split(text)(*arrays))

text = bound(write_attention("causal", 2, 3, "?", "?", 20), arg0=[40], arg1=[40], arg2=[40])
cases, kernel = [draw("causal", 2, 3, n, n, 20) for n in (1, 5, 33)], fuse(text)
for tier in TIERS:
    with Machine(text, tier) as machine:
        for number, (arrays, _, right) in enumerate(cases):
            expected = kernel(*arrays)
            got = machine.call("f", arrays, 0 * expected, number % 2, [right.shape[2]] * 3)
            np.testing.assert_allclose(got, right, atol=1e-4)
            assert tier == "Scalar" or np.array_equal(got, expected), tier
