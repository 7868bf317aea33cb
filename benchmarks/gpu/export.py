"""Writes the GPU benchmark to a folder that builds with the CUDA toolkit alone.

Other flags, such as --writers=8 or --arch=sm_80, go to logos-compile.
"""

import argparse
import itertools
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
# N and K of the projections in common language models.
WEIGHTS = [(2048, 2048), (8192, 2048), (2048, 8192), (4096, 4096), (14336, 4096), (4096, 14336)]


@dataclass
class Array:
    """As in cases.h."""

    size: int
    role: str
    is_f32: bool = False


class Suite:
    """Compiles programs into one subfolder, and lists them in its cases.c."""

    def __init__(self, folder: Path, name: str, flags: Sequence[str]) -> None:
        shutil.copytree(HERE / "Inputs", folder, dirs_exist_ok=True)
        self.folder = folder / name
        self.folder.mkdir(exist_ok=True)
        # The Makefile builds every source, so none may be left from an earlier export.
        for stale in self.folder.glob("case*"):
            stale.unlink()
        self._flags = flags
        self._adapters: list[str] = []
        self._cases: list[str] = []

    def add(
        self,
        title: str,
        text: str,
        arrays: Sequence[Array],
        flags: Sequence[str] = (),
        expectation: str = "RECORDED",
        shape: tuple[int, int, int] = (0, 0, 0),
    ) -> str:
        """Adds a program, and returns its name."""
        name = f"case{len(self._cases)}_{title}"
        stationary = [i for i, array in enumerate(arrays) if array.role == "STATIONARY"]
        command = ["logos-compile", "-", "--target=cuda", f"-o={self.folder}"]
        command += [*self._flags, *flags, *(f"--stationary={i}" for i in stationary)]
        command.append(f"--name={name}")
        subprocess.run(command, input=text, text=True, stdout=subprocess.DEVNULL, check=True)

        operands = [f"a[{i}]" for i in range(len(arrays)) if i not in stationary[1:]]
        prepare, packed_bytes = "0", "0"
        if stationary:
            operands[stationary[0]] = "packed"
            weights = ", ".join(f"a[{i}]" for i in stationary)
            prepare = f"logos_{name}_prepare(&{name}, {weights}, packed, stream)"
            packed_bytes = f"LOGOS_{name.upper()}_PACKED_BYTES"
        listed = ", ".join(f"{{{a.size}, {a.role}, {int(a.is_f32)}}}" for a in arrays)
        self._adapters.append(f"""
#include "{name}.h"
static logos_{name}_code {name};
static const struct Array {name}_arrays[] = {{{listed}}};
static int {name}_load(void) {{ return logos_{name}_load(&{name}); }}
static void {name}_unload(void) {{ logos_{name}_unload(&{name}); }}
static int {name}_prepare(void **a, void *packed, CUstream stream) {{
  (void)a, (void)packed, (void)stream;
  return {prepare};
}}
static int {name}_run(void **a, void *packed, void *workspace, CUstream stream) {{
  (void)packed;
  return logos_{name}(&{name}, {", ".join(operands)}, workspace, stream);
}}
""")
        self._cases.append(f"""
  {{"{name}", {len(arrays)}, {name}_arrays, {expectation}, {", ".join(map(str, shape))},
   {packed_bytes}, LOGOS_{name.upper()}_WORKSPACE_BYTES,
   {name}_load, {name}_unload, {name}_prepare, {name}_run}},""")
        return name

    def finish(self) -> None:
        (self.folder / "cases.c").write_text(f"""#include "cases.h"
{"".join(self._adapters)}
const struct Case cases[] = {{{"".join(self._cases)}
}};
const int case_count = {len(self._cases)};
""")


def linear(m: int, n: int, k: int) -> str:
    """x times the transpose of the weights, as a linear layer keeps them."""
    x, w, y = (f"tensor<{rows}x{columns}xbf16>" for rows, columns in [(m, k), (n, k), (m, n)])
    maps = ", ".join(f"affine_map<(m, n, k) -> ({loops})>" for loops in ("m, k", "n, k", "m, n"))
    return f"""
    func.func @main(%x: {x}, %w: {w}) -> {y} {{
      %zero = arith.constant dense<0.0> : {y}
      %y = linalg.matmul indexing_maps = [{maps}] ins(%x, %w : {x}, {w}) outs(%zero : {y}) -> {y}
      return %y : {y}
    }}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[1, 4, 16, 64], help="values of M")
    options, flags = parser.parse_known_args()
    suite = Suite(options.folder, "benchmarks", flags)
    for (n, k), m in itertools.product(WEIGHTS, options.rows):
        sizes = {"ARGUMENT": m * k, "STATIONARY": n * k, "RESULT": m * n}
        arrays = [Array(2 * size, role) for role, size in sizes.items()]
        suite.add(f"{m}x{n}x{k}", linear(m, n, k), arrays, (), "REPEATABLE", (m, n, k))
    suite.finish()


if __name__ == "__main__":
    main()
