# REQUIRES: tensix-vendor
# RUN: rm -rf %t && %python %s %vendor %S/Inputs %t %cc
"""Checks every name and signature in the kernels against the pinned ttnn wheel's own headers.

The math thread needs a newer sfpi, and so does pack in a kernel that uses the SFPU. They are left
out: unpack sees the same declarations.
"""

import re
import sys

from tensix_vendor import (
    CHIPS,
    INPUTS,
    PACKAGES,
    SFPI,
    VENDOR,
    check_all,
    common_flags,
    describe,
    run,
    source,
    thread_flags,
)

TTNN = VENDOR / "ttnn" / PACKAGES
LIBC = SFPI / "compiler/riscv32-tt-elf/include"


def parse(folder, chip, thread):
    _, long = CHIPS[chip]
    generated, kernel = folder / thread, source(folder, thread)
    if thread == "pack" and "dst_format" in kernel.read_text():
        return ""
    generated.mkdir(exist_ok=True)
    constants, fidelity = describe(folder, 32 if chip == "wormhole" else 64)
    constants += f"#define MATH_FIDELITY ckernel::MathFidelity::{fidelity}\n"
    (generated / "chlkc_descriptors.h").write_text(constants)
    (generated / "sfpi.h").write_text("")
    (generated / f"chlkc_{thread}.cpp").write_text(
        f'#define TRISC_{thread.upper()}\n#include "{kernel}"\n'
    )
    moves = thread in ("reader", "writer")
    (generated / "unit.cpp").write_text(
        f'#include "internal/firmware_common.h"\n#include "{kernel if moves else "chlkc_list.h"}"\n'
    )

    includes = ["..", ".", "api", "hostdevcommon/api", "hw/inc", "hw/firmware/src/tt-1xx"]
    includes += [
        f"hw/inc/internal/tt-1xx/{part}"
        for part in (".", chip, f"{chip}/noc", f"{chip}/{long}_defines")
    ]
    includes += [
        f"hw/ckernels/{long}/metal/{part}"
        for part in ("common", "llk_io", "llk_api", "llk_api/llk_sfpu")
    ]
    includes += ["tt-llk/common", "tt-llk/tools/include"]
    includes += [f"tt-llk/tt_llk_{long}/{part}" for part in ("common/inc", "llk_lib")]
    system = [LIBC / "c++/12.4.0", LIBC / "c++/12.4.0/riscv32-tt-elf", LIBC]
    return run(
        sys.argv[4], "-xc++", "--target=riscv32-unknown-elf", "-march=rv32im", "-mabi=ilp32",
        "-std=c++20", "-fsyntax-only", "-Wno-everything", "-Werror=deprecated-declarations",
        "-DPROGRAMMABLE_CORE_TYPE=0",
        "-U__INT32_TYPE__", "-D__INT32_TYPE__=long",
        "-U__UINT32_TYPE__", "-D__UINT32_TYPE__=unsigned long",
        f"-I{generated}", f"-I{INPUTS}",
        *(f"-isystem{TTNN / 'tt_metal' / path}" for path in includes),
        *(f"-isystem{path}" for path in system), *common_flags(chip), *thread_flags(thread),
        generated / "unit.cpp",
    )  # fmt: skip


jobs = check_all(parse, ["reader", "unpack", "pack", "writer"])

# The programs must between them make every call that the emitter knows.
emitted = "".join(path.read_text() for folder, _ in jobs for path in folder.glob("main_*.cpp"))
table = (INPUTS.parents[2] / "lib/Target/Tensix/SfpuCalls.h").read_text()
for name in re.findall(r'\{Sfpu::\w+, "[^"]*",\s+"(\w+)', table):
    assert re.search(rf"\b{name}[<(]", emitted), name
