# RUN: %python %s %t %S/Inputs/abi.mlir --logos-to-reference
# RUN: %python %s %t %examples/gemm.mlir --logos-to-cpu
# RUN: %python %s %t %S/../Integration/linalg/Inputs/weights_dense_i8.mlir --logos-to-cpu=tier=avx2
# RUN: %python %s %t %S/../Integration/linalg/Inputs/mlp_gelu_f32.mlir --logos-to-cuda=writers=2
"""The IR after every pass of the lowering parses again."""

import shutil
import subprocess
import sys
from pathlib import Path

folder, program, pipeline = Path(sys.argv[1]), *sys.argv[2:]
shutil.rmtree(folder, ignore_errors=True)
subprocess.run(
    [
        "logos-opt",
        program,
        pipeline,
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
assert len(stages) > 10
subprocess.run(
    ["logos-opt", "--split-input-file=// next stage"],
    input="\n// next stage\n".join(stages).encode(),
    stdout=subprocess.DEVNULL,
    check=True,
)
