"""Runs each op of PyTorch's OpInfo through `logos.from_torch`, on several samples and dtypes.

A sample is right, refused with a logos.Error, or a failure: a wrong result, any other exception,
or a dead process. The exit status is 1 if any failed.
"""

import gc
import re
import sys
from collections import Counter
from dataclasses import dataclass
from functools import partial

import modules
import numpy as np
import surveys
import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils import _pytree as pytree

import logos

# How many samples of each dtype an op gets.
SAMPLES = {
    torch.float32: 5,
    torch.float16: 1,
    torch.bfloat16: 1,
    torch.float64: 1,
    torch.int64: 2,
    torch.int8: 1,
    torch.uint8: 2,
    torch.bool: 1,
}
MOST_ELEMENTS = 200_000
SECONDS_AN_OP = 300
# Their elements are whatever the memory held.
UNINITIALIZED = re.compile(r"(new_)?empty|resize_")
# PyTorch's kernels and its own decompositions, which Logos follows, disagree on NaN in these.
# Its `mode` sorts NaN anywhere, and a Fourier transform may spread one to either part.
FINITE_ONLY = re.compile(
    r".*(multi(label)?_margin_loss|scaled_dot_product_attention|grid_sample.*|fft.*|stft|mode)"
)
# PyTorch does not say which of several equal elements these choose.
ANY_TIE = (torch.topk, torch.kthvalue, torch.median, torch.nanmedian, torch.mode)
# The share of ops that are right in float32 is of all but these, and those that draw numbers.
UNCOUNTED = re.compile(r"(fft|linalg|special|sparse)\..*|to_sparse")


@dataclass
class Case:
    label: str
    op: object
    leaves: list
    structure: object

    @property
    def tensors(self):
        return [leaf for leaf in self.leaves if isinstance(leaf, torch.Tensor)]

    def __call__(self, tensors):
        given = iter(tensors)
        leaves = [next(given) if isinstance(each, torch.Tensor) else each for each in self.leaves]
        first, arguments, keywords = pytree.tree_unflatten(leaves, self.structure)
        return pytree.tree_leaves(self.op(first, *arguments, **keywords))

    def run(self, tensors):
        """PyTorch's results, or None if it refuses."""
        try:
            return self([tensor.clone() for tensor in tensors])
        except Exception:
            return None


def get_name(op):
    return f"{op.name}.{op.variant_test_name}".rstrip(".")


def choose_cases(op, times, dtypes):
    """Spreads the choice over the op's samples, so that each dtype gets other ones."""
    cases = []
    for turn, (dtype, count) in enumerate(SAMPLES.items()):
        if dtype not in dtypes or not op.supports_dtype(dtype, "cpu"):
            continue
        torch.manual_seed(turn)
        samples = list(op.sample_inputs("cpu", dtype))
        count = min(count * times, len(samples))
        for i in range(count):
            number = int((i + turn * 0.382 % 1) * len(samples) / count)
            sample = samples[number]
            flat = pytree.tree_flatten((sample.input, sample.args, sample.kwargs))
            case = Case(f"{str(dtype).removeprefix('torch.')} #{number}", op.op, *flat)
            is_small = sum(tensor.numel() for tensor in case.tensors) <= MOST_ELEMENTS
            if is_small and case.run(case.tensors) is not None:
                cases.append(case)
    return cases


def join(cases):
    """One module for all the cases. Line N of its source is case N, which an error then names."""
    lines, start = [], 0
    for number, case in enumerate(cases):
        lines.append(f"cases[{number}](x[{start}:{(start := start + len(case.tensors))}]),")
    names = {"cases": cases}
    exec(compile("def forward(*x): return [" + "\n".join(lines) + "]", "<cases>", "exec"), names)
    return modules.Call(names["forward"])


def spoil(tensor, *values):
    """A copy with `values` among its floats."""
    if not tensor.is_floating_point() or tensor.numel() < 4:
        return tensor
    flat = tensor.flatten().clone()
    flat[torch.randperm(len(flat))[: len(values)]] = flat.new_tensor(values)
    return flat.view(tensor.shape)


def breaks_ties(case, tensors, indices, values):
    """Whether `indices` are distinct places that hold PyTorch's `values`."""
    _, arguments, keywords = pytree.tree_unflatten(case.leaves, case.structure)
    given = arguments[case.op in (torch.topk, torch.kthvalue) :]
    x, dim = torch.atleast_1d(tensors[0]), given[0] if given else keywords.get("dim", -1)
    shape = list(x.shape)
    shape[dim] = -1
    places = torch.from_numpy(indices).reshape(shape)
    held = modules.to_numpy(x.gather(dim, places).reshape(values.shape))
    return not modules.find_difference(held, values, 0) and places.sort(dim)[0].diff(1, dim).all()


def compare(case, tensors, got, blur=False):
    """Narrow floats may also be close to what float64 gives, since PyTorch rounds more often."""

    def differ(ours, theirs):
        if blur and isinstance(theirs, torch.Tensor) and theirs.is_floating_point():
            # Whether infinities make NaN depends on the order of the arithmetic.
            ours = np.where(np.isfinite(ours), ours, ours.dtype.type(np.nan))
            theirs = theirs.nan_to_num(torch.nan, torch.nan, torch.nan)
        return modules.find_difference(ours, theirs, slack=4)

    right = case.run(tensors)
    if len(got) != len(right):
        return f"got {len(got)} results, right is {len(right)}"
    for number, (ours, theirs) in enumerate(zip(got, right, strict=True)):
        difference = differ(ours, theirs)
        if difference and isinstance(theirs, torch.Tensor) and theirs.is_floating_point():
            exact = case.run([x.double() if x.is_floating_point() else x for x in tensors])
            if exact and not differ(ours, exact[number].to(theirs.dtype)):
                continue
        may_tie = number == 1 and case.op in ANY_TIE and ours.shape == theirs.shape
        if difference and not (may_tie and breaks_ties(case, tensors, ours, right[0])):
            return f"result {number}: {difference}"
    return None


