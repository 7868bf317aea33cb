"""Times a library with a `?` for its rows beside a static library for each row count."""

import argparse
import ctypes
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import logos

COMPILER = Path(logos.__file__).parents[2] / "bin/logos-compile"
ROWS = (1, 7, 128, 1000)
LAYER = """
func.func @f(%a: tensor<?x{0}xf32>, %w: tensor<{0}x{0}xf32>) -> tensor<?x{0}xf32> {{
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : tensor<?x{0}xf32>
  %empty = tensor.empty(%m) : tensor<?x{0}xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x{0}xf32>) -> tensor<?x{0}xf32>
  %c = linalg.matmul ins(%a, %w : tensor<?x{0}xf32>, tensor<{0}x{0}xf32>)
                     outs(%start : tensor<?x{0}xf32>) -> tensor<?x{0}xf32>
  return %c : tensor<?x{0}xf32>
}}"""


def build(folder: Path, size: int, flags: list[str]) -> Callable[[int], float]:
    """Returns a function that runs the layer on some rows, and returns the seconds."""
    command = [str(COMPILER), "-", "--stationary=1", f"-o={folder}", *flags]
    subprocess.run(command, input=LAYER.format(size).encode(), stdout=subprocess.PIPE, check=True)
    link = ["clang-22", "-shared", "-Wl,-u,logos_f", "libf.a", "-o", "f.so"]
    subprocess.run(link, cwd=folder, check=True)
    library = ctypes.CDLL(str(folder / "f.so"))
    (packed_bytes,) = re.findall(r"PACKED_BYTES (\d+)", (folder / "f.h").read_text())
    memory = np.ones(int(packed_bytes) // 4 + 2 * max(ROWS) * size + 16, np.float32)
    start = memory.ctypes.data + -memory.ctypes.data % 64
    packed, a, c = (
        ctypes.c_void_p(start + offset)
        for offset in (0, int(packed_bytes), int(packed_bytes) + 4 * max(ROWS) * size)
    )
    weights = np.ones((size, size), np.float32)
    assert library.logos_f_prepare(ctypes.c_void_p(weights.ctypes.data), packed) == 0

    def run(rows: int, _alive: object = memory) -> float:
        before = time.perf_counter()
        library.logos_f(a, packed, c, ctypes.c_int64(rows))
        return time.perf_counter() - before

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", default="1")
    flags = ["--tier=avx2", f"--threads={parser.parse_args().threads}"]
    print("| K = N | Rows | Static, us | With `?`, us | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for size in (512, 2048):
            dynamic = build(Path(folder, f"{size}"), size, flags)
            for rows in ROWS:
                static = build(Path(folder, f"{size}-{rows}"), size, [*flags, f"--extents={rows}"])
                times: list[tuple[float, float]] = []
                deadline = time.monotonic() + 1
                while time.monotonic() < deadline or len(times) < 5:
                    # The first of three runs brings its weights back into the caches.
                    times += [(min(map(static, [rows] * 3)), min(map(dynamic, [rows] * 3)))]
                x, y = np.min(times, axis=0) * 1e6
                print(f"| {size} | {rows} | {x:.0f} | {y:.0f} | {y / x:.2f} |", flush=True)


if __name__ == "__main__":
    main()
