"""Runs each pass alone over each test file. It must give valid IR or a diagnostic."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import limited

ROOT = Path(__file__).resolve().parents[2]
SEPARATOR = "// -----"


def find_passes():
    text = "".join(path.read_text("utf-8") for path in (ROOT / "include").rglob("Passes.td"))
    return sorted(re.findall(r'Pass<"([\w-]+)"', text))


def find_inputs():
    """Each part of each file that is valid, with the place where it starts."""
    for path in sorted([*ROOT.glob("test/**/*.mlir"), *ROOT.glob("examples/**/*.mlir")]):
        line = 1
        for part in path.read_text("utf-8").split(SEPARATOR):
            is_invalid = path.name.startswith("invalid")
            if not is_invalid and limited.run(["logos-opt"], part).returncode == 0:
                yield f"{path}:{line}", part
            line += part.count("\n")


def find_faults(name, inputs):
    """Runs on all of `inputs` at once, and halves them only if that goes wrong."""
    text = f"\n{SEPARATOR}\n".join(part for _, part in inputs)
    command = ["logos-opt", "--split-input-file", f"--{name}", "--mlir-disable-threading"]
    done = limited.run([*command, "-o=/dev/null"], text)
    if done.returncode == 0:
        return []
    if not limited.crashed(done):
        # An error that only the verifier gives is no diagnostic, but a broken result.
        own = limited.run([*command, "--verify-each=false", "-o=/dev/null"], text)
        if 0 < done.stderr.count("error: ") <= own.stderr.count("error: "):
            return []
    if len(inputs) == 1:
        return [f"--{name} on {inputs[0][0]}\n  {done.stderr[:300].strip()}"]
    half = len(inputs) // 2
    return find_faults(name, inputs[:half]) + find_faults(name, inputs[half:])


def run_passes(jobs):
    passes, inputs, count = find_passes(), list(find_inputs()), 0
    with ThreadPoolExecutor(jobs) as pool:
        for faults in pool.map(lambda name: find_faults(name, inputs), passes):
            count += len(faults)
            for fault in faults:
                print(fault, flush=True)
    print(f"{len(passes)} passes on {len(inputs)} modules: {count} failed")
    return count != 0
