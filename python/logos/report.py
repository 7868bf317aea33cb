"""Plots a ledger's errors against its times: python -m logos.report LEDGER -o FILE"""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import (
    EngFormatter,
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
)

from logos._archive import replacing
from logos._core import Error
from logos._ledger import Run, read_ledger

# Okabe and Ito's, which the colour-blind can tell apart.
COLOURS = ("#CC79A7", "#E69F00", "#009E73", "#0072B2", "#D55E00", "#56B4E9", "#000000")
FIDELITIES = ("LoFi", "HiFi2", "HiFi3", "HiFi4")
MARKERS = {"modelled": "o", "measured": "s"}
MOST_LABELS = 12
MOST_NAMED_BARS = 64
# A user's text is never mathtext, and the same ledger gives the same file.
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "logos",
    "font.size": 10,
}


def group(runs: Iterable[Run], key: Callable[[Run], Any]) -> dict[Any, list[Run]]:
    groups: dict[Any, list[Run]] = {}
    for run in runs:
        groups.setdefault(key(run), []).append(run)
    return groups


def find_front(runs: Iterable[Run]) -> list[Run]:
    """The runs whose error is less than that of every faster one, fastest first."""
    front: list[Run] = []
    for run in sorted(runs, key=lambda run: (run.seconds, run.error)):
        if not front or run.error < front[-1].error:
            front.append(run)
    return front


def printable(text: object) -> str:
    """SVG cannot hold control characters, and a title has only so much room."""
    return "".join(c if c.isprintable() else "?" for c in str(text))[:120]


def describe_program(run: Run) -> str:
    row = run.rows[0]
    entry = f"{run['entry']} at {run['extents']}" if run["extents"] else run["entry"]
    if len(run.rows) > 1:
        return printable(f"{entry}: {len(run.rows)} contractions")
    if row.get("m") is None:
        return printable(entry)
    sizes = ("m", "n", "k") if row.get("batch") in (1, None) else ("batch", "m", "n", "k")
    shape = " ".join(f"{name}={row.get(name)}" for name in sizes)
    return printable(f"{entry}: {shape}, {row.get('lhs_type')} to {row.get('result_type')}")


def describe_knobs(run: Run, peers: Sequence[Run]) -> str:
    """Only the knobs in which the peers differ."""
    names = [name for name in run.knob_names if len({peer.knob(name) for peer in peers}) > 1]
    return printable(
        " ".join(
            run.knob(name) if name in ("fidelity", "tier") else f"{name}={run.knob(name)}"
            for name in names
            if run.knob(name)
        )
    )


def choose_labelled(front: Sequence[Run], most: int) -> list[Run]:
    """The fastest, then those that gain the most on their predecessor, if that is over 5%."""
    gains = {
        index: front[index - 1].error / front[index].error if front[index].error else math.inf
        for index in range(1, len(front))
    }
    steps = sorted((index for index in gains if gains[index] > 1.05), key=gains.__getitem__)
    return [front[index] for index in sorted([0, *steps[::-1][: most - 1]])]


def draw_points(axes: Axes, runs: Sequence[Run]) -> list[Line2D]:
    """Modelled times are hollow circles, and measured ones filled squares."""
    others = sorted({run.series for run in runs} - set(FIDELITIES))
    order = [*FIDELITIES, *others]
    groups = group(runs, lambda run: (order.index(run.series), run["time_source"]))
    handles = []
    for (index, source), members in sorted(groups.items()):
        colour = COLOURS[index % len(COLOURS)]
        handles += axes.plot(
            [run.seconds for run in members],
            [run.error for run in members],
            linestyle="none",
            marker=MARKERS[source],
            markersize=4.5 if len(runs) > 50 else 7,
            markeredgewidth=0.9,
            color=colour,
            markerfacecolor=colour if source == "measured" else "none",
            label=printable(f"{order[index]}, {source}"),
        )
    return handles


