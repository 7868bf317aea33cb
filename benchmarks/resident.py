"""Prints the peak memory of calls of FOLDER/model.mlir on FOLDER/inputs.npz, in bytes."""

import re
import sys
from pathlib import Path

import numpy as np

import logos


def read_status(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


folder = Path(sys.argv[1])
inputs = list(np.load(folder / "inputs.npz").values())
before = read_status("VmRSS")
kernel = logos.compile(folder / "model.mlir", threads=2)
# Linux then counts the peak from here.
Path("/proc/self/clear_refs").write_text("5")
for _ in range(3):
    kernel(*inputs)
print(read_status("VmHWM") - before)
