"""Runs libFuzzer on each parser, from seeds that are cut out of the tests and examples."""

import argparse
import os
import re
import resource
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MAX_BYTES = 4096
SECONDS_PER_INPUT = 20


def find(*patterns):
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def seed_text():
    for path in find("test/Dialect/**/*.mlir", "test/Compatibility/Inputs/*.mlir"):
        for part in path.read_text("utf-8").split("// -----"):
            yield re.sub(r"(?m)^\s*(//.*\n|\n)?", "", part).encode()
    for path in find("include/logos/Dialect/*/IR/*.td"):
        for example in re.findall(r"(?s)```mlir\n(.*?)```", path.read_text("utf-8")):
            yield re.sub(r"(?m)^\s+", "", example).encode()


def seed_mapping():
    for text in seed_text():
        if axes := re.search(rb"#logos\.axes<(.+?)>", text):
            mappings = sorted(set(re.findall(rb'(?:= |layout\()"([^"]+)"', text)))
            yield b"\n".join([axes[1], *mappings[:8]])


def seed_npy():
    yield from (path.read_bytes() for path in find("test/Unit/**/*.npy"))
    for version, descr, shape in [(1, "<f8", "(2, 3)"), (2, ">i8", "(3, 2)"), (3, "|b1", "(5,)")]:
        header = f"{{'descr': '{descr}', 'fortran_order': {version == 2}, 'shape': {shape}, }}\n"
        length = len(header).to_bytes(2 if version == 1 else 4, "little")
        yield b"\x93NUMPY" + bytes([version, 0]) + length + header.encode() + bytes(48)


def seed_ledger():
    for path in find("test/Compatibility/Inputs/*.jsonl"):
        rows = path.read_bytes().splitlines(keepends=True)
        yield from (b"".join(rows[i : i + count]) for i in range(len(rows)) for count in (1, 2))


def seed_bytecode():
    return (path.read_bytes() for path in find("test/Compatibility/Inputs/*/*.mlirbc"))


SEEDS = {
    "mapping": seed_mapping,
    "npy": seed_npy,
    "ledger": seed_ledger,
    "text": seed_text,
    "bytecode": seed_bytecode,
}


def write_seeds(target, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (folder / f"seed-{number}").write_bytes(seed)
    return sorted(folder.glob("seed-*"))


def is_upstream(report):
    """Whether MLIR failed while it read the input, with nothing that Logos wrote on the stack."""
    stack = re.search(r"(?m)(^ +#\d+ .*\n)+", report)
    above, reading, _ = (stack[0] if stack else "").partition(" in parseModule")
    # An op's generated reader only passes the input on to MLIR.
    inner, _, outer = above.partition("libMLIR")
    outer = re.sub(r".*Op::(parse|readProperties)\(.*\.cpp\.inc:.*", "", outer)
    own = re.search(r"logos::|/(lib|include/logos)/(Dialect|Mapping)/", inner + outer)
    return bool(reading) and not own


def trace_again(fuzzer, path):
    """Repeats a failure whose stack was cut short.

    The alarm can ring where nothing unwinds, and an allocation's stack follows frame pointers,
    which libMLIR lacks.
    """
    environment = os.environ | {"ASAN_OPTIONS": "fast_unwind_on_malloc=0"}
    again = [*fuzzer, "-timeout=2", path]
    return subprocess.run(again, env=environment, capture_output=True, errors="replace").stderr


def spent():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(target, options):
    """Returns whether it found a fault. libFuzzer stops at each crash, and is started again."""
    folder = options.output / target
    write_seeds(target, folder / "corpus")
    command = [options.fuzzer, f"--target={target}", folder / "corpus", f"-max_len={MAX_BYTES}"]
    command += [f"-timeout={SECONDS_PER_INPUT}", "-print_final_stats=1", "-verbosity=0"]
    # A damaged count makes one large allocation. That limit shows a stack; the total does not.
    command += [f"-artifact_prefix={folder}/", "-malloc_limit_mb=256", "-rss_limit_mb=4096"]
    runs, upstream, fault, before = 0, 0, "", spent()
    deadline = time.monotonic() + options.seconds
    while not fault and (left := int(deadline - time.monotonic())) > 0:
        limit = f"-max_total_time={left}"
        done = subprocess.run([*command, limit], capture_output=True, text=True, errors="replace")
        runs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", done.stderr)))
        if done.returncode == 0:
            continue
        report, written = done.stderr, re.search(r"Test unit written to (.*)", done.stderr)
        if written and "LLVMFuzzerTestOneInput" not in report:
            report = trace_again(command[:2], written[1])
        if is_upstream(report):
            upstream += 1
            saved = Path(written[1])
            saved.with_name(f"upstream-{saved.name}.txt").write_text(report)
            saved.rename(saved.with_name(f"upstream-{saved.name}"))
        else:
            fault = done.stderr
    print(
        f"{fault}{target}: {runs} inputs in {spent() - before:.0f} CPU seconds, "
        f"{upstream} crashed MLIR's own reader, {int(bool(fault))} failed",
        flush=True,
    )
    return bool(fault)


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz-parsers", description=__doc__)
    add = parser.add_argument
    add("--targets", nargs="+", choices=list(SEEDS), default=list(SEEDS))
    add("--seconds", type=int, default=600, help="for each target")
    add("--fuzzer", type=Path, required=True, help=argparse.SUPPRESS)
    add("--output", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    return sum(fuzz(target, options) for target in options.targets) != 0


if __name__ == "__main__":
    sys.exit(main())
