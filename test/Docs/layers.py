# RUN: %python %s %source
"""Every #include and every link goes to a folder that architecture.md lists earlier, and
what is particular to a target stays in its folder."""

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

# The headers that the docs show at one path, and the folders that have their code.
ENTRY_POINTS = {
    "Driver/Check.h": "Tuning",
    "Driver/Search.h": "Tuning",
    "Pipelines/Registration.h": "Driver",
} | {
    f"Pipelines/{target}Pipeline.h": f"Target/{target}/Backend"
    for target in ("CPU", "Tensix", "CUDA", "Reference")
}


def folder_of(path):
    """The innermost listed folder. `Runtime/CPU.h` is of `Runtime/CPU`."""
    name = re.sub(r"^(lib|include/logos)/", "", path.relative_to(root).as_posix())
    if name in ENTRY_POINTS:
        return ENTRY_POINTS[name]
    name = name.replace("include/logos-c/", "CAPI/")
    name = re.sub("Runtime/(Chips|Objects)", "Runtime/CPU", name)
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
for path, text in files("*.h", "*.c", "*.cpp", "*.td", "*.def"):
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
assert {("Analysis", "Dialect/Logos/IR"), ("Target/CUDA/Backend", "Runtime/CUDA")} <= edges.keys()
assert {folder for edge in edges for folder in edge} == rows.keys()
upward = {
    (user, used)
    for user, used in uses
    if folder_of(user) != folder_of(used) and rows[folder_of(used)] >= rows[folder_of(user)]
}
assert upward == {(libraries["LogosDriver"], libraries["LogosBuiltinTargets"])}, upward

# The folders that belong to a target, besides those under Target/NAME.
TARGETS = {
    "CPU": [],
    "CUDA": ["Dialect/Smem", "Runtime/CUDA"],
    "Tensix": ["Dialect/Tensix", "Runtime/Tensix"],
    "Reference": [],
}


def target_of(path):
    places = folder_of(path) + "/", re.sub(r"^.*?/(lib|include/logos)/", "", path.as_posix())
    for target, folders in TARGETS.items():
        if any(place.startswith((f"Target/{target}/", *folders)) for place in places):
            return target
    return None


def may_name_targets(path):
    """The list of registrations, the C API's dialects and passes, and the CPU's benchmark."""
    return folder_of(path) in ("Target/Builtin", "benchmarks") or any(
        path.match(f"CAPI/{name}.cpp") for name in ("Dialects", "Pipelines")
    )


foreign = [
    (user, used)
    for user, used in uses
    if target_of(used) not in (None, target_of(user)) and not may_name_targets(user)
]
assert not foreign, foreign

sources = {
    path: re.sub(r"//.*", "", text) for path, text in files("*.h", "*.c", "*.cpp", "*.td", "*.def")
}
branching = [
    path.relative_to(root).as_posix()
    for path, text in sources.items()
    if re.search(r'\bTarget::(Reference|Cpu|Tensix|Cuda)|== "(reference|cpu|tensix|cuda)', text)
    if not target_of(path) and not may_name_targets(path)
]
# That is where the default target is chosen.
assert branching == ["include/logos/Driver/Options.h"], branching

# A back end reads Plans, and neither linalg nor streams.
ops = " ".join(text for path, text in sources.items() if path.match("Dialect/Logos/IR/*Ops.td"))
stream_ops = set(re.findall(r"def Logos_(\w+Op)\b", ops)) - {"YieldOp"}
assert {"FetchOp", "ContractOp", "VectorReduceOp"} <= stream_ops
tensix_ops = " ".join(text for path, text in sources.items() if path.match("Tensix/IR/*Ops.td"))
stream_ops -= set(re.findall(r"def Tensix_(\w+Op)\b", tensix_ops))
reading = re.compile(rf"Dialect/Linalg/|\blinalg::|(?<![\w:])(logos::)?({'|'.join(stream_ops)})\b")
readers = {
    path.relative_to(root).as_posix()
    for path, text in sources.items()
    if re.match(r"Target/(CPU|Tensix|CUDA|Common)", folder_of(path)) and reading.search(text)
}
assert not readers, readers
