# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""logos-run specialises each `?`, and every flag works on the result."""

import numpy as np
from dynamic import integers, product
from runs import call, read_rows, save, write

rng = np.random.default_rng(0)
program = write("product.mlir", product("mk,kn->mn", ["?", "?"], ["?", "?"]))

for target, (m, k, n) in (
    ("cpu", (7, 33, 19)),
    ("cpu", (0, 5, 3)),
    ("cpu", (3, 0, 2)),
    ("reference", (2, 3, 4)),
    ("tensix", (5, 40, 33)),
    ("cuda-emulated", (9, 17, 8)),
):
    a, b = integers(rng, m, k), integers(rng, k, n)
    flags = [f"--target={target}", "--stationary=1", "--check", "--output=c.npy"]
    assert "LOGOS_MM_PASS" in call(program, *save(a, b), *flags).stdout
    np.testing.assert_array_equal(np.load("c.npy"), a @ b, strict=True)

out = call(program, "--extents=3,8,8,5", "--explain", "--bench", "--save-ir=saved.mlir").stdout
assert "m=3 n=5 k=8" in out and "Gop/s" in out
assert "m=3 n=5 k=8" in call("saved.mlir", "--check").stdout
assert "m=6 n=6 k=6" in call(program, "--extents=6", "--check").stdout
assert "Pareto" in call(program, "--extents=4", "--sweep", "--threads=1").stdout
assert "within budget" in call(program, "--extents=4", "--target=tensix", "--max-error=0.1").stdout

# A row records its extents. These two inputs have the same bytes.
ones = np.ones(12, np.float32)
wide, tall = (
    save(ones.reshape(m, k), ones.reshape(k, m), stem=f"x{m}") for m, k in ((3, 4), (4, 3))
)
for flags in (["--extents=2,9,9,4"], ["--extents=5"], wide, tall):
    call(program, *flags, "--ledger=runs.jsonl")
recorded = [row["extents"] for row in read_rows("runs.jsonl")]
assert recorded == ["2 9 9 4", "5 5 5 5", "3 4 4 3", "4 3 3 4"]
for flags, rows in (([], [1, 2]), (["--extents=5"], [2]), (tall, [4])):
    lines = call(program, "--replay=runs.jsonl", *flags).stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [
        ["LOGOS_REPLAY_MATCH", f"row={n}"] for n in rows
    ]

for flags, message in (
    ([], "have 4 '?'; give the --input arrays, or the --extents"),
    (["--extents=1,2"], "have 4 '?', but 2 extent(s) are given"),
    (["--extents=-1"], "an extent is negative"),
    (["--extents=4000000000"], "too large to address"),
    (["--extents=2,3,4,5"], "dimension 1 of operand 0 is 3, but dimension 0 of operand 1 is 4"),
    (["--extents=2,3,0,5"], "is 3, but dimension 0 of operand 1 is 0"),
    (save(ones, ones), "argument 0 is ?x?xf32, but its array has the shape [12]"),
):
    error = call(program, *flags, status=1).stderr
    assert error.startswith("product.mlir:") and message in error, error
