# RUN: %python %s
"""The ops between contractions, fused into row kernels, against NumPy."""

import numpy as np
from generics import Function
from row_ops import LEAST, softmax, wide_layer_norm

import logos

rng = np.random.default_rng(0)


def run(text, *arguments, kernels=1, **knobs):
    """Runs on one thread and on several, which must give the same bits."""
    kernel = logos.compile(text, threads=1, **knobs)
    explanation = kernel.explain()
    assert "remark" not in explanation, explanation
    assert kernels is None or explanation.count(" rows of ") == kernels, explanation
    got = kernel(*arguments)
    np.testing.assert_equal(logos.compile(text, threads=3, **knobs)(*arguments), got)
    return got


def normalise(x, gain, **knobs):
    f = Function()
    normal, mean = wide_layer_norm(f, f.argument(x.shape), f.argument(gain.shape))
    return run(f.finish(softmax(f, normal), f.reshape(normal, [x.size]), mean), x, gain, **knobs)


for shape, knobs in [
    ((1, 1, 2), {}),
    ((2, 3, 15), {"tier": "scalar"}),
    ((1, 5, 16), {}),
    ((3, 1, 17), {}),
    ((4, 67, 389), {}),
]:
    x, gain = rng.standard_normal(shape, np.float32), rng.standard_normal(shape[-1], np.float32)
    got = normalise(x, gain, **knobs)
    wide = x.astype("f8")
    normal = (wide - wide.mean(-1, keepdims=True)) / wide.std(-1, keepdims=True) * gain
    powers = np.exp(normal)
    np.testing.assert_allclose(got[0], powers / powers.sum(-1, keepdims=True), rtol=1e-5)
    np.testing.assert_allclose(got[1], normal.ravel(), atol=1e-5)
    np.testing.assert_allclose(got[2], wide.mean(-1), atol=1e-15)
# A row's bits do not depend on the batch.
np.testing.assert_array_equal(normalise(x[3:, 5:6], gain)[0], got[0][3:, 5:6])

# A maximum goes through integers, which must keep NaN of either sign, infinities and zeros.
x = rng.standard_normal((1, 6, 37), np.float32)
x[0, 0, 36], x[0, 1, 3], x[0, 2, 20], x[0, 3], x[0, 4] = np.nan, -np.nan, np.inf, -np.inf, -0.0
f = Function()
rows = f.argument(x.shape)
most, least = (
    f.reduce("maximumf", "bij->bi", rows, LEAST),
    f.reduce("minimumf", "bij->bi", rows, 9.0),
)
got = run(f.finish(most, least, f.apply("arith.mulf", "bij,bi->bij", rows, most)), x)
np.testing.assert_array_equal(got[0], x.max(-1))
np.testing.assert_array_equal(got[1], np.minimum(x.min(-1), 9))
assert np.signbit(got[0][0, 4])

# Folds that no chain has, on i64.
x = rng.integers(-(2**62), 2**62, (9, 45))
f = Function()
rows = f.argument(x.shape, "i64")
folds = [("xori", 5), ("andi", -1), ("maxui", 0), ("minsi", 7), ("addi", 1)]
got = run(f.finish(*(f.reduce(op, "ij->i", rows, init) for op, init in folds)), x)
np.testing.assert_equal(
    got,
    (
        np.bitwise_xor.reduce(x, 1) ^ 5,
        np.bitwise_and.reduce(x, 1),
        x.view("u8").max(1).view("i8"),
        x.min(1),
        x.sum(1) + 1,
    ),
)

# A causal mask from the loops' indices, and constant powers.
x = rng.standard_normal((21, 21), np.float32)
f = Function()
body = """%i = linalg.index 0 : index; %j = linalg.index 1 : index
          %r = arith.cmpi sle, %j, %i : index"""
mask = f.generic("->ij", [], "i1", body, extents={"i": 21, "j": 21})
body = """%three = arith.constant 3 : i64; %two = arith.constant 2.0 : f32
          %cube = math.fpowi %b, %three : f32, i64; %square = math.powf %b, %two : f32
          %r = arith.select %a, %cube, %square : f32"""
got = run(f.finish(f.generic("ij,ij->ij", [mask, f.argument(x.shape)], "f32", body), mask), x)
np.testing.assert_equal(got, (np.where(np.tri(21), x * x * x, x * x), np.tri(21, dtype=bool)))

# Slices, with steps, are only strides.
x = rng.standard_normal((5, 40, 90), np.float32)
f = Function()
whole = f.argument(x.shape)
even = f.slice(whole, [1, 0, 3], [3, 40, 41], [1, 1, 2])
last = f.slice(whole, [0, 0, 49], [3, 40, 41], [2, 1, 1])
got = run(f.finish(f.apply("arith.subf", "bij,bij->bij", even, last)), x, kernels=0)
np.testing.assert_array_equal(got, x[1:4, :, 3:85:2] - x[::2, :, 49:])


