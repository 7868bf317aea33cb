"""Reads the runs that a ledger records."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from logos import _core
from logos._core import Error

SCHEMA = 1
TIME_SOURCES = ("measured", "modelled")

Row = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """One point: the rows of a run, one for each contraction."""

    rows: list[Row]

    def __getitem__(self, field: str) -> Any:
        return self.rows[0].get(field)

    @property
    def seconds(self) -> float:
        return float(self["run_seconds"])

    @property
    def has_error(self) -> bool:
        return self["rel_err"] is not None

    @property
    def error(self) -> float:
        return float(self["rel_err"])

    @property
    def has_shares(self) -> bool:
        return all(row.get("error_share") is not None for row in self.rows)

    def knob(self, name: str) -> str:
        """The knob's value, or each contraction's if they differ."""
        values = [str(row[name]) for row in self.rows if row.get(name) is not None]
        return ",".join(values if len(set(values)) > 1 else values[:1])

    @property
    def knob_names(self) -> Sequence[str]:
        # A simulator's threads do not change the time that is modelled.
        return [*_core.knobs, *["threads"] * (self["time_source"] == "measured")]

    @property
    def machine(self) -> str:
        """What the time is the time of."""
        parts = self["target"], self["machine"] if self["target"] == "cpu" else self["arch"]
        return " ".join(str(part) for part in parts if part)

    @property
    def series(self) -> str:
        if self["target"] == "tensix":
            return self.knob("fidelity") if "," not in self.knob("fidelity") else "mixed fidelity"
        return " ".join(filter(None, (self["target"], self.knob("tier"))))


def parse_object(text: str) -> Row | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def find_rows(line: str) -> list[Row | None]:
    """A line that lost its end may be followed by other rows, which each start at a brace."""
    if (whole := parse_object(line)) is not None:
        return [whole]
    return [parse_object(piece) for piece in re.split(r'(?=\{")', line) if piece]


def is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e300


def find_fault(row: Row) -> str | None:
    if "schema" in row and row["schema"] != SCHEMA:
        return f"the row has schema {row['schema']}, but this Logos reads schema {SCHEMA}"
    for name in ("schema", "target", "run_seconds", "time_source"):
        if row.get(name) is None:
            return f"the row has no '{name}'"
    for name, value in row.items():
        if isinstance(value, dict | list):
            return f"'{name}' is nested, but a row is flat"
    for name in ("run_seconds", "rel_err", "max_error", "error_share"):
        if row.get(name) is not None and not is_amount(row[name]):
            return f"invalid {name} {json.dumps(row[name])}: expected a number that is not negative"
    if row["time_source"] not in TIME_SOURCES:
        return f"invalid time_source '{row['time_source']}': expected measured or modelled"
    if not isinstance(row["target"], str):
        return f"invalid target '{row['target']}'"
    return None


def continues(run: Run, row: Row) -> bool:
    """The rows of a run are adjacent, and count its contractions."""
    before, own = run.rows[-1].get("contraction"), row.get("contraction")
    return (
        isinstance(before, int)
        and isinstance(own, int)
        and before < own
        and all(run[name] == row.get(name) for name in ("output_sha256", "compile_seconds"))
    )


def read_ledger(path: Path, warn: Callable[[str], None]) -> list[Run]:
    """A line that holds no whole row draws a warning, and a row with a bad field is an error."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise Error(f"error: cannot read {path}: {error.strerror}") from error
    runs: list[Run] = []
    skipped = []
    for number, line in enumerate(text.split("\n"), 1):
        for row in find_rows(line.strip()):
            if row is None:
                skipped.append(number)
            elif fault := find_fault(row):
                raise Error(f"{path}:{number}: error: {fault}")
            elif runs and continues(runs[-1], row):
                runs[-1].rows.append(row)
            else:
                runs.append(Run([row]))
    if not runs:
        raise Error(
            f"error: {path} has no rows: a ledger is UTF-8 text, with a JSON object on each line"
        )
    for number in skipped:
        warn(f"{path}:{number}: warning: skipped text that is not a whole row")
    return runs
