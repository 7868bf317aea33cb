# REQUIRES: ttsim
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %ttnn-python
"""Runs each case's launcher through ttnn, on the simulator that TT_METAL_SIMULATOR names.

It leaves the results in CHIP.npz, from which Inputs has its vectors.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from runs import call, save, write
from tensix_cases import CASES, MATMUL_OPERANDS, VECTORS, list_matmuls

from logos.tensix import predict_matmul

launch = [sys.argv[1], VECTORS / "launch.py"]
chip = re.search(r"chip: ([a-z]+)", subprocess.check_output(launch, text=True))[1]
cases = {name: CASES[name] for name in sys.argv[2:] or CASES if chip in CASES[name].chips}
for name, case in cases.items():
    flags = [f"--{knob.replace('_', '-')}={value}" for knob, value in case.knobs.items()]
    flags += ["--target=tensix", f"--arch={chip}", "-o", name]
    call(write("p.mlir", case.text), *flags, tool="logos-compile")
    save(*case.arguments, stem=f"{name}/in")
save(*MATMUL_OPERANDS, stem="operand")
write("matmuls.json", json.dumps(list_matmuls(chip)))
subprocess.run([*launch, *cases], check=True)

vectors, wrong = {}, []
for name, case in cases.items():
    for index, simulated in enumerate(case.simulate(chip)):
        found = vectors[f"{name}.{index}"] = np.load(Path(name, f"out{index}.npy"))
        difference = case.measure(simulated, found)
        print(f"{name}.{index} differs by {difference:.1e}")
        wrong += [name] * bool(difference > case.tolerance)
for index, arguments in enumerate(list_matmuls(chip)):
    found = vectors[f"matmul.{index}"] = np.load(f"matmul{index}.npy")
    if (predict_matmul(*MATMUL_OPERANDS, **arguments, arch=chip) != found).any():
        wrong.append(arguments)
np.savez_compressed(chip, **vectors)
assert not wrong, wrong
