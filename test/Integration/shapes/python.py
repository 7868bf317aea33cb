# RUN: %python %s
"""A kernel with `?` is compiled once for each shape, and its shapes share their weights."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matmul
import numpy as np
from dynamic import Dynamic, integers, product

import logos

rng = np.random.default_rng(0)
rows = product("mk,kn->mn", ["?", "?"], ["?", 16])
w = integers(rng, 24, 16)


def refusal(action, *arguments, **keywords):
    try:
        action(*arguments, **keywords)
    except logos.Error as error:
        return str(error)
    raise AssertionError("it was accepted")


for target in ("cpu", "reference", "tensix", "cuda-emulated"):
    bound = w.copy()
    kernel = logos.compile(rows, target, bind={1: bound})
    bound[...] = 0
    for m in (3, 1, 3):
        a = integers(rng, m, 24)
        np.testing.assert_array_equal(kernel(a), a @ w, strict=True)

kernel = logos.compile(rows, bind={1: w})
assert "tensor<?x?xf32>" in kernel.ir() and "until it is called" in refusal(kernel.explain)
a, out = integers(rng, 10, 48)[::2, ::2], np.empty((5, 16), np.float32)
assert kernel(a, out=out) is out and (out == a @ w).all()
assert "m=5 n=16 k=24" in kernel.explain() and "tensor<5x24xf32>" in kernel.ir()
assert kernel(a[:0]).shape == (0, 16)
assert kernel.specialize(a) is kernel.specialize(a.copy())
assert re.match(r"<string>:\d+:\d+: error: .* disagree", refusal(kernel, a[:, :23]))
assert "float32 of shape (?, ?), but got float64" in refusal(kernel, a.astype(float))
assert "result 0 is 5x16xf32" in refusal(kernel, a, out=out[:4])
assert "expected 1 argument(s)" in refusal(kernel)
assert "of shape (?, 16)" in refusal(logos.compile, rows, bind={1: w.T})


def multiply(number):
    a = np.full((number % 4 + 6, 24), number, np.float32)
    assert (kernel(a) == a @ w).all()
    return kernel.specialize(a)


with ThreadPoolExecutor(4) as pool:
    assert len(set(pool.map(multiply, range(200)))) == 4

# The shape that was used longest ago is the one to go.
same = logos.compile("func.func @f(%x: tensor<?xi8>) { return }", "reference")
first = [same.specialize(np.zeros(n, np.int8)) for n in range(128)]
for n, is_kept in ((0, True), (128, False), (0, True), (1, False)):
    assert (same.specialize(np.zeros(n, np.int8)) in first) == is_kept

budgeted = logos.compile(rows, "tensix", bind={1: w}, max_error=1e-2)
a = rng.standard_normal((4, 24), np.float32)
error = np.linalg.norm(budgeted(a) - a.astype(float) @ w) / np.linalg.norm(a @ w)
assert 0 < error <= 1e-2 and abs(error / budgeted.measured_error - 1) < 1e-3

# A row of packed i4 may hold an odd number of them.
f = Dynamic()
body = "%x = arith.extsi %a : i4 to i32; %r = arith.addi %x, %b : i32"
nibbles = f.finish(
    f.generic("i,i->i", [f.argument(["?"], "i4"), f.argument(["?"], "i32")], "i32", body)
)
for n in (3, 4):
    found = logos.compile(nibbles)(np.uint8([0x21, 0x43]), np.full(n, 10, np.int32))
    assert list(found) == [11, 12, 13, 14][:n]


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


# Neither the packed weights nor the text, which is twice their size, is kept again.
w = matmul.random(rng, (2048, 4096), "f32")
f = Dynamic()
x = f.argument(["?", 2048])
constant = f.emit("arith.constant dense_resource<w> : $type", w.shape, "f32")
text = f.finish(f.contract("mk,kn->mn", x, constant))
text += f'{{-# dialect_resources: {{builtin: {{w: "0x40000000{w.tobytes().hex()}"}}}} #-}}'
for source, bind in ((text, {}), (product("mk,kn->mn", ["?", 2048], w.shape), {1: w})):
    kernel = None
    inputs = [matmul.random(rng, (m, 2048), "f32") for m in (1, 2, 5, 9)]
    before = resident()
    kernel = logos.compile(source, bind=bind)
    results = list(map(kernel, inputs))
    assert resident() - before < 2.5 * w.nbytes, (resident() - before) / w.nbytes
    for a, c in zip(inputs, results, strict=True):
        matmul.check(c, a, w)
