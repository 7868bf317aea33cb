"""Models the inner loops of the Arm tiers with llvm-mca. Nothing here is measured.

usage: arm_model.py [LLVM_BIN LOGOS_COMPILE]

A loop's limit is the time that its multiplying instructions need on their busiest pipe.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

DEFAULT_TOOLS = ["/usr/lib/llvm-22/bin", Path(__file__).parent.parent / "build/bin/logos-compile"]
LLVM, LOGOS_COMPILE = (Path(str(path)) for path in sys.argv[1:] or DEFAULT_TOOLS)
ITERATIONS = 200

# The tier, the element type, and the instructions that do its arithmetic.
LOOPS = [
    ("NeonWiden", "f32", "fmla"),
    ("NeonWiden", "f16", "fmla"),
    ("NeonWiden", "i8", "smull|sadalp"),
    ("NeonDotprod", "i8", "sdot"),
    ("NeonI8mm", "i8", "smmla"),
    ("NeonI8mm", "bf16", "bfmmla"),
]
CPUS = ["neoverse-n1", "neoverse-v2"]


def run(command: list[str | Path], text: str = "") -> str:
    return subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout


def disassemble(tier: str, element: str) -> str:
    total, zero = ("i32", "0") if element == "i8" else ("f32", "0.0")
    a, b, c = (
        f"tensor<120x768x{element}>",
        f"tensor<768x3072x{element}>",
        f"tensor<120x3072x{total}>",
    )
    program = f"""func.func @f(%a: {a}, %b: {b} {{logos.stationary}}) -> {c} {{
      %zero = arith.constant dense<{zero}> : {c}
      %c = linalg.matmul ins(%a, %b : {a}, {b}) outs(%zero : {c}) -> {c}
      return %c : {c}
    }}"""
    with tempfile.TemporaryDirectory() as folder:
        run([LOGOS_COMPILE, "-", "--tier", tier, "-o", folder], program)
        return run([LLVM / "llvm-objdump", "-d", "--no-show-raw-insn", f"{folder}/libf.a"])


def find_inner_loop(listing: str, arithmetic: str) -> list[str]:
    """Of the loops without a branch inside, the one with the most arithmetic."""
    loops: list[list[str]] = []
    block: dict[int, str] = {}
    for address, instruction in re.findall(r"^ +([0-9a-f]+):\s+(.*)$", listing, re.M):
        if branch := re.match(r"(b|b\.\w+|[ct]bn?z)\s.*?(0x\w+) <.*", instruction):
            start = int(branch[2], 16)
            if start in block:
                body = [line for at, line in block.items() if at >= start]
                loops.append([*body, instruction[: branch.start(2)] + "."])
            block = {}
        else:
            block[int(address, 16)] = instruction
    return max(loops, key=lambda loop: sum(bool(re.match(arithmetic, line)) for line in loop))


def model(lines: list[str], cpu: str) -> tuple[float, float]:
    """The cycles of one iteration, and those of its busiest pipe."""
    command = ["-mtriple=aarch64", f"-mcpu={cpu}", f"-iterations={ITERATIONS}"]
    report = run([LLVM / "llvm-mca", *command], "\n".join(lines) + "\n")
    cycles = int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / ITERATIONS
    pressures = re.findall(r"Resource pressure per iteration:\n.*\n(.*)", report)[0]
    return cycles, max(map(float, re.findall(r"[\d.]+", pressures)))


def main() -> int:
    print(
        f"| Tier | Type | Instructions | Spills | {' | '.join(CPUS)} |\n|---|---|---|--:|--:|--:|"
    )
    shortfalls = 0
    for tier, element, arithmetic in LOOPS:
        loop = find_inner_loop(disassemble(tier, element), arithmetic)
        spills = sum("[sp" in line for line in loop)
        work = [line for line in loop if re.match(arithmetic, line)]
        cells = [tier, element, f"{len(work)} of {len(loop)}", str(spills)]
        for cpu in CPUS:
            if (tier, cpu) == ("NeonI8mm", "neoverse-n1"):
                cells.append("")
                continue
            share = model(work, cpu)[1] / model(loop, cpu)[0]
            shortfalls += spills > 0 or share < 0.9
            cells.append(f"{share:.0%}")
        print(f"| {' | '.join(cells)} |")
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
