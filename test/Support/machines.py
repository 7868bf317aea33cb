"""Runs a module on the oldest CPU that has a tier.

No emulator has VNNI or AVX-512. Where the host lacks them too, the tier's code is compiled for
AVX2 with its dot instructions replaced by their definitions. That tests all but the instructions.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from aot import pipe

SUPPORT = Path(__file__).parent
ROOT = SUPPORT.parent.parent
HOST_FLAGS = set(Path("/proc/cpuinfo").read_text().split())

ARM = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu"]
EMULATORS = {
    "Scalar": ["qemu-x86_64", "-cpu", "Nehalem"],
    "Avx2": ["qemu-x86_64", "-cpu", "Haswell,check=off"],
    "NeonWiden": [*ARM, "cortex-a53"],
    "NeonDotprod": [*ARM, "neoverse-n1"],
    "NeonI8mm": [*ARM, "max"],
}
# QEMU has SME2 from version 10.1. `Sme2-32` has vectors of 32 bytes.
SME = ["qemu-execve-aarch64", *ARM[1:]]
SME_MACHINES = {
    f"Sme2-{n}": [*SME, f"max,sme-default-vector-length={n}"] for n in (16, 32, 64, 256)
}
NEEDS = {"AvxVnni": {"avx_vnni"}, "Avx512": {"avx512_vnni", "avx512_bf16", "avx512_vpopcntdq"}}
TIERS = [*EMULATORS, *NEEDS] + ["Avx512Vnni"] * ("avx512_vnni" in HOST_FLAGS)
TIERS += ["Sme2-32"] * bool(shutil.which(SME[0]))


def clang(tier, *arguments):
    target = "aarch64" if tier.startswith(("Neon", "Sme2")) else "x86_64"
    pipe(["clang", f"--target={target}-linux-gnu", "-fuse-ld=lld", "-O1", *arguments], b"")


def lower(text, tier, threads=1):
    """LLVM IR, as text."""
    pipeline = f"--logos-to-cpu=tier={tier.partition('-')[0]} threads={threads}"
    lowered = pipe(["logos-opt", pipeline, "--verify-each=false"], text.encode())
    return pipe(["mlir-translate", "--mlir-to-llvmir"], lowered).decode()


def define_dot(match):
    """The definition of an x86 dot instruction, from its declaration."""
    name, lanes, total, width, element = match.groups()
    sums, operands = f"<{lanes} x {total}>", f"<{width} x {element}>"
    words, wide = f"<{width} x i32>", f"<{width} x {total}>"
    real, group = total == "float", int(width) // int(lanes)
    lines = [f"define internal {sums} @{name}({sums} %s0, {operands} %a, {operands} %b) {{"]
    for side, extend in [("a", "zext" if element == "i8" else "sext"), ("b", "sext")]:
        lines += [
            f"%{side}1 = {extend} {operands} %{side} to {words}",
            f"%{side}2 = shl {words} %{side}1, splat (i32 {16 * real})",
            f"%{side}3 = bitcast {words} %{side}2 to {wide}",
        ]
    lines.append(f"%p = {'fmul' if real else 'mul'} {wide} %a3, %b3")
    for step in range(group):
        mask = ", ".join(f"i32 {(lane + 1) * group - 1 - step}" for lane in range(int(lanes)))
        lines += [
            f"%t{step} = shufflevector {wide} %p, {wide} poison, <{lanes} x i32> <{mask}>",
            f"%s{step + 1} = {'fadd' if real else 'add'} {sums} %s{step}, %t{step}",
        ]
    return "\n".join([*lines, f"ret {sums} %s{group}", "}"])


def without_dot_instructions(ir):
    ir = re.sub(r'"target-(cpu|features)"="[^"]*"', "", ir).replace("@llvm.x86.avx512", "@model")
    ir = ir.replace("bfloat", "i16").replace("0xR", "u0x")
    return re.sub(r"declare <.*> @(model\S+)\(<(\d+) x (\w+)>, <(\d+) x (\w+)>.*", define_dot, ir)


class Machine:
    """A context in which the functions of `text` can be called."""

    def __init__(self, text, tier, threads=1):
        self.ir = lower(text, tier, threads)
        ir, flags = self.ir, ["-relocation-model=pic", "-filetype=obj"]
        if not NEEDS.get(tier, set()) <= HOST_FLAGS:
            ir, flags = without_dot_instructions(ir), [*flags, "-mcpu=x86-64-v3", "-O0"]
        self.folder = tempfile.TemporaryDirectory()
        code, library, remote = (Path(self.folder.name, x) for x in ("code.o", "code.so", "remote"))
        pipe(["llc", *flags, "-o", code], ir.encode())
        runtime = [f"-I{ROOT}/include", ROOT / "lib/Runtime/CPU/Threads.c"] * (threads > 1)
        clang(tier, "-shared", "-fPIC", "-Wl,-z,defs", code, *runtime, "-lm", "-o", library)
        clang(tier, SUPPORT / "remote.c", "-o", remote)
        command = [*(EMULATORS | SME_MACHINES).get(tier, []), remote, library]
        # Fresh memory is then not zeros.
        environment = {**os.environ, "MALLOC_PERTURB_": "1"}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.communicate()
        self.folder.cleanup()

    def update(self, name, arrays, written, at_end=True):
        """Calls `logos_NAME`. Returns its status, and the arrays at the positions `written`."""
        request = [f"logos_{name} {int(at_end)} {len(arrays)}\n".encode()]
        for position, array in enumerate(arrays):
            request += [f"{array.nbytes} {int(position in written)}\n".encode(), array.tobytes()]
        self.process.stdin.write(b"".join(request))
        self.process.stdin.flush()
        read = self.process.stdout.read
        (status,) = np.frombuffer(read(4), np.int32)
        likes = [arrays[position] for position in written]
        return status, *(np.frombuffer(read(x.nbytes), x.dtype).reshape(x.shape) for x in likes)

    def call(self, name, inputs, out, at_end=True, extents=()):
        """Returns what `logos_NAME` writes over `out`. `extents` are for a program with bounds."""
        arrays = [*inputs, out] + [np.array(extents)] * bool(extents)
        status, result = self.update(name, arrays, [len(inputs)], at_end)
        assert status == 0, f"{name} failed"
        return result

    def run(self, name, arguments, stationary, out, at_end=True):
        """The same, with the arguments at the positions `stationary` packed first."""
        if not stationary:
            return self.call(name, arguments, out, at_end)
        size = int(re.search(rf"@logos_{name}_packed_bytes = .* (\d+)", self.ir)[1])
        weights = [arguments[i] for i in stationary]
        packed = self.call(f"{name}_prepare", weights, np.full(size, 0xFF, np.uint8), at_end)
        inputs = [x for i, x in enumerate(arguments) if i not in stationary]
        inputs.insert(stationary[0], packed)
        return self.call(name, inputs, out, at_end)
