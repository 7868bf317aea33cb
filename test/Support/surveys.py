"""What it takes to run another project's cases through a front end, many to a compilation."""

import argparse
import io
import json
import signal
import sys
import traceback
from pathlib import Path

import limited

import logos


def judge(cases, grade, blame):
    """Yields each case with its outcome and the reason. They are split only after an error.

    `grade(cases)` gives an outcome and a reason for each. `blame(cases, message)` gives the reasons
    of those that an error names, by position, and must name a case that is alone.
    """
    if not cases:
        return
    try:
        grades = grade(cases)
    except logos.Error as error:
        reasons = blame(cases, str(error))
        yield from ((cases[number], "refused", reason) for number, reason in reasons.items())
        rest = [case for number, case in enumerate(cases) if number not in reasons]
        for part in [rest] if reasons else (rest[: len(rest) // 2], rest[len(rest) // 2 :]):
            yield from judge(part, grade, blame)
        return
    for case, graded in zip(cases, grades, strict=True):
        yield case, *graded


def run_apart(list_rows, seconds):
    """Its rows, or a text that says why there are none. A child shares the imported modules."""

    def answer():
        signal.alarm(seconds)
        # torch.export prints the graph so far when it fails.
        sys.stderr = io.StringIO()
        try:
            return list_rows()
        except Exception:
            return traceback.format_exc()

    try:
        return limited.call_in_child(answer)
    except ChildProcessError as error:
        return str(error)


def make_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "names", nargs="?", default=".*", help="a regular expression for whole names"
    )
    parser.add_argument("--log", type=Path, help="write the outcomes here, as JSON lines")
    parser.add_argument("--resume", action="store_true", help="skip what passed in the log")
    parser.add_argument("--verbose", action="store_true", help="print all that is not right")
    return parser


def start_log(flags):
    """Returns the entries to resume from."""
    if flags.log and flags.resume and flags.log.exists():
        return list(map(json.loads, flags.log.read_text().splitlines()))
    if flags.log:
        flags.log.write_text("")
    return []


def record(flags, entry):
    if flags.log:
        with flags.log.open("a") as log:
            print(json.dumps(entry), file=log)


def report(flags, title, outcome, reason):
    if outcome == "failed" or (flags.verbose and outcome != "right"):
        print(f"{title}: {outcome}: {reason}", flush=True)


def print_counts(title, counts):
    listed = ", ".join(f"{count} {kind}" for kind, count in counts.most_common())
    print(f"{counts.total()} {title}: {listed}")
