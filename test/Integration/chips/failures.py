# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Whatever goes wrong on one rank ends them all with an error, and leaves no partial file."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from generics import Function
from runs import call, read_rows, refusal, save, write

import logos


def start(*commands):
    """Runs each command as one rank, in a folder of its own."""
    line = ["mpiexec"]
    for rank, command in enumerate(commands):
        Path(f"rank{rank}").mkdir(exist_ok=True)
        line += [":"] * (rank > 0) + ["-n", "1", "-wdir", Path(f"rank{rank}").resolve(), *command]
    return subprocess.run(line, capture_output=True, text=True, timeout=60, input="")


def list_files():
    return sorted(str(path) for path in Path().glob("rank*/*"))


def check_failure(message, *commands):
    done = start(*commands)
    assert done.returncode != 0 and message in done.stdout + done.stderr, done
    assert "crashed" not in done.stderr and not list_files(), (done, list_files())


# Each rank divides its own columns of a product.
f = Function()
x, w, divisors = f.argument((4, 16), "i32"), f.argument((16, 96), "i32"), f.argument((96,), "i32")
body = "%p = arith.muli %a, %b : i32; %r = arith.addi %out, %p : i32"
product = f.generic("mk,kn->mn", [x, w], "i32", body, 0)
text = f.finish(f.generic("mn,n->mn", [product, divisors], "i32", "%r = arith.divsi %a, %b : i32"))
rng = np.random.default_rng(0)
arrays = [rng.integers(1, 9, shape, np.int32) for shape in ((4, 16), (16, 96), (96,))]


def run(arrays, stem, *flags, chips=3, program="../p.mlir"):
    inputs = [flag.replace("=", "=../") for flag in save(*arrays, stem=stem)]
    files = ["--output=out.npy", "--ledger=runs.jsonl", "--save-ir=saved.mlir"]
    return ["logos-run", program, f"--chips={chips}", *inputs, *files, *flags]


write("p.mlir", text)
good = run(arrays, "good")
last_is_zero = run([*arrays[:2], np.append(arrays[2][1:], np.int32(0))], "zero")
check_failure("division by zero", last_is_zero, last_is_zero, last_is_zero)
check_failure("rank 1 failed", good, run([arrays[0].T, *arrays[1:]], "bad"), good)
check_failure("missing.mlir", good, good, run(arrays, "good", program="missing.mlir"))
check_failure("missing.mlir", run(arrays, "good", program="missing.mlir"), good, good)
check_failure("differ", good, good, run([arrays[0] + 1, *arrays[1:]], "other"))
weights = [
    run([arrays[0], arrays[1] + i // 2, arrays[2]], f"w{i}_", "--stationary=1") for i in range(3)
]
check_failure("differ", *weights)
check_failure("needs 3 MPI ranks, but this is one of 2", good, good)
check_failure("no-such-flag", good, [*good, "--no-such-flag"], good)
check_failure("", good, ["sh", "-c", "kill -9 $$"], good)
os.mkfifo("never.mlir")
doomed = ["sh", "-c", '(sleep 1; kill -9 $$) & exec "$@"', "sh"]
check_failure("", good, good, doomed + run(arrays, "good", program="../never.mlir"))
assert "mpiexec -n 2" in call("p.mlir", "--chips=2", status=1).stderr
assert "mpiexec -n 2" in refusal(logos.compile, text, chips=2)
assert "chips" in refusal(logos.compile, text, "tensix", chips=2)

SCRIPT = """
import logos, numpy as np, os, pathlib
kernel = logos.compile(pathlib.Path("../p.mlir"), chips=3)
for step in range(50):
    if step == 20 and logos.rank() == 1:
        {}
    kernel(*[np.load(f"../good{{i}}.npy") for i in range(3)])
kernel.save("kernel.logos")
"""
for action, message in (
    ("raise KeyError('mine')", "rank 1 has exited"),
    ("raise SystemExit", "rank 1 has exited"),
    ("kernel(np.zeros(3))", "rank 1 has exited"),
    ("os.kill(os.getpid(), 9)", ""),
):
    check_failure(message, *[[sys.executable, "-c", SCRIPT.format(action)]] * 3)

joins = [sys.executable, "-c", SCRIPT.format("pass")]
check_failure("too early", joins, [sys.executable, "-c", "import logos; exit('too early')"], joins)

done = start(*[[*good, "--check"]] * 3)
assert done.returncode == 0 and done.stdout.count("LOGOS_MM_PASS") == 1, done
assert start(joins, joins, joins).returncode == 0
assert list_files() == [
    f"rank0/{x}" for x in ("kernel.logos", "out.npy", "runs.jsonl", "saved.mlir")
]
right = arrays[0] @ arrays[1] // arrays[2]
assert np.array_equal(np.load("rank0/out.npy"), right)
assert [row["chips"] for row in read_rows("rank0/runs.jsonl")] == [3]

# What several chips have stored opens in one process.
assert np.array_equal(logos.load("rank0/kernel.logos")(*arrays), right)
assert "REPLAY_MATCH" in call("p.mlir", "--replay=rank0/runs.jsonl", *save(*arrays)).stdout
assert "LOGOS_MM_PASS" in call("rank0/saved.mlir", "--chips=1", "--check", *save(*arrays)).stdout

# Without MPI, which an empty file hides here, only chips are refused.
for name in "libmpich.so.12", "libmpi.so.12":
    write(name, "")
assert "install MPICH" in call("p.mlir", "--chips=2", status=1, LD_LIBRARY_PATH=".").stderr
call("p.mlir", *save(*arrays), LD_LIBRARY_PATH=".")
