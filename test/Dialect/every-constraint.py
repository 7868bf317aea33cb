# RUN: %python %s %source
"""Each documented constraint and chip limit has a test in which it fails."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])


def find(pattern, files):
    return {
        label for path in root.glob(files) for label in re.findall(pattern, path.read_text("utf-8"))
    }


documented = find(r"(?:\*\*|`)(\w+_[cl]\d+)\b", "include/logos/Dialect/[LP]*/**/*.td")
tested = find(r"expected-error .*(?:breaks|exceeds) (\w+):", "test/Dialect/[LP]*/**/*.mlir")
assert documented and documented == tested, sorted(documented ^ tested)
