# REQUIRES: slow, ptxas
# RUN: %python %s %t
"""The kernels of the other tests assemble for each chip, with no spills, float atomics or calls."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

import gpu
import gpu_math
import gpu_programs
import matmul
import smem_kernels

folder = Path(sys.argv[1])
programs = [
    *((case.text(), case.knobs) for case in gpu_programs.products()),
    *((path.read_text(), {}) for path in gpu_programs.files()),
    *(
        (smem_kernels.module(smem_kernels.variety(*knobs)), {})
        for knobs in itertools.product(gpu.SCHEDULES, [1, 2, 3, 4, 8])
    ),
    *(
        (matmul.program(m, n, 4096, element, stationary=True), {})
        for m, n in [(1, 2048), (16, 4096), (64, 14336)]
        for element in ("bf16", "i8", "f32")
    ),
    *gpu_programs.models(),
    (gpu_math.program(), {}),
    (gpu_programs.softmax(9, 3000), {"schedule": "Cyclic", "writers": 3}),
]

kernels = 0
for (text, knobs), arch in itertools.product(programs, ["sm_80", "sm_90"]):
    flags = [f"--{name}={value}" for name, value in {"arch": arch, **knobs}.items()]
    command = ["logos-compile", "-", "--target=cuda", "--name=main", *flags, "-o", folder]
    subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.DEVNULL)
    if not (ptx := (folder / "main.ptx").read_text()):
        continue
    assert f".target {arch}" in ptx
    # The one atomic keeps the greatest status.
    code = re.sub(r"atom\S*\.max\.s32", "", ptx)
    assert not re.search(r"^\s*(@\S+\s+)?(atom|red|call|\.extern|\.local)\b", code, re.M), text
    command = ["ptxas", f"-arch={arch}", "-v", folder / "main.ptx", "-o", folder / "main.cubin"]
    run = subprocess.run(command, capture_output=True, text=True)
    spills = re.findall(r"(\d+) bytes spill stores, (\d+) bytes spill loads", run.stderr)
    assert run.returncode == 0 and set(spills) == {("0", "0")}, (text, knobs, run.stderr)
    kernels += len(spills)
print(f"{kernels} kernels")
