"""Times `logos-run --max-error` on bf16 data from N(0, 1): error_budget.py [M N K]"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ml_dtypes
import numpy as np
from tensix_accuracy import product

RUN = Path(__file__).parents[1] / "build/bin/logos-run"
BUDGETS = ("5e-2", "6e-3", "5e-4", "1e-5")


def count_child_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main(m: int = 512, n: int = 512, k: int = 4096) -> None:
    rng = np.random.default_rng(0)
    print("| Budget | Fidelity | Error | Modelled time | Search and run | CPU time |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "product.mlir").write_text(product(m, k, n, "bf16", "f32"))
        for name, shape in (("a", (m, k)), ("b", (k, n))):
            np.save(Path(folder, name), rng.standard_normal(shape).astype(ml_dtypes.bfloat16))
        flags = ["product.mlir", "--target=tensix", "--input=a.npy", "--input=b.npy"]
        for budget in BUDGETS:
            start, used = time.perf_counter(), count_child_seconds()
            done = subprocess.run(
                [RUN.resolve(), *flags, f"--max-error={budget}"],
                cwd=folder,
                capture_output=True,
                text=True,
            )
            wall, cpu = time.perf_counter() - start, count_child_seconds() - used
            if met := re.search(r"fidelity=(\w+).*rel_err=(\S+).* in (\S+) us", done.stdout, re.S):
                outcome = f"{met[1]} | {met[2]} | {met[3]} µs"
            elif missed := re.search(r"reached is (\S+), with fidelity=(\w+)", done.stderr):
                outcome = f"Fails; {missed[2]} is closest | {missed[1]} |"
            else:
                sys.exit(done.stderr)
            print(f"| {budget} | {outcome} | {wall:.1f} s | {cpu:.1f} s |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
