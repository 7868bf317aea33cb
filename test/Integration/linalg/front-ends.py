# RUN: %python %s
"""Programs in the idioms of real front ends match the reference on the CPU."""

import subprocess
from pathlib import Path

programs = sorted((Path(__file__).parent / "Inputs").glob("*.mlir"))
assert programs
for program in programs:
    run = subprocess.run(["logos-run", program, "--check"], capture_output=True, text=True)
    assert run.returncode == 0, (program.name, run.stdout, run.stderr)
    assert run.stdout.startswith("LOGOS_MM_PASS target=cpu"), run.stdout
