# REQUIRES: qemu, qemu-sme2, avx2
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %S/Inputs
"""Sme2 has the other tiers' bits at any vector length, and its library leaves a caller's state."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from machines import ARM, SME_MACHINES, Machine, clang
from products import Product
from runs import call

rng = np.random.default_rng(0)
product = Product(35, 50, 77, "f32", accumulate=True)
a, b, c = product.draw(rng)
limits = np.finfo("f")
extremes = [limits.max, -limits.max, limits.tiny, limits.smallest_subnormal, -0.0, np.inf, np.nan]
for row, value in enumerate(extremes):
    a[row, row], b[-1 - row, row] = value, value
a[20], b[:, 20], c[20] = a[20] * 1e-20, b[:, 20] * 1e-20, 0
a[21], b[:, 21], c[21] = -0.0, 1, -0.0

results = []
for tier in "Avx2", "Sme2-16", "Sme2-64", "Sme2-256":
    with Machine(product.text("f"), tier) as machine:
        found = machine.call("f", [a, b, c], c.copy())
    results.append(np.where(np.isnan(found), np.float32("nan"), found).tobytes())
    assert 0 < abs(found[20, 20]) < limits.tiny and found[21, 21] == 0, tier
assert len(set(results)) == 1

Path("f.mlir").write_text(Product(16, 16, 16, "f32").text("f"))
call("f.mlir", "--tier=sme2,neon_widen", "-o", ".", tool="logos-compile")
assert "__arm_" not in subprocess.check_output(["llvm-nm", "-u", "libf.a"], text=True)
clang("Sme2", "-I.", Path(sys.argv[1], "sme2-caller.c"), "libf.a", "-lm", "-o", "caller")
for emulator, tier in (SME_MACHINES["Sme2-32"], "Sme2"), ([*ARM, "cortex-a53"], "NeonWiden"):
    assert subprocess.check_output([*emulator, "caller"], text=True).split() == [tier, "16", "kept"]
