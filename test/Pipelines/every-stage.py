# RUN: %python %s %t
"""The IR after every pass of the lowering parses again."""

import shutil
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[1])
shutil.rmtree(folder, ignore_errors=True)
subprocess.run(
    [
        "logos-opt",
        Path(__file__).parent / "Inputs" / "abi.mlir",
        "--logos-to-reference",
        "--mlir-disable-threading",
        "--mlir-print-ir-after-all",
        "--mlir-print-ir-after-change",
        "--mlir-print-ir-module-scope",
        f"--mlir-print-ir-tree-dir={folder}",
    ],
    stdout=subprocess.DEVNULL,
    check=True,
)
stages = [path.read_text() for path in folder.rglob("*.mlir")]
assert len(stages) > 20
subprocess.run(
    ["logos-opt", "--split-input-file=// next stage"],
    input="\n// next stage\n".join(stages).encode(),
    stdout=subprocess.DEVNULL,
    check=True,
)
