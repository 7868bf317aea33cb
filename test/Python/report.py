# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""python -m logos.report."""

import contextlib
import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matmul
from runs import INPUTS, call, read_rows, write

from logos import report

product = write("product.mlir", matmul.program(8, 32, 64, "bf16").replace("@main", '@"$x_<&$"'))
log = "--ledger=runs.jsonl"
call(product, log, "--target=tensix", "--sweep", "--packer=IntoTheOutput", "--dst=f32")
call(product, log, "--sweep", "--threads=1", "--tier=scalar")
call(product, log, "--target=reference", "--check")
call(product, log, "--target=reference")
call(INPUTS / "mlp_gelu_f32.mlir", log, "--target=tensix", "--max-error=1e-2")
rows = read_rows("runs.jsonl")


def plot(ledger, output="plot.svg", status=0):
    """What goes to standard error."""
    with contextlib.redirect_stderr(io.StringIO()) as diagnostics:
        assert report.main([ledger, "-o", output]) == status, diagnostics.getvalue()
    return diagnostics.getvalue()


assert "1 run(s) have no rel_err" in plot("runs.jsonl")
clean = Path("plot.svg").read_bytes()
texts = [node.text for node in ElementTree.fromstring(clean).iterfind(".//{*}text")]
for text in (
    "$x_<&$: m=8 n=32 k=64, bf16 to f32",
    "main: 2 contractions",
    "HiFi2, modelled",
    "cpu Scalar, measured",
    "No error recorded, measured",
    "Time, measured and modelled",
):
    assert text in texts, (text, texts)

# Every run is a point where the ledger puts it, and only measured ones are filled.
runs = report.read_ledger(Path("runs.jsonl"), print)[:18]
lines = report.draw([runs]).axes[0].lines
points = [
    (*point, "modelled" if line.get_markerfacecolor() == "none" else "measured")
    for line in lines
    if line.get_linestyle() == "None"
    for point in line.get_xydata()
]
wanted = [(row["run_seconds"], row["rel_err"], row["time_source"]) for row in rows[:18]]
assert sorted(points) == sorted(wanted)
modelled = {point[:2] for point in wanted[:16]}
front = {p for p in modelled if not any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in modelled)}
(drawn,) = (line for line in lines if line.get_linestyle() == "--")
assert set(map(tuple, drawn.get_xydata())) == front

text = Path("runs.jsonl").read_text()
Path("saved.jsonl").write_text(f"{text[:50]}{text}\n{text[:50]}", "utf-8-sig", newline="\r\n")
assert f"saved.jsonl:{len(rows) + 2}: warning" in plot("saved.jsonl")
assert Path("plot.svg").read_bytes() == clean

for content, message in (
    ("", "has no rows"),
    (json.dumps(rows[0] | {"run_seconds": "1,5"}), "bad.jsonl:1: error: invalid run_seconds"),
    (json.dumps(rows[0] | {"schema": 2}), "schema 2"),
):
    assert message in plot(write("bad.jsonl", content), status=1)
assert "cannot read" in plot("missing.jsonl", status=1)
assert ".svg or .png" in plot("runs.jsonl", "plot.pdf", status=1)
assert Path("plot.svg").read_bytes() == clean

# Times at different extents do not compete.
sized = (json.dumps(rows[0] | {"extents": extents}) for extents in ("8", "64"))
plot(write("sized.jsonl", "\n".join(sized)), "sized.svg")
assert all(f" at {extents}: m=" in Path("sized.svg").read_text() for extents in (8, 64))

one = write("one.jsonl", json.dumps(rows[0] | {"rel_err": None}))
command = [sys.executable, "-m", "logos.report", one, "-o", "plot.png"]
subprocess.run(command, check=True)
assert subprocess.run(command[:-1], capture_output=True).returncode == 1
# A write that fails halfway leaves the earlier picture.
full = subprocess.run(["prlimit", "--fsize=2000", *command], capture_output=True, text=True)
assert full.returncode == 1 and "cannot write plot.png" in full.stderr, full.stderr
assert Path("plot.png").stat().st_size > 2000 and not list(Path().glob(".logos-*"))
assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
