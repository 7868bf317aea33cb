# RUN: rm -rf %t && %python %s %build/test/Fuzzers/LogosFuzzer %t
"""Each fuzzer's laws hold for its seeds."""

import subprocess
import sys
from pathlib import Path

import fuzz_parsers

for target in fuzz_parsers.SEEDS:
    seeds = fuzz_parsers.write_seeds(target, Path(sys.argv[2], target))
    command = [sys.argv[1], f"--target={target}", *seeds]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-4000:]
    assert done.stderr.count("Running: ") == len(seeds) > 5, target
