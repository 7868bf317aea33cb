# RUN: %python %s %source/include %llvm
"""The frozen samples still open, as text and in each version of bytecode, and leave nothing out.

Never edit or rewrite a file in Inputs. docs/compatibility.md says how to add one.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from runs import call

INPUTS = Path(__file__).parent / "Inputs"
include, llvm = map(Path, sys.argv[1:])


def read(path):
    return call(
        path, "--mlir-print-op-generic", "--mlir-print-local-scope", tool="logos-opt"
    ).stdout


def spellings(source):
    """How each op, type, attribute and keyword that a .td file defines begins in generic form."""
    command = [llvm / "bin/llvm-tblgen", "--dump-json", f"-I{include}", f"-I{llvm}/include", source]
    records = json.loads(subprocess.check_output(command))

    def follow(reference):
        return records[reference["def"]]

    def each(kind, field):
        for name in records["!instanceof"].get(kind, []):
            dialect = follow(records[name][field])["name"]
            if dialect == source.parents[1].name.lower():
                yield dialect, records[name]

    yield from (f'"{dialect}.{op["opName"]}"(' for dialect, op in each("Op", "opDialect"))
    yield from (f"!{dialect}.{x['mnemonic']}" for dialect, x in each("TypeDef", "dialect"))
    yield from (f"#{dialect}.{x['mnemonic']}<" for dialect, x in each("AttrDef", "dialect"))
    for dialect, attribute in each("EnumAttr", "dialect"):
        for case in follow(attribute["enum"])["enumerants"]:
            yield f"#{dialect}.{attribute['mnemonic']}<{follow(case)['str']}>"


texts = {path.stem: read(path) for path in INPUTS.glob("*.mlir")}
frozen = sorted(INPUTS.glob("*/*.mlirbc"))
assert {path.stem for path in frozen} == set(texts), "a sample has no bytecode"
for path in frozen:
    assert read(path) == texts[path.stem], f"{path} no longer reads as its text does"

# `#tensix<pool Sum>` is `#tensix.pool<Sum>`.
everything = re.sub(r"#(\w+)<(\w+) ", r"#\1.\2<", "".join(texts.values()))
for folder in (include / "logos/Dialect").iterdir():
    # Nothing stores it.
    if folder.name == "Plan":
        continue
    wanted = list(spellings(folder / f"IR/{folder.name}Ops.td"))
    missing = [spelling for spelling in wanted if spelling not in everything]
    assert wanted and not missing, f"no sample has {missing}"
