"""Emitted kernels, and what Tenstorrent's build system would generate around them."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matmul
from tensix_cases import CASES
from tensix_programs import layer, reduction

VENDOR, INPUTS, WORK = map(Path, sys.argv[1:4])
SFPI = VENDOR / "metalium/libexec/tt-metalium/runtime/sfpi"
PACKAGES = "lib/python3.10/site-packages/ttnn"
# The directory names of each chip.
CHIPS = {"wormhole": ("wh", "wormhole_b0"), "blackhole": ("bh", "blackhole")}
FORMATS = {"float32": 0, "bfloat16": 5, "bfloat8_b": 6, "int32": 8, "int8": 14}
FORMATS |= {"bfloat4_b": 7, "uint16": 9}
TF32 = 4

UNARY = "arith.negf math.absf math.exp math.exp2 math.log math.sqrt math.rsqrt math.tanh math.erf"
BINARY = "arith.addf arith.subf arith.mulf arith.divf math.powf arith.minimumf arith.maximumf"


def every_function():
    steps = [f"{op} $ : f32" for op in [*UNARY.split(), "math.sin", "math.cos"]]
    steps += [f"{op} $, %x0 : f32" for op in BINARY.split()]
    steps += [
        f"arith.{op} $, %{c} : f32"
        for op, c in [("addf", "two"), ("mulf", "two"), ("maximumf", "nil"), ("divf", "two")]
    ]
    for predicate in ("olt", "ole", "oeq", "une"):
        steps += [f"arith.cmpf {predicate}, $, %x0 : f32", "arith.select $, %s, %two : f32"]
    steps += ["arith.truncf $ : f32 to bf16", "arith.extf $ : bf16 to f32"]
    lines = ["%two = arith.constant 2.0 : f32", "%nil = arith.constant 0.0 : f32"]
    lines += [f"%v{i} = {s.replace('$', f'%v{i - 1}' if i else '%s')}" for i, s in enumerate(steps)]
    return "\n".join(lines).replace(f"%v{len(steps) - 1}", "%y")


INTEGER_LAYER = """
    %nil = arith.constant 0 : i32
    %offset = arith.constant -1000 : i32
    %0 = arith.addi %s, %x0 : i32
    %1 = arith.maxsi %0, %nil : i32
    %y = arith.addi %1, %offset : i32"""
GRID = matmul.program(700, 610, 170, "bf16")
PROGRAMS = {
    "spill": (GRID, "--packer No --k-block 32"),
    "local": (GRID, "--packer InLocalMemory --k-block 32 --dst bf16 --weights bfp8_b"),
    "output": (matmul.program(5, 3700, 170, transpose_b=True), "--k-block 32 --fidelity HiFi2"),
    "integers": (matmul.program(70, 70, 70, "i8"), "--k-block 32"),
    "integer_bias": (
        layer(70, 70, 70, INTEGER_LAYER, [("n", "i32")], element="i8", output="i32"),
        "--k-block 32",
    ),
    "functions": (layer(70, 70, 70, every_function(), [("n", "f32")]), ""),
    "sum": (reduction(70, 70, "addf", "0.0"), ""),
    "max": (reduction(70, 64, "maximumf", "0xFF800000"), ""),
}
PROGRAMS |= {
    name: (CASES[name].text.replace("@f(", "@main("), flags)
    for name, flags in {
        "rows": "",
        "view_of_elements": "",
        "view_of_sums": "",
        "bfp8_from_a_product": "--activations bfp8_b --weights bfp4_b",
    }.items()
}


def emit(name, chip):
    """A folder for each of its programs, with the kernels and their part of the launcher."""
    text, flags = PROGRAMS[name]
    folder = WORK / chip / name
    command = ["logos-compile", "-", "--target", "tensix", "--arch", chip, "-o", folder]
    subprocess.run(command + flags.split(), input=text, text=True, check=True, capture_output=True)
    folders = []
    for part in (folder / "main_launcher.py").read_text().split("        Program(\n")[1:]:
        stem = re.search(r'kernels="(\w+)"', part)[1]
        folders.append(folder / stem)
        folders[-1].mkdir()
        (folders[-1] / "program.txt").write_text(part)
        for kind in ("reader", "compute", "writer"):
            (folder / f"{stem}_{kind}.cpp").rename(folders[-1] / f"main_{kind}.cpp")
    return folders


def describe(folder, count):
    """The constants of a compute kernel, from its launcher: those of its buffers, and the rest."""
    launcher = (folder / "program.txt").read_text()
    wide = "wide_dst=True" in launcher
    buffers = re.findall(r"Buffer\(\d+, ttnn\.(\w+), (\d+), \d+, (\w+)\)", launcher)
    stored = [FORMATS[name] for name, _, _ in buffers]
    unpacked = [
        (TF32 if wide else FORMATS["bfloat16"])
        if (name, direct) == ("float32", "False")
        else FORMATS[name]
        for name, _, direct in buffers
    ]
    tables = {"unpack_dst_format": unpacked}
    tables |= dict.fromkeys(("unpack_src_format", "pack_src_format", "pack_dst_format"), stored)
    shape = {"tile_num_faces": 4, "partial_face": 0, "tile_face_r_dim": 16, "narrow_tile": 0}
    shape |= {"tile_r_dim": 32, "tile_c_dim": 32, "num_faces_r_dim": 2, "num_faces_c_dim": 2}
    for unit in ("unpack", "pack"):
        tables |= {f"{unit}_{key}": [value] * count for key, value in shape.items()}
        tables[f"{unit}_tile_size"] = [size for _, size, _ in buffers]
    lines = ["#pragma once", "#include <cstdint>"]
    for key, values in tables.items():
        element = "std::uint16_t" if key.endswith("size") else "std::uint8_t"
        values = ", ".join(map(str, values + [255] * (count - len(values))))
        lines.append(f"constexpr {element} {key}[{count}] = {{{values}}};")
    lines.append(f"constexpr bool DST_ACCUM_MODE = {str(wide).lower()}, APPROX = false;")
    lines.append(
        f"#define DST_SYNC_MODE DstSync::Sync{'Full' if 'full_sync=True' in launcher else 'Half'}"
    )
    fidelity = re.search(r"MathFidelity\.(\w+)", launcher)[1]
    return "\n".join(lines) + "\n", fidelity


def common_flags(chip):
    defines = [f"ARCH_{chip.upper()}", "TENSIX_FIRMWARE", "KERNEL_BUILD", "LOCAL_MEM_EN=0"]
    defines += [
        "KERNEL_COMPILE_TIME_ARGS=" + ",".join(["2", "2048"] * 8),
        "DISPATCH_MESSAGE_ADDR=0",
    ]
    defines += ["PCIE_NOC_X=0", "PCIE_NOC_Y=3", "NUM_DRAM_BANKS=12", "IS_NOT_POW2_NUM_DRAM_BANKS"]
    defines += ["NUM_L1_BANKS=64", "LOG_BASE_2_OF_NUM_L1_BANKS=6"]
    return [f"-D{define}" for define in defines]


def thread_flags(thread):
    if thread in ("reader", "writer"):
        core, noc = ("NCRISC", 0) if thread == "reader" else ("BRISC", 1)
        return [
            f"-DCOMPILE_FOR_{core}",
            f"-DNOC_INDEX={noc}",
            "-DNOC_MODE=0",
            f"-DPROCESSOR_INDEX={1 - noc}",
        ]
    number = ("unpack", "math", "pack").index(thread)
    return [
        f"-DCOMPILE_FOR_TRISC={number}",
        f"-DUCK_CHLKC_{thread.upper()}",
        f"-DPROCESSOR_INDEX={number + 2}",
    ]


def source(folder, thread):
    return folder / f"main_{thread if thread in ('reader', 'writer') else 'compute'}.cpp"


def check_all(build, threads):
    """`build(folder, chip, thread)` must give no error, and must give one for a spoilt kernel."""
    jobs = [(each, chip) for chip in CHIPS for name in PROGRAMS for each in emit(name, chip)]
    with ThreadPoolExecutor(2) as pool:
        for errors in pool.map(lambda job: [build(*job, thread) for thread in threads], jobs):
            assert not any(errors), max(errors)[:6000]

    folder, chip = jobs[0]
    for thread, right, wrong in [
        ("unpack", "matmul_block_init(", "matmul_blok_init("),
        ("pack", "pack_tile(0, ", "pack_tile("),
        ("reader", "noc_async_read_barrier(", "noc_async_read_barrier(0, 1"),
    ]:
        path = source(folder, thread)
        text = path.read_text()
        path.write_text(text.replace(right, wrong))
        assert wrong.partition("(")[0] in build(folder, chip, thread), wrong
        path.write_text(text)
    return jobs


def run(*command):
    """The errors, if it fails."""
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    return done.stderr or "no message" if done.returncode else ""
