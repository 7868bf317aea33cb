"""Runs programs at one size and at ten times that, to show that costs grow as the job does."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import logos

RUN = Path(logos.__file__).parents[2] / "bin" / "logos-run"

LAYER = """
  %p{i} = linalg.matmul ins(%x{source}, %w : !x, !w) outs(%zero : !x) -> !x
  %s{i} = linalg.add ins(%p{i}, %x{i} : !x, !x) outs(%zero : !x) -> !x
  %x{next} = linalg.max ins(%s{i}, %zero : !x, !x) outs(%zero : !x) -> !x"""


def layers(count: int, rows: int = 16, width: int = 64, *, stacked: bool = True) -> str:
    """Residual layers with a ReLU, each of which multiplies the last result or else the input."""
    body = "".join(LAYER.format(i=i, next=i + 1, source=i * stacked) for i in range(count))
    return f"""
!x = tensor<{rows}x{width}xf32>
!w = tensor<{width}x{width}xf32>
func.func @main(%x0: !x, %w: !w) -> !x {{
  %zero = arith.constant dense<0.0> : !x{body}
  return %x{count} : !x
}}"""


JOBS: dict[str, Callable[[int], str]] = {
    "100 layers in a stack": lambda scale: layers(100 * scale),
    "100 layers on one input": lambda scale: layers(100 * scale, stacked=False),
    "One layer of 8,192 rows": lambda scale: layers(1, rows=8192 * scale),
}


def measure(text: str, target: str) -> tuple[float, int]:
    """The CPU seconds and the peak megabytes of compiling a program and running it once."""
    with tempfile.NamedTemporaryFile("w") as program:
        program.write(text)
        program.flush()
        process = subprocess.Popen([RUN, program.name, f"--target={target}"])
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"logos-run failed on {target}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


def main() -> None:
    print("| Job | Target | Seconds | Ten times the job | Megabytes | Ten times the job |")
    print("|---|---|--:|--:|--:|--:|")
    for name, job in JOBS.items():
        for target in ("cpu", "reference", "tensix", "cuda-emulated"):
            (time, memory), (more_time, more_memory) = (measure(job(n), target) for n in (1, 10))
            cells = f"{time:.2f} | {more_time:.2f} | {memory} | {more_memory}"
            print(f"| {name} | `{target}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
