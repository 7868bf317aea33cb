"""Runs each function of a file on the CPU against the reference.

Only the functions whose names start with `alone` may draw a fallback remark, and they must.
"""

import re
import subprocess
import sys
from pathlib import Path

path = sys.argv[1]
functions = re.findall(r"func\.func @(\w+)\(([^)]*)\)", Path(path).read_text())
assert functions
for name, arguments in functions:
    everything = [f"--stationary={i}" for i in range(arguments.count("%"))]
    for flags in ([], ["--tier=scalar"], everything[:1], everything[1:]):
        command = ["logos-run", path, "--entry", name, "--check", *flags]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        assert run.returncode == 0 and "LOGOS_MM_PASS" in run.stdout, (command, run)
        assert ("remark" in run.stderr) == name.startswith("alone"), (command, run)
