"""Calls logos-run on programs and arrays, and reads what it recorded."""

import json
import os
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np

import logos

INPUTS = Path(__file__).parents[1] / "Integration/linalg/Inputs"


def write(name, text):
    Path(name).write_text(text)
    return name


def normal(rng, *shape):
    return rng.standard_normal(shape).astype(ml_dtypes.bfloat16)


def save(*arrays, stem="in"):
    """The flags that pass the arrays."""
    for index, array in enumerate(arrays):
        np.save(f"{stem}{index}.npy", array)
    return [f"--input={stem}{index}.npy" for index in range(len(arrays))]


def load(path):
    array = np.load(path)
    return array.view(ml_dtypes.bfloat16) if array.dtype == np.uint16 else array


def wide(array):
    return array.astype(np.float64)


def relative_error(found, exact):
    return np.linalg.norm(wide(found) - exact) / np.linalg.norm(exact)


def call(*arguments, status=0, tool="logos-run", **environment):
    done = subprocess.run(
        [tool, *map(str, arguments)], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.returncode == status and "crashed" not in done.stderr, (arguments, done.stderr)
    return done


def read_rows(ledger):
    return [json.loads(line) for line in Path(ledger).read_text().splitlines()]


def record(*arguments, ledger="last.jsonl", **environment):
    """The rows of one call, in a fresh ledger."""
    Path(ledger).unlink(missing_ok=True)
    call(*arguments, f"--ledger={ledger}", **environment)
    return read_rows(ledger)


def judge(run, *results, own=False):
    """PASS, FAIL or UNDECIDED: what --check-file says, and with `own` --check too."""
    files = [flag.replace("--input", "--check-file") for flag in save(*results, stem="result")]
    command = ["logos-run", *map(str, run), *files, *["--check"] * (own or not results)]
    done = subprocess.run(command, capture_output=True, text=True)
    verdicts = {line.split()[0].removeprefix("LOGOS_MM_") for line in done.stdout.splitlines()}
    assert len(verdicts) == 1 and done.returncode == (verdicts != {"PASS"}), done
    return verdicts.pop()


def refusal(action, *arguments, **options):
    """The text of the logos.Error that `action` must raise."""
    try:
        got = action(*arguments, **options)
    except logos.Error as error:
        return str(error)
    raise AssertionError(f"got {got}, right is an error")
