# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""--explain, --replay, --sweep, --max-error and --save-ir give the kernels of a plain run."""

import re
from pathlib import Path

from generics import Function
from runs import call, read_rows, record, write

# A product with an epilogue, a softmax, and another product.
f = Function()
x, w, bias, v = (f.argument(shape) for shape in ([8, 64], [64, 64], [64], [64, 32]))
scores = f.apply("arith.addf", "ij,j->ij", f.contract("ik,kj->ij", x, w), bias)
peak = f.reduce("maximumf", "ij->i", scores, "0xFF800000")
powers = f.apply("math.exp", "ij->ij", f.apply("arith.subf", "ij,i->ij", scores, peak))
shares = f.apply("arith.divf", "ij,i->ij", powers, f.reduce("addf", "ij->i", powers, "0.0"))
program = write("layers.mlir", f.finish(f.contract("ik,kj->ij", shares, v)))

# For each target: the knobs that stay fixed, one that is left open, and the target to ship for.
SUMS = "--packer=No --k-block=32 --dst=f32 --partial=f32 --reload=Exact --weights=f32"
SUMS += " --activations=own"
CASES = {
    "cpu": ("--threads=1", "tier", "cpu"),
    "tensix": (f"--arch=wormhole {SUMS}", "fidelity", "tensix"),
    "cuda-emulated": ("--arch=sm_80 --writers=2", "schedule", "cuda"),
}


def explain(*arguments):
    """The kernels without their places in the source, and the hash of the results."""
    Path("run.jsonl").unlink(missing_ok=True)
    text = call(*arguments, "--threads=1", "--explain", "--ledger=run.jsonl").stdout
    # Warnings come last, and quote the source.
    text = re.split(r"(?m)^\S+: warning:", text)[0]
    text = re.sub(r"(?ms)^chosen:.*?^within budget", "LOGOS_", text)
    text = re.sub(r"(?m), line \d+$|^LOGOS_.*\n", "", text)
    assert text.count("contract Mul") == 2 and " exp" in text, text
    return text, read_rows("run.jsonl")[0]["output_sha256"]


def ship(*arguments):
    """The generated code."""
    paths = call(*arguments, "-o", "out", tool="logos-compile").stdout.splitlines()
    kept = [path for path in paths if path.startswith("out/") and not path.endswith(".mlir")]
    assert kept
    return {path: Path(path).read_bytes() for path in kept}


for target, (fixed, knob, shipped) in CASES.items():
    alone = f"--target={target}"
    flags = [alone, *fixed.split()]

    plain = explain(program, *flags, "--save-ir=saved.mlir")
    assert record(program, *flags)[0]["output_sha256"] == plain[1], target
    assert explain(program, "--replay=last.jsonl") == plain, target
    assert explain("saved.mlir", alone) == plain, target

    # Each setting of a sweep is the plain run with those knobs.
    swept = record(program, *flags, "--sweep", ledger="swept.jsonl")
    assert len({row[knob] for row in swept}) > 1 or target == "cpu"
    for line in (1, len(swept)):
        row = swept[line - 1]
        forced = explain(program, *flags, f"--{knob}={row[knob]}")
        assert forced[1] == row["output_sha256"], (target, row)
        replay = "--replay=swept.jsonl", f"--row={line}", "--save-ir=trial.mlir"
        assert explain(program, *replay) == forced, (target, row)
        assert explain("trial.mlir", alone) == forced, (target, row)

    # So is the choice of a search, which a loose budget makes the same for both products.
    chosen = explain(program, *flags, "--max-error=1", "--save-ir=chosen.mlir")
    (value,) = {row[knob] for row in read_rows("run.jsonl")}
    assert explain(program, *flags, f"--{knob}={value}") == chosen, target
    assert explain("chosen.mlir", alone) == chosen, target

    flags[0] = f"--target={shipped}"
    # A library has every tier unless one is named.
    flags += [f"--tier={value}"] * (knob == "tier")
    code = ship(program, *flags, "--max-error=1")
    assert ship(program, *flags, "--explain", *[f"--{knob}={value}"] * (knob != "tier")) == code
    assert ship("chosen.mlir", flags[0]) == code, target