def draw_bare_times(axes: Axes, runs: Sequence[Run]) -> list[Line2D]:
    """Runs with no error sit on the top edge."""
    handles = []
    for source, members in group(runs, lambda run: run["time_source"]).items():
        handles += axes.plot(
            [run.seconds for run in members],
            [1] * len(members),
            transform=axes.get_xaxis_transform(),
            clip_on=False,
            linestyle="none",
            marker=MARKERS[source],
            color="0.5",
            markerfacecolor="0.5" if source == "measured" else "none",
            label=f"No error recorded, {source}",
        )
    return handles


def draw_fronts(axes: Axes, runs: Sequence[Run]) -> tuple[list[Line2D], list[str]]:
    """Each machine has its own front. Returns their lines, and a key to their numbered points."""
    machines = group(runs, lambda run: (run.machine, run["time_source"]))
    handles: list[Line2D] = []
    key: list[str] = []
    for (machine, source), members in machines.items():
        front = find_front(members)
        handles += axes.plot(
            [run.seconds for run in front],
            [run.error for run in front],
            drawstyle="steps-post",
            color="0.2",
            linewidth=1.2,
            linestyle="--" if source == "modelled" else "-",
            label=printable(machine) + f"\nPareto front, {source}",
        )
        for run in choose_labelled(front, max(MOST_LABELS // len(machines), 1)):
            number = len(key) + 1
            axes.annotate(
                str(number),
                (run.seconds, run.error),
                xytext=(-16 - 12 * (number % 2), -9),
                textcoords="offset points",
                ha="right",
                va="center",
                fontweight="bold",
                arrowprops={"arrowstyle": "-", "color": "0.3", "linewidth": 0.6, "shrinkB": 3},
            )
            time = EngFormatter("s", places=1)(run.seconds)
            knobs = describe_knobs(run, members) or printable(run.series)
            where = printable(f"  ({machine})") if len(machines) > 1 else ""
            key.append(f"{number:>2}  {time:>9}  {run.error:.1e}  {knobs}{where}")
    return handles, key


def set_scales(axes: Axes, runs: Sequence[Run]) -> None:
    """Errors are logarithmic, with a place for zero at the foot. So are times that range widely."""
    times = [run.seconds for run in runs]
    axes.margins(x=0.1)
    if 0 < 8 * min(times) < max(times):
        axes.set_xscale("log")
        steps = (1,) if max(times) > 300 * min(times) else (1, 2, 5)
        axes.xaxis.set_major_locator(LogLocator(subs=steps))
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_major_formatter(EngFormatter("s"))

    errors = [run.error for run in runs if run.has_error]
    positive = [error for error in errors if error > 0] or [0.1]
    low = 10.0 ** math.floor(math.log10(max(min(positive), 1e-300)))
    high = 10.0 ** math.floor(math.log10(max(positive)) + 1)
    if 0 in errors:
        axes.set_yscale("symlog", linthresh=low)
        axes.set_ylim(-0.3 * low, high)
    else:
        axes.set_yscale("log")
        axes.set_ylim(low, high)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:.0e}" if y else "0"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(color="0.9")
    axes.set_axisbelow(True)


def draw_program(axes: Axes, runs: Sequence[Run]) -> list[str]:
    scored = [run for run in runs if run.has_error]
    handles = draw_points(axes, scored)
    handles += draw_bare_times(axes, [run for run in runs if not run.has_error])
    fronts, key = draw_fronts(axes, scored)
    set_scales(axes, runs)
    sources = " and ".join(sorted({run["time_source"] for run in runs}))
    against = {run["rel_err_against"] or "reference" for run in scored}
    baseline = " or ".join(
        sorted("float64" if x == "float64" else "the reference" for x in against)
    )
    axes.set_title(describe_program(runs[0]), pad=10)
    axes.set_xlabel(f"Time, {sources}")
    axes.set_ylabel(f"Relative error against {baseline}" if baseline else "Relative error")
    labels = [str(handle.get_label()) for handle in handles + fronts]
    axes.legend(handles + fronts, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return key


def draw_shares(axes: Axes, run: Run) -> None:
    """A bar for each contraction, in the colour of its fidelity."""
    rows = list(enumerate(run.rows))
    for colour, fidelity in zip(COLOURS, FIDELITIES, strict=False):
        own = {i: row["error_share"] for i, row in rows if row.get("fidelity") == fidelity}
        if own:
            axes.bar(list(own), list(own.values()), color=colour, label=fidelity)
    if len(rows) <= MOST_NAMED_BARS:
        for index, row in rows:
            label, top = printable(row.get("weights") or ""), (index, row["error_share"])
            axes.annotate(
                label, top, (0, 3), textcoords="offset points", ha="center", rotation=90, size=7
            )
    axes.margins(x=0.01, y=0.2)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_title(f"{describe_program(run)}, with the format of their weights", pad=10)
    axes.set_xlabel("Contraction")
    axes.set_ylabel("Share of the squared error, estimated")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def draw(programs: Sequence[Sequence[Run]]) -> Figure:
    """A panel for each program, over a key to its front, and the shares of its last search."""
    plot_inches, line_inches, shares_inches = 4.6, 0.18, 3.2
    searches = [[run for run in runs if run.has_shares][-1:] for runs in programs]
    figure = Figure(layout="constrained")
    grid = figure.add_gridspec(2 * len(programs) + sum(map(len, searches)), 1)
    heights: list[float] = []
    for runs, searched in zip(programs, searches, strict=True):
        key = draw_program(figure.add_subplot(grid[len(heights)]), runs)
        below = figure.add_subplot(grid[len(heights) + 1])
        below.set_axis_off()
        text = below.text(0, 1, "\n".join(key), va="top", family="monospace", fontsize=9)
        text.set_in_layout(False)
        heights += [plot_inches, line_inches * max(len(key), 1)]
        for run in searched:
            draw_shares(figure.add_subplot(grid[len(heights)]), run)
            heights.append(shares_inches)
    grid.set_height_ratios(heights)
    figure.set_size_inches(10.5, sum(heights) + len(programs))
    return figure


def write_report(ledger: Path, output: Path, warn: Callable[[str], None]) -> None:
    """Plots every run. The file's suffix chooses SVG or PNG."""
    kind = output.suffix.lower().removeprefix(".")
    if kind not in ("svg", "png"):
        raise Error(f"error: {output} must end in .svg or .png")
    runs = read_ledger(ledger, warn)
    if output.exists() and output.samefile(ledger):
        raise Error(f"error: {output} is the ledger itself")
    if bare := sum(not run.has_error for run in runs):
        warn(
            f"warning: {bare} run(s) have no rel_err, and show only their time; "
            "--sweep, --max-error and --check record one, if it is finite"
        )
    programs = group(runs, lambda run: (run["program_sha256"], run["entry"], run["extents"]))

    with matplotlib.rc_context(STYLE):
        figure = draw(list(programs.values()))
        # A long ledger's PNG is coarser, rather than larger than matplotlib allows.
        dpi = min(130, 30000 / figure.get_figheight())
        metadata = {"Date": None} if kind == "svg" else {}
        with replacing(output) as file:
            figure.savefig(file, format=kind, dpi=dpi, metadata=metadata, bbox_inches="tight")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Bad input exits with 1, as in logos-run."""
        self.exit(1, f"{self.format_usage()}error: {message}\n")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser(
        prog="python -m logos.report", description="Plots a ledger's errors against its times."
    )
    parser.add_argument("ledger", type=Path, help="written by logos-run --ledger")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .svg or .png file")
    flags = parser.parse_args(arguments)
    try:
        write_report(flags.ledger, flags.output, lambda text: print(text, file=sys.stderr))
    except Error as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
