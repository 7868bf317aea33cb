"""Compares the CPU and the reference with NumPy, on programs that carry their own meaning."""

import collections
import random
import resource
import time

import limited
import numpy as np
from choices import Choices, shrink
from oracle.program import Program

import logos

CALLS = 4


def compare(program, target, seed):
    """Returns how many calls agreed and how many failed as they must; or what went wrong."""
    rng = np.random.default_rng(seed)
    # An op that is known to have no elements is dropped, and its fault with it.
    rows, tally, kernel = rng.integers(program.risks, 5), collections.Counter(), None
    first = program.draw_arguments(rng, rows)
    bound = {i: first[i] for i in program.bound}
    for _ in range(CALLS):
        arrays = [bound.get(i, x) for i, x in enumerate(program.draw_arguments(rng, rows))]
        right, given = program.evaluate(arrays), [x.copy() for x in arrays]
        try:
            kernel = kernel or logos.compile(program.text, target, bind=bound)
            found = kernel(*(x for i, x in enumerate(given) if i not in bound))
        except logos.Error as error:
            if right is not None or "assertion failed" not in str(error):
                return f"error\n{error}"
            tally["asserted"] += 1
            continue
        if right is None:
            return f"no error\n{arrays}"
        found = found if isinstance(found, tuple) else [found]
        for i, (x, y) in enumerate(zip([*found, *given], right + arrays, strict=True)):
            if not np.array_equal(x, y, equal_nan=True):
                return f"mismatch\nresult or argument {i} is {x}, but should be {y}\n{arrays}"
        tally["passed"] += 1
    return tally


def judge(program, target, seed):
    """`compare` in a child, which may crash."""

    def answer():
        resource.setrlimit(resource.RLIMIT_CPU, (limited.CPU_SECONDS,) * 2)
        return compare(program, target, seed)

    try:
        return limited.call_in_child(answer)
    except ChildProcessError:
        return "crash\n"


def try_program(seed, options):
    """Every program runs on the CPU, and every fourth on the reference too."""
    source = random.Random(seed)
    choices = Choices([[]] * source.randint(2, 7), source)
    program, tally = Program(choices), collections.Counter(programs=1)
    for target in ["cpu", "reference"][: 1 + (seed % 4 == 0)]:
        outcome = judge(program, target, seed)
        if not isinstance(outcome, str):
            tally += outcome
            continue

        def fails(other, target=target, outcome=outcome):
            return str(judge(other, target, seed)).split("\n")[0] == outcome.split("\n")[0]

        small = shrink(choices.drawn, Program, Program.size, fails, options.tries)
        path = options.output / f"{seed}-{target}.mlir"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"// ./dev fuzz --oracle --seed {seed} --count 1\n{small.text}\n")
        print(f"{path}: {judge(small, target, seed)[:600]}", flush=True)
        return tally + collections.Counter(failed=1)
    return tally


def fuzz_with_oracle(seeds, deadline, options):
    # The children then start with the compiler's tables built.
    logos.einsum("i,i->", *np.ones((2, 2), np.int32))

    def work(job):
        tally = collections.Counter()
        for seed in seeds[job :: options.jobs]:
            if time.monotonic() > deadline:
                break
            tally += try_program(seed, options)
        tallies.put(tally)

    tallies = limited.FORKS.SimpleQueue()
    workers = [limited.FORKS.Process(target=work, args=[job]) for job in range(options.jobs)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        return True
    tally = sum((tallies.get() for _ in workers), collections.Counter())
    print(f"{tally['programs']} programs from seed {seeds[0]}: {tally['failed']} failed")
    print(f"calls: {tally['passed']} passed, {tally['asserted']} asserted")
    return tally["failed"] > 0
