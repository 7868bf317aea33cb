"""Runs the node tests that ship with the onnx package through `logos.from_onnx`.

A test is right; close, if it is within two roundings but not its own tolerance; flawed, if it
expects another result than Logos and ONNX's own evaluator agree on; refused with a logos.Error; or
a failure: a wrong result, any other exception, or a dead process. Any failure sets the exit status.
"""

import gc
import re
import sys
from collections import Counter

import ml_dtypes
import modules
import numpy as np
import onnx
import surveys
from onnx.backend.test.case.node import collect_testcases
from onnx.reference import ReferenceEvaluator

import logos

SECONDS_A_GROUP = 600
# Tests that share one model, and so one compilation.
GROUP = 16


def read_array(value):
    is_proto = isinstance(value, onnx.TensorProto)
    return onnx.numpy_helper.to_array(value) if is_proto else np.asarray(value)


def find_difference(case, got, right, roundings=0):
    """By the test's own tolerance, as ONNX's runner has it, or by some roundings if more."""

    def find_tolerances(largest):
        relative = max(case.rtol, 2.0**-6 * (right.dtype.name == "bfloat16"))
        slack = roundings * float(ml_dtypes.finfo(right.dtype).eps) * (right.itemsize > 1)
        # Where terms cancel, the error is relative to the terms.
        return max(relative, slack), max(case.atol, slack * min(largest, 10) * bool(case.atol))

    return modules.compare_arrays(got, right, find_tolerances)


def grade(case, got):
    """The outcome, and how the results differ."""

    def differ(ours, theirs, roundings=0):
        pairs = zip(ours, map(read_array, theirs), strict=True)
        return next(filter(None, (find_difference(case, *x, roundings) for x in pairs)), None)

    inputs, right = case.data_sets[0]
    if not (difference := differ(got, right)):
        return "right", None
    if not differ(got, right, 2):
        return "close", difference
    feeds = dict(
        zip((x.name for x in case.model.graph.input), map(read_array, inputs), strict=True)
    )
    evaluated = ReferenceEvaluator(case.model).run(None, feeds)
    return "failed" if differ(got, evaluated, 2) else "flawed", difference


def list_shapers(case):
    """The inputs that give a shape, an axis or the like, which a model would hold as constants."""
    names = re.compile(
        r"shape|axes|axis|pads|starts|ends|steps|split|repeats|scales|sizes?|roi|K|depth|count|"
        r"start|limit|delta|training_mode|M|cond|position"
    )
    opsets = {each.domain: each.version for each in case.model.opset_import}
    shapers, source = set(), {}
    for node in case.model.graph.node:
        if onnx.defs.has(node.op_type, opsets.get(node.domain, 0), node.domain):
            formals = onnx.defs.get_schema(node.op_type, opsets[node.domain], node.domain).inputs
            for formal, name in zip(formals, node.input, strict=False):
                if names.fullmatch(formal.name) or node.op_type == "ConstantOfShape":
                    shapers |= source.get(name, {name})
        # A shape depends on no value.
        used = [] if node.op_type in ("Shape", "Size") else node.input
        source |= dict.fromkeys(node.output, set().union(*(source.get(x, {x}) for x in used)))
    # A test of a branch is about its test.
    is_branch = any(node.op_type == "If" for node in case.model.graph.node)
    return shapers - {"cond"} if is_branch else shapers


def join(cases):
    """One model for all the cases, whose names start with their number."""
    models = [onnx.compose.add_prefix(case.model, f"case{i}/") for i, case in enumerate(cases)]
    for number, model in enumerate(models):
        for node in model.graph.node:
            node.name = f"case{number}/"
    for model in models[1:]:
        models[0].graph.MergeFrom(model.graph)
    return models[0]


def run(cases):
    """Returns each case's grade."""
    model = join(cases) if len(cases) > 1 else cases[0].model
    given = [value for case in cases for value in case.data_sets[0][0]]
    is_bound = [x.name in list_shapers(case) for case in cases for x in case.model.graph.input]
    inputs = dict(
        zip((x.name for x in model.graph.input), zip(given, is_bound, strict=True), strict=True)
    )
    if any(isinstance(value, list | None) for value in given):
        inputs = {}
    bind = {name: read_array(value) for name, (value, bound) in inputs.items() if bound}
    free = [read_array(value) for value, bound in inputs.values() if not bound]
    got = logos.from_onnx(model, free, bind=bind, threads=1)(*free)
    got = iter(got if isinstance(got, tuple) else [got])
    return [grade(case, [next(got) for _ in case.data_sets[0][1]]) for case in cases]


def blame(cases, message):
    if len(cases) == 1:
        return {0: message.partition("\n")[0].partition("error: ")[2]}
    found = re.findall(r"case(\d+)/[^\n]*?(?:error|'): (.*)", message)
    return {int(number): reason for number, reason in reversed(found)}


def run_group(cases):
    """Returns each case's name, with its outcome and the reason."""

    def list_rows():
        return [(case.name, *rest) for case, *rest in surveys.judge(cases, run, blame)]

    if isinstance(rows := surveys.run_apart(list_rows, SECONDS_A_GROUP), list):
        return rows
    if len(cases) == 1:
        return [(cases[0].name, "failed", rows)]
    return [row for case in cases for row in run_group([case])]


def list_groups(cases):
    """Those of a group agree in their opsets."""
    kinds = {}
    for case in cases:
        opsets = sorted((each.domain, each.version) for each in case.model.opset_import)
        kinds.setdefault(case.name if case.model.functions else tuple(opsets), []).append(case)
    return [same[i : i + GROUP] for same in kinds.values() for i in range(0, len(same), GROUP)]


def main():
    flags = surveys.make_parser(__doc__).parse_args()
    outcomes = {name: outcome for name, outcome, _ in surveys.start_log(flags)}
    np.random.seed(0)
    collected = collect_testcases()
    cases = [
        case
        for case in collected
        if re.fullmatch(flags.names, case.name) and outcomes.get(case.name) != "right"
    ]
    # The first export imports much, and the children's collections would copy every page.
    run([next(case for case in collected if case.name == "test_relu")])
    gc.freeze()

    for group in list_groups(cases):
        for name, outcome, reason in run_group(group):
            outcomes[name] = outcome
            surveys.record(flags, [name, outcome, reason])
            surveys.report(flags, name, outcome, reason)
    counts = Counter(outcomes.values())
    surveys.print_counts("node tests of ONNX", counts)
    return bool(counts["failed"])


if __name__ == "__main__":
    sys.exit(main())
