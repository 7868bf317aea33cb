# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""--sweep: its settings, its table, and its bar."""

import itertools
import os
import pty
import subprocess

import matmul
import numpy as np
import tensix_model
from runs import call, normal, read_rows, record, relative_error, save, wide, write

rng = np.random.default_rng(9)
a, b = normal(rng, 8, 64), normal(rng, 64, 32)
product = write("product.mlir", matmul.program(8, 32, 64, "bf16"))
flags = [product, "--sweep", *save(a, b)]

done = call(*flags, "--target=tensix", "--ledger=all.jsonl")
assert done.stderr == ""
rows = [{"activations": "-"} | row for row in read_rows("all.jsonl")]
names = ["fidelity", "packer", "k_block", "dst", "partial", "reload", "weights", "activations"]
legal = [
    (fidelity, packer, k_block, dst, partial, reload, *formats)
    for fidelity, packer, k_block, dst, partial, reload, *formats in itertools.product(
        tensix_model.PHASES,
        ["No", "InLocalMemory", "IntoTheOutput"],
        [32, 64],
        ["f32", "bf16"],
        ["f32", "bf16"],
        ["Exact", "Tf32"],
        ["bf16", "bfp8_b", "bfp4_b"],
        ["-", "bfp8_b"],
    )
    if packer != "IntoTheOutput" or partial == "f32"
    if reload == "Exact"
    or (dst == partial == "f32" and k_block == 32 and packer != "IntoTheOutput")
]
assert sorted(tuple(row[name] for name in names) for row in rows) == sorted(legal)
for row in rows:
    model = tensix_model.matmul(a, b, output="f32", arch="blackhole", **{x: row[x] for x in names})
    assert np.isclose(row["rel_err"], relative_error(model, wide(a) @ wide(b)), rtol=1e-9), row
    assert (row["time_source"], row["rel_err_against"]) == ("modelled", "float64")

heading, *lines, _ = done.stdout.splitlines()
assert heading.split() == ["front", "modelled_us", "rel_err", *names] and len(lines) == len(rows)
points = {tuple(str(row[x]) for x in names): (row["run_seconds"], row["rel_err"]) for row in rows}
for line in lines:
    own = points[tuple(line.split()[-len(names) :])]
    beaten = any(other != own and np.all(np.less_equal(other, own)) for other in points.values())
    assert line.startswith("*") != beaten, line

narrow = [*flags, "--target=tensix", "--dst=f32", "--packer=IntoTheOutput", "--k-block=32"]
narrow.append("--activations=own")
assert len(record(*narrow, LOGOS_TT_FIDELITY="LoFi")) == 3
assert "fidelity=HiFi2" in call(*narrow, "--max-error=6e-3").stdout.splitlines()[-1]
assert "pcc=0.99999" in call(*narrow, "--min-pcc=0.99999").stdout.splitlines()[-1]
assert "best error reached" in call(*narrow, "--max-error=1e-9", status=1).stderr
assert "no single --output" in call(*narrow, "--output=c.npy", status=1).stderr

# The CPU's tiers and threads, and the GPU's schedules.
rows = record(*flags, "--check")
tiers, cores = {row["tier"] for row in rows}, len(os.sched_getaffinity(0))
assert tiers >= {"Scalar", record(product)[0]["tier"]} and len(rows) == len(tiers) * cores
assert all(row["time_source"] == "measured" and row["check"] == "pass" for row in rows)
assert all(row["rel_err"] < 1e-6 for row in rows)
rows = record(*flags, "--threads=1", LOGOS_TIER=",".join(tiers))
assert {row["tier"] for row in rows} == tiers
call(product, "--max-error=1e-3", "-o", "out", tool="logos-compile", LOGOS_TIER=",".join(tiers))
scalar = matmul.program(8, 32, 64).replace("ins(%a", '{logos.tier = "Scalar"} ins(%a')
(row,) = record(write("scalar.mlir", scalar), "--sweep", "--threads=1")
assert row["tier"] == "Scalar"
rows = record(*flags, "--target=cuda-emulated", "--writers=2")
assert [(row["schedule"], row["writers"]) for row in rows] == [("Slots", 2), ("Cyclic", 2)]

screen, terminal = pty.openpty()
subprocess.run(["logos-run", *narrow], stderr=terminal, stdout=subprocess.DEVNULL, check=True)
os.close(terminal)
shown = b""
while b"12/12" not in shown:
    shown += os.read(screen, 4096)
assert b"[###############---------------] 6/12" in shown