def expect_error(kernel, message, *arguments):
    try:
        kernel(*arguments)
    except logos.Error as error:
        assert message in str(error), error
    else:
        raise AssertionError(message)


# Gathers of rows, and along rows. An index out of range is an error on any thread.
table = rng.standard_normal((50, 300), np.float32)
for spec, ids, indices, want in [
    ("i->ij", rng.integers(0, 50, 999), "%id, %j", lambda ids: table[ids]),
    ("ij->ij", rng.integers(0, 50, (999, 300)), "%id, %j", lambda ids: table[ids, range(300)]),
    ("ij->ij", rng.integers(0, 50, (999, 300)), "%id, %id", lambda ids: table[ids, ids]),
]:
    f = Function()
    source = f.constant(table, "f32")
    body = f"""%id = arith.index_cast %a : i64 to index; %j = linalg.index 1 : index
               %zero = arith.constant 0 : i64; %valid = arith.cmpi sge, %a, %zero : i64
               cf.assert %valid, "a negative id"
               %r = tensor.extract {source.name}[{indices}] : {source.type}"""
    text = f.finish(
        f.generic(spec, [f.argument(ids.shape, "i64")], "f32", body, extents={"j": 300})
    )
    np.testing.assert_array_equal(run(text, ids), want(ids))
    kernel = logos.compile(text, threads=2)
    assert "threads  2" in kernel.explain()
    for place in (0, ids.size // 2, ids.size - 1):
        for bad, message in [(50, "out-of-bounds"), (2**62, "out-of-bounds"), (-1, "negative id")]:
            wrong = ids.copy()
            wrong.flat[place] = bad
            expect_error(kernel, message, wrong)
    np.testing.assert_array_equal(kernel(ids), want(ids))

# A row that runs off the end of its table.
f = Function()
source = f.argument((40,))
body = f"""%start = arith.index_cast %a : i64 to index; %j = linalg.index 1 : index
           %at = arith.addi %j, %start : index
           %r = tensor.extract {source.name}[%at] : {source.type}"""
text = f.finish(f.generic("i->ij", [f.argument([2], "i64")], "f32", body, extents={"j": 32}))
line = table[0, :40]
np.testing.assert_array_equal(run(text, line, np.array([0, 8])), [line[:32], line[8:]])
for start in (9, -1):
    expect_error(logos.compile(text), "out-of-bounds", line, np.array([0, start]))


def random_program():
    """Integer ops, so that any order of summation gives the reference's bits."""
    f = Function()
    sizes = [int(rng.choice([1, 2, 3, 3, 17, 40])) for _ in range(3)]
    values = [f.argument(sizes, "i64"), f.argument(sizes[:2], "i64")]
    for _ in range(rng.integers(3, 14)):
        x = values[-1 - min(int(rng.geometric(0.5)) - 1, len(values) - 1)]
        loops = "ijkl"[: len(x.shape)]
        kind = rng.choice(["combine"] * 4 + ["reduce"] * 2 + ["reshape", "transpose", "narrow"])
        if kind == "reduce" and len(loops) > 1:
            kept = loops.replace(loops[-1] if rng.random() < 0.8 else loops[0], "")
            values.append(f.reduce(rng.choice(["addi", "maxsi"]), f"{loops}->{kept}", x, 3))
        elif kind == "reshape":
            shapes = [y.shape for y in values if np.prod(y.shape) == np.prod(x.shape)]
            shapes += [x.shape[::-1], (int(np.prod(x.shape[:-1])), x.shape[-1])]
            values.append(f.reshape(x, shapes[rng.integers(len(shapes))]))
        elif kind == "transpose":
            turned = "".join(rng.permutation(list(loops)))
            values.append(f.apply("math.absi", f"{loops}->{turned}", x))
        elif kind == "narrow":
            values.append(f.cast("extsi", f.cast("trunci", x, "i16"), "i64"))
        else:
            pairs = [
                (y, loops[: len(y.shape)]) for y in values if y.shape == x.shape[: len(y.shape)]
            ]
            pairs += [
                (y, loops[-len(y.shape) :]) for y in values if y.shape == x.shape[-len(y.shape) :]
            ]
            y, indices = pairs[rng.integers(len(pairs))]
            op = rng.choice(["arith.subi", "arith.muli", "arith.xori"])
            values.append(f.apply(op, f"{loops},{indices}->{loops}", x, y))
    results = [x for x in values[2:-1] if rng.random() < 0.25]
    return f.finish(*results, values[-1]), [rng.integers(-999, 999, x.shape) for x in f.arguments]


for _ in range(40):
    text, arguments = random_program()
    want = logos.compile(text, target="reference")(*arguments)
    np.testing.assert_equal(logos.compile(text, threads=2)(*arguments), want, err_msg=text)
