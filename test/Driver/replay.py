# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""--replay, and ledgers that were shared, cut short or saved by an editor."""

import json
import signal
import subprocess
from pathlib import Path

import matmul
import numpy as np
from encoder_stack import Stack
from generics import Function
from runs import INPUTS, call, normal, read_rows, record, save, write

product = write("product.mlir", matmul.program(8, 32, 96, "bf16"))
mlp = INPUTS / "mlp_gelu_f32.mlir"
TENSIX = "--target=tensix"


def matches(program, ledger, *flags, **environment):
    """The lines of the runs that were replayed."""
    lines = call(program, f"--replay={ledger}", *flags, **environment).stdout.splitlines()
    assert all(line.startswith("LOGOS_REPLAY_MATCH row=") for line in lines), lines
    return [int(line.split()[1].removeprefix("row=")) for line in lines]


def refusal(program, ledger, *flags):
    return call(program, f"--replay={ledger}", *flags, status=1).stderr


def dump(rows, name="edited.jsonl"):
    return write(name, "".join(json.dumps(row) + "\n" for row in rows))


log = "--ledger=runs.jsonl"
call(product, log, TENSIX, "--seed=18446744073709551615", "--arch=wormhole", "--dst=bf16")
call(product, log, TENSIX, "--seed=3", "--max-error=6e-3", "--output=c.npy")
call(product, log, "--tier=scalar", "--stationary=1", "--threads=2")
call(product, log, "--target=cuda-emulated", "--writers=3", "--schedule=cyclic")
call(product, log, "--target=reference")
call(mlp, log, TENSIX, "--max-error=3e-3")
rows = read_rows("runs.jsonl")
assert len({(row["weights"], row["partial"], row.get("activations")) for row in rows[5:]}) == 2

environment = {"LOGOS_TT_FIDELITY": "LoFi", "LOGOS_TIER": "NeonI8mm"}
assert matches(product, "runs.jsonl", **environment) == [1, 2, 3, 4, 5]
assert matches(mlp, "runs.jsonl", **environment) == [6]
assert matches(product, "runs.jsonl", TENSIX) == [1, 2]
assert matches(product, "runs.jsonl", "--row=2", "--output=again.npy") == [2]
assert np.array_equal(np.load("again.npy"), np.load("c.npy"))

for field, value in (("seed", 4), ("fidelity", "LoFi"), ("output_sha256", "0" * 64)):
    done = call(product, f"--replay={dump([rows[1] | {field: value}])}", status=1)
    assert done.stdout.startswith("LOGOS_REPLAY_MISMATCH row=1"), field

# A GPU's reductions have knobs, but no rows.
softmax = INPUTS / "softmax_decomposed_f32.mlir"
record(softmax, "--target=cuda-emulated", "--writers=3", "--sweep")
assert matches(softmax, "last.jsonl") == [1, 2]

# The CPU runs these as row groups, whose sums have another order than a chain's, and keep a -0.0.
f = Function()
terms = f.apply("arith.mulf", "ij,ij->ij", f.argument([4, 64]), f.splat(0.0, [4, 64], "f32"))
negated = f.apply("arith.negf", "ij->ij", f.apply("math.absf", "ij->ij", terms))
specials = f.apply("math.log", "ij->ij", f.argument([4, 64])), f.apply("math.log", "ij->ij", terms)
odd = f.finish(f.reduce("addf", "ij->i", negated, "-0.0"), *specials, f.empty([300], "f32"))
for text in (odd, Stack(1).text()):
    program = write("rows.mlir", text)
    (first, *_) = record(program, "--check" if text != odd else "--bench", "--save-ir=saved.mlir")
    assert matches(program, "last.jsonl") == [1]
    assert record("saved.mlir")[0]["output_sha256"] == first["output_sha256"]

