"""Times the compiler on chains of layers, to show that it grows with their number and no faster."""

import subprocess
import time
from pathlib import Path

import logos

OPT = Path(logos.__file__).parents[2] / "bin" / "logos-opt"

LAYER = """
  %p{i} = linalg.matmul ins(%x{i}, %w : !x, !w) outs(%zero : !x) -> !x
  %s{i} = linalg.add ins(%p{i}, %x{i} : !x, !x) outs(%zero : !x) -> !x
  %x{next} = linalg.max ins(%s{i}, %zero : !x, !x) outs(%zero : !x) -> !x"""


def program(layers: int) -> str:
    """Residual layers with a ReLU."""
    body = "".join(LAYER.format(i=i, next=i + 1) for i in range(layers))
    return f"""
!x = tensor<16x64xf32>
!w = tensor<64x64xf32>
func.func @main(%x0: !x, %w: !w) -> !x {{
  %zero = arith.constant dense<0.0> : !x{body}
  return %x{layers} : !x
}}"""


def timed(text: str, *passes: str) -> tuple[str, float]:
    """Returns what logos-opt prints, and the seconds that it takes."""
    start = time.perf_counter()
    run = subprocess.run([OPT, *passes], input=text, capture_output=True, text=True, check=True)
    return run.stdout, time.perf_counter() - start


def main() -> None:
    print("| Layers | Linalg to logos | Parse and verify | Logos to linalg | Whole compile |")
    print("|---:|---:|---:|---:|---:|")
    for layers in (250, 1000, 4000):
        text = program(layers)
        chains, converting = timed(text, "--convert-linalg-to-logos")
        seconds = [converting, timed(chains)[1], timed(chains, "--convert-logos-to-linalg")[1]]
        start = time.perf_counter()
        logos.compile(text)
        seconds.append(time.perf_counter() - start)
        print(f"| {layers} | " + " | ".join(f"{s:.2f} s" for s in seconds) + " |")


if __name__ == "__main__":
    main()
