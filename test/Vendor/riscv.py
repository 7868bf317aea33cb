# REQUIRES: tensix-vendor
# RUN: rm -rf %t && %python %s %vendor %S/Inputs %t
"""Compiles the kernels to RISC-V objects, with Tenstorrent's compiler from TT-Metalium 0.59."""

import re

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

METAL = VENDOR / "metalium" / PACKAGES / "tt_metal"
GCC = "gcc/riscv32-tt-elf/12.4.0"
GENERATED = ["dst_accum_mode", "dst_sync_mode", "math_approx_mode", "math_fidelity"]
GENERATED += [
    f"{unit}_{part}" for unit in ("unpack", "pack") for part in ("data_format", "tile_dims")
]
# These would compile here, but not against today's headers.
RETIRED = r"mm_(block_)?init|_init_short|copy_tile_init|_op_init_common|acquire_dst|_read_tile|MAIN"


def generate(folder, thread):
    """Writes the headers that the firmware includes, and returns their folder."""
    generated, kernel = folder / thread, source(folder, thread)
    text = kernel.read_text()
    assert not re.search(RETIRED, text), kernel
    constants, fidelity = describe(folder, 32)
    passes = {"LoFi": 0, "HiFi2": 2, "HiFi3": 3, "HiFi4": 4}[fidelity]
    files = {f"chlkc_{name}.h": '#include "constants.h"\n' for name in GENERATED}
    files["constants.h"] = f"{constants}constexpr std::int32_t MATH_FIDELITY = {passes};\n"
    files["kernel_includes.hpp"] = f'#include "{kernel}"\n'
    files[f"chlkc_{thread}.cpp"] = (
        f'#define TRISC_{thread.upper()}\n#include "{kernel}"\n'
        "namespace NAMESPACE { void MAIN { kernel_main(); } }\n"
    )
    for header, side in re.findall(r'#include "(api/(\w+)/.*)"', text):
        files[header] = f'#include "{INPUTS}/{side}.h"\n'
    for name, contents in files.items():
        (generated / name).parent.mkdir(parents=True, exist_ok=True)
        (generated / name).write_text(contents)
    return generated


def build(folder, chip, thread):
    short, long = CHIPS[chip]
    generated = generate(folder, thread)
    includes = [".", "include", "api/tt-metalium", "hostdevcommon/api", "hw/inc", "hw/inc/debug"]
    includes += [f"hw/inc/{chip}/{part}" for part in (".", "noc", f"{long}_defines")]
    includes += [
        f"hw/ckernels/{long}/metal/{part}"
        for part in ("common", "llk_io", "llk_api", "llk_api/llk_sfpu")
    ]
    includes += [f"third_party/tt_llk/tt_llk_{long}/{part}" for part in ("common/inc", "llk_lib")]
    machine = [f"-march=rv32im_xtt{short}", "-mabi=ilp32"]
    firmware = {"reader": "ncrisck.cc", "writer": "brisck.cc"}.get(thread, "trisck.cc")
    assembly, output = generated / "kernel.s", generated / "kernel.o"
    # The package's g++ is broken, but the compiler behind it runs.
    errors = run(
        SFPI / "compiler/libexec" / GCC / "cc1plus", "-quiet",
        "-iprefix", f"{SFPI}/compiler/lib/{GCC}/",
        "-isysroot", SFPI / "compiler/riscv32-tt-elf", "-imultilib", f"rv32im_xtt{short}/ilp32",
        f"-mcpu=tt-{short}", *machine, "-std=c++17", "-O3", "-ffast-math", "-fno-exceptions",
        "-fno-use-cxa-atexit", *(["-fno-rvtt-sfpu-replay"] if chip == "blackhole" else []),
        f"-I{generated}", f"-I{SFPI}/include", *(f"-I{METAL / path}" for path in includes),
        *common_flags(chip), *thread_flags(thread), f"-DNAMESPACE=chlkc_{thread}",
        METAL / "hw/firmware/src" / firmware, "-o", assembly,
    ) or run(SFPI / "compiler/bin/riscv32-tt-elf-as", *machine, assembly, "-o", output)  # fmt: skip
    if not errors:
        header = output.read_bytes()[:20]
        assert header[:4] == b"\x7fELF" and header[18] == 243, "not a RISC-V object"
    return errors


check_all(build, ["reader", "unpack", "math", "pack", "writer"])
