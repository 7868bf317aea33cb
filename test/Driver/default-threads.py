# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Python and logos-run use the process's cores unless told otherwise. Libraries use one."""

import os
import re
from pathlib import Path

import matmul
from runs import call, record, refusal, write

import logos

text = matmul.program(256, 256, 256, "f32")
program = write("product.mlir", text)


def count(*flags, **knobs):
    """The threads of the kernel in Python, which are those of logos-run."""
    found = re.search(r"threads  (\d+), sharing", logos.compile(text, **knobs).explain())
    threads = int(found[1]) if found else 1
    assert record(program, *flags)[0]["threads"] == threads
    return threads


cores = sorted(os.sched_getaffinity(0))
os.sched_setaffinity(0, cores[:1])
assert count() == 1
assert count("--threads=3", threads=3) == 3
os.sched_setaffinity(0, cores[:2])
# Only a quota of one core gives less. Unit/Support/CoresTest.cpp covers quotas.
quotas = [Path("/sys/fs/cgroup", name) for name in ("cpu.max", "cpu/cpu.cfs_quota_us")]
is_limited = any(path.exists() and path.read_text()[0].isdigit() for path in quotas)
assert count() == len(cores[:2]) or is_limited

os.environ["LOGOS_THREADS"] = "4"
assert count() == 4
assert count("--threads=1", threads=1) == 1
call(program, "-o", "out", tool="logos-compile")
assert "-pthread" not in Path("out/main.h").read_text()

os.environ["LOGOS_THREADS"] = "many"
assert "invalid LOGOS_THREADS 'many'" in refusal(logos.compile, text)
assert "invalid LOGOS_THREADS 'many'" in call(program, status=1).stderr