def describe_extent(extent, dynamic):
    return torch.export.Dim.AUTO(max=2 * extent + 3 if dynamic == "bounded" else None)


def grade(op, dynamic, cases):
    inputs = [case.tensors for case in cases]
    example = tuple(pytree.tree_leaves(inputs))
    shapes = {"inputs": tuple([describe_extent(n, dynamic) for n in x.shape] for x in example)}
    kernel = logos.from_torch(
        join(cases), example, dynamic_shapes=shapes if dynamic and example else None
    )
    differences = find_differences(op, kernel, cases, inputs)
    return [("failed" if each else "right", each) for each in differences]


def blame(cases, message):
    found = re.findall(r"<cases>:(\d+)(?::\d+)?: (?:error: )?(.*)", message)
    reasons = {int(line) - 1: reason for line, reason in reversed(found)}
    if len(cases) == 1:
        reasons.setdefault(0, message.partition("\n")[0])
    return reasons


def call(kernel, cases, inputs):
    """The kernel's results, as a list for each case."""
    counts = [len(case.run(case.tensors)) for case in cases]
    got = kernel(*(tensor.clone() for tensor in pytree.tree_leaves(inputs)))
    got = list(got) if isinstance(got, tuple) else [got] * sum(counts)
    assert len(got) == sum(counts), f"got {len(got)} results, right is {sum(counts)}"
    return [got[sum(counts[:i]) :][:count] for i, count in enumerate(counts)]


def find_differences(op, kernel, cases, inputs):
    results = call(kernel, cases, inputs)
    if UNINITIALIZED.match(op.name):
        shapes = [[tuple(each.shape) for each in case.run(case.tensors)] for case in cases]
        assert shapes == [[array.shape for array in arrays] for arrays in results], "other shapes"
        return [None] * len(cases)
    differences = list(map(compare, cases, inputs, results))
    if FINITE_ONLY.fullmatch(op.name):
        return differences
    for values in ([torch.nan], [torch.inf, -torch.inf]):
        # Only some of PyTorch's convolutions multiply their weights by the padding.
        count = 1 if ".conv" in op.name else None
        spoilt = [
            [spoil(x, *values) for x in each[:count]] + each[count or len(each) :]
            for each in inputs
        ]
        spoilt = [
            new if case.run(new) else case.tensors for case, new in zip(cases, spoilt, strict=True)
        ]
        for i, results in enumerate(call(kernel, cases, spoilt)):
            difference = compare(cases[i], spoilt[i], results, blur=torch.inf in values)
            differences[i] = differences[i] or (difference and f"with {values}, {difference}")
    return differences


def run_op(op, flags):
    """Returns a row for each case."""

    def list_rows():
        cases = choose_cases(op, flags.times, flags.dtypes)
        rows = surveys.judge(cases, partial(grade, op, flags.dynamic), blame)
        judged = {case.label: rest for case, *rest in rows}
        return [(case.label, *judged[case.label]) for case in cases]

    rows = surveys.run_apart(list_rows, SECONDS_AN_OP)
    return [("all", "failed", rows)] if isinstance(rows, str) else rows


def counts_sample(label, reason):
    return label.startswith(("float32", "all")) and "random numbers" not in (reason or "")


def summarize(records):
    samples = Counter(outcome for rows in records.values() for _, outcome, _ in rows)
    ops = Counter()
    for rows in records.values():
        outcomes = {outcome for _, outcome, _ in rows}
        kind = "failed" if "failed" in outcomes else " and ".join(sorted(outcomes)) or "no sample"
        ops[kind] += 1
    surveys.print_counts("samples", samples)
    surveys.print_counts("ops", ops)
    counted = [
        [outcome == "right" for label, outcome, reason in rows if counts_sample(label, reason)]
        for name, rows in records.items()
        if not UNCOUNTED.fullmatch(name)
    ]
    if counted := [each for each in counted if each]:
        first, every = sum(each[0] for each in counted), sum(map(all, counted))
        print(
            f"{len(counted)} ops in float32, without random ones, FFTs, linalg, special or sparse:",
            f"{first} right on their first sample ({first / len(counted):.1%}),",
            f"{every} on all ({every / len(counted):.1%})",
        )
    return samples["failed"]


def main():
    parser = surveys.make_parser(__doc__)
    parser.add_argument("--times", type=int, default=1, help="take this many times the samples")
    parser.add_argument(
        "--f32",
        action="store_const",
        const=[torch.float32],
        default=SAMPLES,
        dest="dtypes",
        help="leave out the other dtypes",
    )
    parser.add_argument("--dynamic", action="store_true", help="export every extent as dynamic")
    parser.add_argument(
        "--bounded", action="store_const", const="bounded", dest="dynamic", help="with a bound, too"
    )
    flags = parser.parse_args()
    records = {name: rows for entry in surveys.start_log(flags) for name, rows in entry.items()}

    # The first export imports much, and the children's collections would copy every page.
    modules.agree(torch.nn.LayerNorm(3), (torch.ones(2, 3),))
    gc.freeze()

    for op in op_db:
        name = get_name(op)
        has_passed = name in records and all(row[1] != "failed" for row in records[name])
        if has_passed or not re.fullmatch(flags.names, name):
            continue
        records[name] = rows = run_op(op, flags)
        surveys.record(flags, {name: rows})
        for label, *result in rows:
            surveys.report(flags, f"{name}, {label}", *result)
    gc.unfreeze()
    return bool(summarize(records))


if __name__ == "__main__":
    sys.exit(main())
