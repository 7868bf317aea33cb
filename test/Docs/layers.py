# RUN: %python %s %source
"""Every #include and every link goes to a folder that architecture.md lists earlier."""

import os
import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
page = (root / "docs/architecture.md").read_text("utf-8")

# The row of each folder. Those that share a row are independent of each other.
rows = {}
for row, cell in enumerate(re.findall(r"^\| (`.*?/`) \|", page.split("## Folders")[1], re.M)):
    for name in re.findall(r"`(.*?)/`", cell):
        head, choices, tail = re.fullmatch(r"([^{]*)(?:\{(.*)\})?(.*)", name).groups("")
        rows |= {head + choice + tail: row for choice in choices.split(",")}


def folder_of(path):
    """The innermost listed folder. `Runtime/CPU.h` is of `Runtime/CPU`."""
    name = re.sub(r"^(lib|include/logos)/", "", path.relative_to(root).as_posix())
    name = name.replace("include/logos-c/", "CAPI/").replace("Runtime/Objects", "Runtime/CPU")
    found = [folder for folder in rows if re.match(rf"{folder}[/.]", name)]
    assert found, f"architecture.md has no folder for {path}"
    return max(found, key=len)


def files(*patterns):
    for top in ("include/logos", "include/logos-c", "lib", "tools", "python", "benchmarks"):
        for pattern in patterns:
            for path in (root / top).rglob(pattern):
                if path.parent not in (root / "lib", root / "include/logos"):
                    yield path, path.read_text("utf-8")


uses = []
for path, text in files("*.h", "*.c", "*.cpp", "*.td"):
    for name in re.findall(r'^#?include "(.*)"', text, re.M):
        if re.match(r"logos(-c)?/", name) and name != "logos/Version.h":
            uses.append((path, root / "include" / name))
        elif name.startswith("../"):
            uses.append((path, Path(os.path.normpath(path.parent / name))))

lists = dict(files("CMakeLists.txt"))
libraries = {
    name: path
    for path, text in lists.items()
    for name in re.findall(r"add_(?:shared_)?library\((\w+)", text)
}
for path, text in lists.items():
    for links in re.findall(r"(?:\bLINK\b|target_link_libraries\()([^)]*)", text):
        uses += [(path, libraries[name]) for name in links.split() if name in libraries]

edges = {(folder_of(user), folder_of(used)): (user, used) for user, used in uses}
assert {("Analysis", "Dialect/Logos/IR"), ("Driver", "Runtime/CUDA")} <= edges.keys()
assert {folder for edge in edges for folder in edge} == rows.keys()
upward = [why for (user, used), why in edges.items() if user != used and rows[used] >= rows[user]]
assert not upward, upward
