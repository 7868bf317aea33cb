# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %examples/matmul.mlir
"""The ledger, and the seeded arguments that it lets a run repeat."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np


def record(*arguments):
    """Returns the rows that one run appends."""
    ledger = Path("ledger.jsonl")
    before = ledger.read_text() if ledger.exists() else ""
    subprocess.run(["logos-run", *arguments, f"--ledger={ledger}"], check=True)
    assert ledger.read_text().startswith(before)
    return [json.loads(line) for line in ledger.read_text()[len(before) :].splitlines()]


def sha256(data):
    return hashlib.sha256(data).hexdigest()


matmul = Path(sys.argv[1])
(row,) = record(matmul, "--seed=7", "--check", "--output=c.npy", "--tier=scalar", "--fidelity=lofi")
expected = {
    "schema": 1,
    "program_sha256": sha256(matmul.read_bytes()),
    "output_sha256": sha256(np.load("c.npy").tobytes()),
    "seed": 7,
    "target": "cpu",
    "tier": "Scalar",
    "fidelity": "HiFi4",
    "m": 128,
    "n": 512,
    "k": 512,
    "lhs_type": "f32",
    "check": "pass",
    "time_source": "measured",
}
assert {name: row[name] for name in expected} == expected, row
assert row["run_seconds"] > 0
assert not any(isinstance(value, dict | list) for value in row.values())

rows = record(Path(__file__).parents[1] / "Integration/linalg/Inputs/mlp_gelu_f32.mlir")
assert [(each["contraction"], each["k"]) for each in rows] == [(0, 24), (1, 40)]
(plain,) = record(matmul, "--target=reference")
assert (plain["k"], plain["tier"], plain["fidelity"], plain["check"]) == (512, None, "HiFi4", None)

Path("identity.mlir").write_text("""
  !a = tensor<8192xi8>
  !b = tensor<8192xi32>
  func.func @f(%a: !a, %b: !b) -> (!a, !b) { return %a, %b : !a, !b }""")
(first,) = record("identity.mlir", "--output=a.npy", "--output=b.npy")
assert first.keys() == row.keys() and first["m"] is None and first["fidelity"] == "HiFi4"
assert len(np.unique(np.load("a.npy"))) == 256
assert np.load("b.npy").min() < -2e9 and np.load("b.npy").max() > 2e9
assert record("identity.mlir")[0]["output_sha256"] == first["output_sha256"]
assert record("identity.mlir", "--seed=1")[0]["output_sha256"] != first["output_sha256"]
(replayed,) = record("identity.mlir", "--input=a.npy", "--input=b.npy")
assert replayed["seed"] is None and replayed["output_sha256"] == first["output_sha256"]
