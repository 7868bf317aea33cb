# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""The fuzzer tells a wrong result from a crash, and shrinks either to a program that repeats it."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import fuzz
from runs import call, write

# A stand-in for logos-run, which has one tier and fails on any concatenation.
STAND_IN = """#!/bin/sh
case "$*" in *--tier=[!S]*) exit 1 ;; esac
grep -q tensor.concat "$1" && eval "$FAULT"
echo LOGOS_MM_PASS"""
Path("bin").mkdir()
write("bin/logos-run", STAND_IN)
Path("bin/logos-run").chmod(0o755)

for kind, fault in ("mismatch", "echo LOGOS_MM_FAIL; exit 1"), ("crash", "kill -SEGV $$"):
    environment = os.environ | {
        "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}",
        "FAULT": fault,
    }
    command = [sys.executable, fuzz.__file__, "--count=20", "--targets=cpu", f"--output={kind}"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and done.stdout.startswith(kind), done
    for path in Path(kind).glob("*.mlir"):
        text = path.read_text()
        assert "tensor.concat" in text and text.count("linalg.generic") <= 1, text
        repeat = shlex.split(text.splitlines()[0].removeprefix("// "))
        assert subprocess.run(repeat, env=environment, capture_output=True).returncode != 0
    assert "LOGOS_MM_PASS" in call(*repeat[1:]).stdout
