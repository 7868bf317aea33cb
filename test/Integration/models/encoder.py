# RUN: %python %s %S/Inputs %t
"""A BERT layer as torch-mlir exports it, against what PyTorch computed.

Support/export_encoders.py writes the inputs.
"""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import logos

inputs, folder = map(Path, sys.argv[1:])
model, saved = inputs / "encoder.mlir", np.load(inputs / "encoder.npz")
ids, mask = saved["ids"], saved["mask"]


def expect_pytorch(results):
    for got, name in zip(results, ["tokens", "pooled"], strict=True):
        np.testing.assert_allclose(got, saved[name], atol=1e-5)


kernel = logos.compile(model, threads=1)
results = kernel(ids, mask)
expect_pytorch(results)
expect_pytorch(logos.compile(model, tier="scalar")(ids, mask))
expect_pytorch(logos.compile(model, target="reference")(ids, mask))
np.testing.assert_equal(logos.compile(model, threads=2)(ids, mask), results)

# A sentence's bits depend on neither its place nor its neighbours.
turned = kernel(ids[[2, 2, 0]], mask[[2, 2, 0]])
np.testing.assert_equal(turned, tuple(result[[2, 2, 0]] for result in results))

# Nothing runs as plain loops, and the seven linear layers are packed once.
explanation = kernel.explain()
assert "remark" not in explanation, explanation
assert explanation.count("packed as f32 once") == 7, explanation

for bad in (23, -1):
    try:
        kernel(np.where(ids == ids[2, 5], bad, ids), mask)
    except logos.Error as error:
        assert re.search(r"encoder.mlir:\d+:\d+: index must be", str(error)), error
    else:
        raise AssertionError(bad)

# The library has the same bits, and its large constants are in an object of their own.
subprocess.run(["logos-compile", model, "-o", folder], check=True)
archive, library = folder / "libmain.a", folder / "main.so"
assert "constants0.o" in subprocess.check_output(["llvm-ar", "t", archive], text=True)
link = ["clang", "-shared", "-Wl,-z,defs,--fatal-warnings,-u,logos_main", archive, "-lm"]
subprocess.run([*link, "-o", library], check=True)
outputs = tuple(np.empty_like(result) for result in results)
pointers = [ctypes.c_void_p(array.ctypes.data) for array in (ids, mask, *outputs)]
assert ctypes.CDLL(str(library)).logos_main(*pointers) == 0
np.testing.assert_equal(outputs, results)

# The profile accounts for every call, and for all of the time.
command = ["logos-run", model, "--explain", "--bench", "--check"]
for name in ("ids", "mask"):
    np.save(folder / name, saved[name])
    command += ["--input", folder / f"{name}.npy"]
table = subprocess.check_output(command, text=True).partition("where the time goes")[2]
assert abs(sum(map(float, re.findall(r"([\d.]+)%", table))) - 100) < 1, table
assert sum(map(int, re.findall(r"% +(\d+) +\d* +\d+  contract", table))) == 7, table
assert re.search(r"attention 162x18: .*maximumf subf exp", table), table
