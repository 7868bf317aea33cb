# RUN: %python %s %source/include | logos-opt --split-input-file --logos-check-digits -o /dev/null
"""Prints every example in the .td files, having checked that each op has one."""

import re
import sys
import textwrap
from pathlib import Path

text = "".join(path.read_text("utf-8") for path in sorted(Path(sys.argv[1]).rglob("*.td")))
examples = [textwrap.dedent(code) for code in re.findall(r"```mlir\n(.*?)```", text, re.DOTALL)]

ops = [
    f"{dialect.lower()}.{op}"
    for dialect, op in re.findall(r'def ([A-Za-z]+)_\w+Op\s+: \w+<(?:\w+, )?"(\w+)"', text)
]
missing = [op for op in ops if not any(re.search(rf"{op}\b", code) for code in examples)]
assert ops and not missing, f"no example of {missing}"

for code in examples:
    # A bare type or attribute parses as the definition of an alias.
    print(f"{code[0]}example = {code}" if re.match(r"[!#]logos\.", code) else code)
    print("// -----")
