"""Compares each target with the reference on random programs, and shrinks those that fail."""

import argparse
import collections
import itertools
import random
import re
import shlex
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import limited
import runs
from choices import Choices, shrink
from fuzz_cases import KNOBS, Case, draw_case
from fuzz_oracle import fuzz_with_oracle
from fuzz_passes import run_passes
from products import Product

TIERS = ["Scalar", "Avx2", "AvxVnni", "Avx512Vnni", "Avx512"]
TIERS += ["NeonWiden", "NeonDotprod", "NeonI8mm"]
GOOD = ("passed", "refused", "asserted")
# It names the target or a knob. A failed verifier is located too, but is the compiler's fault.
REFUSAL = re.compile(r"\.mlir:\d+:\d+: error: .*(cannot run|Tensix|GPU|this target|\w=\w)")
REFUSED_INPUT = re.compile(r"error: argument \d+ holds .* which Tensix lacks")


def find_tiers():
    """Those that this machine runs in full."""
    text = Product(1, 1, 1, "bf16").text()
    return [t for t in TIERS if not limited.run(["logos-run", "-", f"--tier={t}"], text).returncode]


def save(case, stem):
    """Writes the files of a case, and returns the command that runs it."""
    path = runs.write(f"{stem}.mlir", case.text)
    return ["logos-run", path, *case.flags, *runs.save(*case.inputs, stem=f"{stem}-in")]


def judge(case):
    """One of GOOD or a kind of failure, and what the tool said."""
    with tempfile.TemporaryDirectory() as folder:
        command = save(case, f"{folder}/case")
        done = limited.run([*command, "--check"])
        said = done.stdout + re.sub(r"(?m)^.*remark: .*\n", "", done.stderr)
        if limited.crashed(done):
            return "crash", said
        if done.returncode == 0 and "LOGOS_MM_PASS" in done.stdout:
            return "passed", said
        if re.search("MM_(FAIL|UNDECIDED)", done.stdout) and "integers are inexact" in said:
            flags = [x for x in case.flags if not x.startswith("--fidelity")]
            if flags != case.flags:
                return judge(replace(case, flags=flags))
        # Three bits leave little to check.
        if "MM_UNDECIDED" in done.stdout and "--weights=bfp4_b" in case.flags:
            return judge(replace(case, flags=[x for x in case.flags if "bfp4_b" not in x]))
        if "LOGOS_MM_FAIL" in done.stdout:
            return "mismatch", said
        if "too large" in said and "assertion failed" in said:
            own = ("--target", "--weights", "--activations")
            reference = [*(x for x in command if not x.startswith(own)), "--target=reference"]
            both = all("assertion failed" in limited.run(x).stderr for x in (command, reference))
            return "asserted" if both else "mismatch", said
    if "--target=cpu" not in case.flags and (REFUSAL.search(said) or REFUSED_INPUT.search(said)):
        return "refused", said
    # Shrinking keeps to one message.
    message = re.search(r"error: ([^\d\n]*)", said)
    return f"error: {message[1] if message else ''}", said


def try_program(seed, options, tiers):
    """The outcome on each target."""
    source = random.Random(seed)
    first = Choices([[]] * source.randint(2, 10), source)
    draw_case(first, "cpu", tiers)
    outcomes = []
    for target in options.targets:

        def make(choices, target=target):
            return draw_case(choices, target, tiers)

        outcome, _ = judge(make(Choices(first.drawn)))
        if outcome not in GOOD:

            def fails(case, outcome=outcome):
                return judge(case)[0] == outcome

            case = shrink(first.drawn, make, Case.size, fails, options.tries)
            report(case, outcome, options.output / f"{seed}-{target}")
        outcomes.append((target, outcome if outcome in GOOD else "failed"))
    return outcomes


def report(case, outcome, stem):
    stem.parent.mkdir(parents=True, exist_ok=True)
    command = shlex.join([*save(case, stem), "--check"])
    text = "\n".join(line.strip() for line in case.text.splitlines() if line.strip())
    runs.write(f"{stem}.mlir", f"// {command}\n{text}\n")
    print(f"{outcome}\n  {command}\n  {judge(case)[1][:400].strip()}", flush=True)


def fuzz(options):
    count = options.count or (sys.maxsize if options.seconds else 1000)
    seeds = range(options.seed, min(options.seed + count, sys.maxsize))
    deadline = time.monotonic() + (options.seconds or float("inf"))
    if options.oracle:
        return fuzz_with_oracle(seeds, deadline, options)
    tiers, tally, seeds = find_tiers(), collections.Counter(), iter(seeds)

    def work(_):
        early = itertools.takewhile(lambda _: time.monotonic() < deadline, seeds)
        return [try_program(seed, options, tiers) for seed in early]

    with ThreadPoolExecutor(options.jobs) as pool:
        programs = list(itertools.chain(*pool.map(work, range(options.jobs))))
    tally.update(itertools.chain(*programs))
    print(f"{len(programs)} programs from seed {options.seed}")
    for target in options.targets:
        counts = ", ".join(f"{tally[target, kind]} {kind}" for kind in (*GOOD, "failed"))
        print(f"{target}: {counts}")
    return any(kind == "failed" for _, kind in tally)


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    add = parser.add_argument
    add("--count", type=int, help="how many programs; 1000 unless --seconds is given")
    add("--seconds", type=float, help="start no program after this time")
    add("--seed", type=int, default=0, help="of the first program; each next one adds 1")
    add("--jobs", type=int, default=1)
    add("--targets", nargs="+", choices=list(KNOBS), default=list(KNOBS))
    add("--tries", type=int, default=200, help="the most runs spent on shrinking one failure")
    add("--output", type=Path, default=Path("build/fuzz"), help="where failures go")
    add("--oracle", action="store_true", help="instead, compare wider programs with NumPy")
    add("--passes", action="store_true", help="instead, run each pass over each test file")
    options = parser.parse_args()
    return run_passes(options.jobs) if options.passes else fuzz(options)


if __name__ == "__main__":
    sys.exit(main())
