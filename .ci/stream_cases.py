"""Checks that each case of a stream.jsonl gets its verdict.

Usage: stream_cases.py CASES.jsonl [LOGOS_OPT]
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import logos

# What each op takes and gives: a stream's position, or a memory.
KINDS = {
    "fetch": ("dm", "fetch"),
    "collect": ("fetch", "collect"),
    "transpose": ("collect", "transpose"),
    "cast": ("collect", "cast"),
    "to_trf": ("collect", "trf"),
    "to_vrf": ("collect", "vrf"),
    "commit": ("collect", "dm"),
    "align": ("collect", "align"),
    "contract": ("align", "contract"),
    "accumulate": ("contract", "accumulate"),
}
SCALARS = {"f8e4m3": "f8E4M3FN", "f8e5m2": "f8E5M2", "u8": "ui8"}


def spell_type(case, kind, scalar, mappings):
    head = f"{kind}<" if kind in ("dm", "trf", "vrf") else f"stream<{kind}, "
    axes = ", ".join(f"{name} = {size}" for name, size in case["axes"].items())
    mappings = {
        "cluster": case.get("cluster", "1 # 2"),
        "slice": case.get("slice", "1 # 256"),
        **mappings,
    }
    fields = "".join(f', {name} = "{text}"' for name, text in mappings.items())
    return f"!logos.{head}{SCALARS.get(scalar, scalar)}, #logos.axes<{axes}>{fields}>"


def spell_case(case):
    """The case's op, alone in a function, on one line."""
    op, scalar = case["op"], case["type"]
    source, target = KINDS[op]
    operands = [spell_type(case, source, scalar, case["in"])]
    out = case["trf"] if op == "to_trf" else case["out"]
    if op == "align":
        operands.append(spell_type(case, "trf", scalar, case["trf"]))
        out = {"row": case["trf"]["row"], **out}
    if op == "contract":
        out = {"row": case["in"]["row"], **out}
    result = spell_type(case, target, case.get("out_type", scalar), out)
    clauses = "".join(
        f" {key}({case[key].title().replace('_', '')})"
        for key in ("kind", "address")
        if key in case
    )
    names = [f"%a{i}" for i in range(len(operands))]
    arguments = ", ".join(map("{}: {}".format, names, operands))
    return (
        f"func.func @f({arguments}) {{ %r = logos.{op} {', '.join(names)}{clauses}"
        f" : {', '.join(operands)} -> {result} return }}"
    )


def find_errors(logos_opt, cases, *flags):
    """The first error of each case that has one, by the case's number."""
    text = "\n// -----\n".join(map(spell_case, cases))
    run = subprocess.run(
        [logos_opt, "--split-input-file", *flags],
        input=text,
        text=True,
        capture_output=True,
        check=False,
    )
    if run.returncode not in (0, 1):
        sys.exit(f"logos-opt ended with status {run.returncode}\n{run.stderr}")
    # A chunk starts at the marker before it, or at line 1.
    errors = re.findall(r"<stdin>:(\d+)\b.*?error: (.*)", run.stderr)
    return {int(line) // 2: message for line, message in reversed(errors)}


def judge_ops(logos_opt, cases):
    structural = find_errors(logos_opt, cases)
    limits = find_errors(logos_opt, cases, "--logos-check-rngd")
    for i, case in enumerate(cases):
        verdict = "structural" if i in structural else "limit" if i in limits else "ok"
        if verdict != case["verdict"]:
            yield case, f"is {verdict}, not {case['verdict']}: {limits.get(i, '')}"


def judge_mapping(case):
    """What is wrong with the answers to a `map` or `equivalent` case."""

    def parse(key):
        return logos.Mapping(case[key], **case["axes"])

    def nonzero(index):
        return None if index in (None, "pad") else {a: c for a, c in index.items() if c}

    if case["op"] == "equivalent":
        if (parse("a") == parse("b")) != case["equal"]:
            yield f"equal is not {case['equal']}"
        return
    try:
        mapping = parse("map")
    except logos.Error as error:
        if case["verdict"] == "ok":
            yield str(error)
        return
    if case["verdict"] != "ok":
        yield "was accepted"
    elif mapping.size != case["size"]:
        yield f"has size {mapping.size}"
    else:
        for position, index in case["cells"]:
            if nonzero(mapping[position]) != nonzero(index):
                yield f"has {mapping[position]} at {position}"


def main(path, logos_opt="build/bin/logos-opt"):
    cases = [json.loads(line) for line in Path(path).read_text().splitlines()]
    wrong = list(judge_ops(logos_opt, [c for c in cases if c["op"] in KINDS]))
    for case in cases:
        if case["op"] not in KINDS:
            wrong += [(case, problem) for problem in judge_mapping(case)]
    for case, problem in wrong:
        print(f"{case['id']} ({case['why']}): {problem}")
    right = len(cases) - len({case["id"] for case, _ in wrong})
    print(f"{right} of {len(cases)} stream cases get their verdict")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
