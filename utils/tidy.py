"""Runs clang-tidy on the files and folders given: tidy.py BUILD PATH...

For each unit clang-tidy maps the whole precompiled header, which takes ten times as long as
checking a file. So it joins the files that the build joins, and any others by folder. Some checks
skip included files, so the text itself is joined. Findings are reported at their original place.
"""

import bisect
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def read_commands(build: Path) -> tuple[dict[Path, list[str]], dict[Path, Path]]:
    """Each file's flags, and the unit of each that the build joins with others."""
    flags: dict[Path, list[str]] = {}
    joined: dict[Path, Path] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words, unit = shlex.split(entry["command"]), Path(entry["file"])
        files = [unit]
        if unit.parent.name == "Unity":
            files = [Path(name) for name in re.findall(r'#include "(.*)"', unit.read_text())]
            joined |= dict.fromkeys(files, unit)
        flags |= dict.fromkeys(files, words[1 : words.index("-o")])
    return flags, joined


def find_units(paths: list[Path], joined: dict[Path, Path]) -> list[list[Path]]:
    """The longest first."""
    units = defaultdict(list)
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.suffix in (".c", ".cpp") and "Inputs" not in file.parts:
                # A C file is quick to check alone, and may have its own main.
                units[joined.get(file, file if file.suffix == ".c" else file.parent)].append(file)
    return sorted(units.values(), key=lambda unit: -sum(file.stat().st_size for file in unit))


def check(unit: list[Path], flags: dict[Path, list[str]], build: Path) -> bool:
    first = unit[0]
    # A file that this build leaves out, such as a benchmark, borrows a tool's flags.
    borrowed = flags[ROOT / "tools/logos-run/logos-run.cpp"]
    headers = [f"-isystem{folder}" for flag, folder in pairwise(borrowed) if flag == "-isystem"]
    headers.append(f"-isystem{ROOT}/utils/headers")
    own = flags.get(first, borrowed if first.suffix == ".cpp" else [f"-I{ROOT}/include", *headers])
    texts = [file.read_text() for file in unit]
    starts = list(accumulate((text.count("\n") for text in texts), initial=1))

    def locate(match: re.Match[str]) -> str:
        index = min(bisect.bisect(starts, int(match[1])), len(unit)) - 1
        return f"{unit[index]}:{int(match[1]) - starts[index] + 1}"

    with tempfile.NamedTemporaryFile("w", suffix=first.suffix, dir=build) as joined:
        joined.write("".join(texts))
        joined.flush()
        command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", joined.name]
        command += ["--", *own, f"-iquote{first.parent}", f"-isystem{build}/venv/include"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(re.sub(re.escape(joined.name) + r":(\d+)", locate, run.stdout + run.stderr))
    return run.returncode == 0


def main() -> int:
    build, *paths = (Path(argument).resolve() for argument in sys.argv[1:])
    flags, joined = read_commands(build)
    units = find_units(paths, joined)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda unit: check(unit, flags, build), units))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
