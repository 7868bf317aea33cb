"""Draws the ratios in the benchmark's tables: plot.py TABLES.md PLOT.svg"""

import re
import sys
from pathlib import Path

from matplotlib import pyplot


def read_ratios(text: str) -> dict[str, dict[str, dict[str, float]]]:
    """For each table of rates, the ratios of each group of columns. Means have no rate."""
    tables: dict[str, dict[str, dict[str, float]]] = {}
    for title, body in re.findall(r"^### (.*), in \w+/s\n\n((?:\|.*\n)+)", text, re.M):
        heading, _, *rows = (
            [cell.strip() for cell in line.split("|")] for line in body.splitlines()
        )
        rows = [row for row in rows if row[2]]
        tables[title] = {
            heading[column - 2]: {row[1].split()[0]: float(row[column]) for row in rows}
            for column, name in enumerate(heading)
            if name == "Ratio"
        }
    return tables


def main(source: str, target: str) -> None:
    tables = read_ratios(Path(source).read_text())
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "logos", "font.size": 9})
    figure, grid = pyplot.subplots(2, (len(tables) + 1) // 2, figsize=(10, 6), squeeze=False)
    for axes, (title, groups) in zip(grid.flat, tables.items(), strict=False):
        width = 0.8 / len(groups)
        for index, (label, ratios) in enumerate(groups.items()):
            places = [shape - 0.4 + (index + 0.5) * width for shape in range(len(ratios))]
            heights = [ratio - 1 for ratio in ratios.values()]
            axes.bar(places, heights, width, bottom=1, label=label)
            axes.set_xticks(range(len(ratios)), list(ratios))
        axes.set(title=title, yscale="log", ylabel="Logos's speed over the peer's")
        top = max(2, *(max(ratios.values()) for ratios in groups.values())) * 1.2
        ticks = [tick for tick in (0.7, 1, 1.5, 2, 3, 5, 10, 20) if tick < top]
        axes.set_yticks(ticks, [f"{tick}x" for tick in ticks])
        axes.set_ylim(0.65, top)
        axes.minorticks_off()
        axes.axhline(1, color="black", linewidth=0.8)
        axes.legend(loc="best", ncols=2)
    figure.tight_layout()
    figure.savefig(target, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