# A CPU's contraction has a tier and a row even if it has no Plan.
unplanned = [INPUTS.parents[1] / "cpu/surroundings.mlir", "--entry=alone_across_a_call"]
(row,) = record(*unplanned, "--max-error=1e-3", "--save-ir=saved.mlir")
assert row["tier"] in Path("saved.mlir").read_text()
assert matches(unplanned[0], "last.jsonl", unplanned[1]) == [1]
assert "Scalar" in {row["tier"] for row in record(*unplanned, "--sweep", "--threads=1")}

# The hash is that of the first run, whatever a benchmark then leaves in a memref.
COUNTER = """func.func @count(%seen: memref<i32>) -> i32 {
  %one = arith.constant 1 : i32
  %before = memref.atomic_rmw addi %one, %seen[] : (i32, memref<i32>) -> i32
  return %before : i32
}"""
record(write("counter.mlir", COUNTER), "--bench")
assert matches("counter.mlir", "last.jsonl") == [1]

# Runs on files.
rng = np.random.default_rng(0)
files, others = (save(normal(rng, 8, 96), normal(rng, 96, 32), stem=stem) for stem in "xy")
record(product, TENSIX, *files)
assert "give the --input files" in refusal(product, "last.jsonl")
assert "inputs differ" in call(product, "--replay=last.jsonl", *others, status=1).stdout
call(product, TENSIX, *others, "--ledger=last.jsonl")
assert matches(product, "last.jsonl", *files) == [1]

# The first ledgers had fewer fields, and could join a row to a cut one.
added = {"input_sha256", "stationary", "forced", "swept", "max_error", "rel_err_against"}
early = [json.dumps({x: row[x] for x in row.keys() - added}) for row in rows]
write("early.jsonl", early[0][:90] + "\n".join(early))
assert matches(product, "early.jsonl") == [1, 2, 3, 4, 5] and matches(mlp, "early.jsonl") == [6]
assert matches(product, write("joined.jsonl", f"{early[0]}{early[1]}\r{early[4]}")) == [1, 1, 1]
Path("saved.jsonl").write_text(f"{early[0]}\n\n{early[1]} \n", "utf-8-sig", newline="\r\n")
assert matches(product, "saved.jsonl") == [1, 3]

Path("wide.jsonl").write_text(early[0], "utf-16")
assert "UTF-8" in refusal(product, "wide.jsonl")
assert "only 1 of its 2 contractions" in refusal(mlp, dump(rows[5:6]))
assert "no such row for this program" in refusal(mlp, dump(rows[:1]))
assert "no such row with fidelity=lofi" in refusal(product, "runs.jsonl", "--fidelity=lofi")
assert "edited.jsonl:1: error: invalid k-block" in refusal(
    product, dump([rows[0] | {"k_block": 5}])
)
assert "schema 2" in refusal(product, dump([rows[0] | {"schema": 2}]))
assert "cannot read" in refusal(product, "missing.jsonl")

# Writers that share a ledger lose nothing, to each other or to a cut row.
cut = json.dumps(rows[0])[:200]
write("shared.jsonl", cut)
sweep = ["logos-run", product, TENSIX, "--sweep", "--ledger=shared.jsonl", "--threads=1"]
fixed = ["--dst=f32", "--packer=IntoTheOutput", "--weights=bf16", "--activations=own"]
victim = subprocess.Popen([*sweep, "--seed=99"], stdout=subprocess.DEVNULL)
writers = [
    subprocess.Popen([*sweep, *fixed, f"--seed={seed}"], stdout=subprocess.DEVNULL)
    for seed in range(8)
]
assert writers[0].wait() == 0
victim.send_signal(signal.SIGKILL)
victim.wait()
assert all(writer.wait() == 0 for writer in writers)
first, *lines = Path("shared.jsonl").read_text().splitlines()
whole = [json.loads(line) for line in lines if line.endswith("}")]
assert first == cut and len(lines) - len(whole) <= 1
assert sorted(row["seed"] for row in whole if row["seed"] != 99) == sorted([*range(8)] * 12)
done = call(product, "--replay=shared.jsonl", "--seed=5")
assert done.stdout.count("_MATCH") == 12 and "shared.jsonl:1: warning" in done.stderr
