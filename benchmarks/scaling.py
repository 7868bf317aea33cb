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


STEP = """
  %x{i} = tensor.extract_slice %x[{i}, 0] [1, 64] [1, 1] : !all to !row
  %p{i} = linalg.matmul ins(%h{i}, %w : !row, !w) outs(%x{i} : !row) -> !row
  %h{next} = math.tanh %p{i} : !row
  %y{next} = tensor.insert_slice %h{next} into %y{i}[{i}, 0] [1, 64] [1, 1] : !row into !all"""

INSERT = """
  %i{i} = arith.constant {i} : index
  %v{next} = arith.addf %v{i}, %v0 : f32
  %t{next} = tensor.insert %v{next} into %t{i}[%i{i}] : !t"""


def recurrence(count: int) -> str:
    """An unrolled recurrent layer, which keeps the state of each step."""
    body = "".join(STEP.format(i=i, next=i + 1) for i in range(count))
    return f"""
!all = tensor<{count}x64xf32>
!row = tensor<1x64xf32>
!w = tensor<64x64xf32>
func.func @main(%x: !all, %w: !w, %h0: !row) -> !all {{
  %y0 = tensor.empty() : !all{body}
  return %y{count} : !all
}}"""


def inserts(count: int) -> str:
    """One tensor, filled an element at a time."""
    body = "".join(INSERT.format(i=i, next=i + 1) for i in range(count))
    return f"""
!t = tensor<{count}xf32>
func.func @main(%t0: !t, %v0: f32) -> !t {{{body}
  return %t{count} : !t
}}"""


HOSTS = ["cpu", "reference"]
TARGETS = [*HOSTS, "tensix", "cuda-emulated"]
JOBS: dict[str, tuple[Callable[[int], str], list[str]]] = {
    "100 layers in a stack": (lambda scale: layers(100 * scale), TARGETS),
    "100 layers on one input": (lambda scale: layers(100 * scale, stacked=False), TARGETS),
    "One layer of 8,192 rows": (lambda scale: layers(1, rows=8192 * scale), TARGETS),
    "200 steps of a recurrence": (lambda scale: recurrence(200 * scale), HOSTS),
    "A chain of 5,000 inserts": (lambda scale: inserts(5000 * scale), HOSTS),
}


def measure(text: str, target: str) -> tuple[float, int]:
    """The CPU seconds and the peak megabytes of compiling a program and running it once."""
    with tempfile.NamedTemporaryFile("w") as program:
        program.write(text)
        program.flush()
        process = subprocess.Popen([RUN, program.name, f"--target={target}", "--threads=1"])
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"logos-run failed on {target}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


def main() -> None:
    print("| Job | Target | Seconds | Ten times the job | Megabytes | Ten times the job |")
    print("|---|---|--:|--:|--:|--:|")
    for name, (job, targets) in JOBS.items():
        for target in targets:
            (time, memory), (more_time, more_memory) = (measure(job(n), target) for n in (1, 10))
            cells = f"{time:.2f} | {more_time:.2f} | {memory} | {more_memory}"
            print(f"| {name} | `{target}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
