"""Times a matmul that Logos compiled inside a host's program, beside logos-run on the same op."""

import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median

ROUNDS = 15
SHAPES = [(128, 512, 512), (512, 512, 512)]
TYPES = [("f32", "f32", "0.0"), ("i8", "i32", "0")]

PRODUCT = """
  %zero = arith.constant {zero} : {sum}
  %empty = tensor.empty() : tensor<{c}>
  %zeros = linalg.fill ins(%zero : {sum}) outs(%empty : tensor<{c}>) -> tensor<{c}>
  %c = linalg.matmul {{offload}} ins(%a, %b : tensor<{a}>, tensor<{b}>)
      outs(%zeros : tensor<{c}>) -> tensor<{c}>
  return %c : tensor<{c}>
}}"""
SIGNATURE = "func.func @product(%a: tensor<{a}>, %b: tensor<{b}>) -> tensor<{c}>"
UPSTREAM = [
    "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion"
    "=identity-layout-map",
    "--expand-strided-metadata",
    "--convert-func-to-llvm=use-bare-ptr-memref-call-conv",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
# Like logos-run, it prints the best time in 0.3 s. The result is the start of its allocation.
MAIN = r"""
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
void *product(const void *, const void *);
static _Alignas(64) float a[1 << 18], b[1 << 18];
static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}
int main(void) {
  for (int i = 0; i < 1 << 18; ++i)
    a[i] = b[i] = drand48() - 0.5;
  double best = 1e9;
  for (double first = now(), start; (start = now()) < first + 0.3;) {
    free(product(a, b));
    double taken = now() - start;
    best = taken < best ? taken : best;
  }
  printf("%g\n", best);
}"""


def run(*command: str | Path, text: str = "") -> str:
    return subprocess.check_output(command, input=text, text=True)


def compare(program: str, folder: Path) -> tuple[float, float, float]:
    """The median seconds of each, and the median of their ratios."""
    lowered = run(
        "mlir-opt", *UPSTREAM, text=run("logos-opt", "--logos-kernels-to-cpu", text=program)
    )
    (folder / "host.ll").write_text(run("mlir-translate", "--mlir-to-llvmir", text=lowered))
    (folder / "main.c").write_text(MAIN)
    sources = [folder / "host.ll", folder / "main.c"]
    run("clang", "-O2", "-Wno-override-module", *sources, "-o", folder / "host")
    rounds = []
    for _ in range(ROUNDS):
        ledger = folder / "runs.jsonl"
        run("logos-run", "-", "--bench", "--threads=1", "--ledger", ledger, text=program)
        alone = json.loads(ledger.read_text().splitlines()[-1])["run_seconds"]
        hosted = float(run(folder / "host"))
        rounds.append((hosted, alone, hosted / alone))
    hosted, alone, ratio = map(median, zip(*rounds, strict=True))
    return hosted, alone, ratio


def main() -> None:
    for element, total, zero in TYPES:
        for m, k, n in SHAPES:
            types = {"a": f"{m}x{k}x{element}", "b": f"{k}x{n}x{element}", "c": f"{m}x{n}x{total}"}
            program = (SIGNATURE + " {{" + PRODUCT).format(sum=total, zero=zero, **types)
            with tempfile.TemporaryDirectory() as folder:
                hosted, alone, ratio = compare(program, Path(folder))
            print(
                f"{element:3} {m}x{k}x{n}: {1e6 * hosted:.0f} us in the host,",
                f"{1e6 * alone:.0f} us in logos-run, {ratio:.3f} of its time",
                flush=True,
            )


if __name__ == "__main__":
    main()
