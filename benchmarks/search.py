"""Times vector search beside a loop that only reads, and sorts and updates beside PyTorch."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from racing import race, report, require
from streaming import build_reader

import logos

ROWS, DEPTH, KEPT = 1_000_000, 768, 10
SEARCH = f"""
!rows = tensor<{ROWS}x{DEPTH}xi8>
!scores = tensor<{ROWS}xi32>
func.func @search(%rows: !rows, %query: tensor<{DEPTH}xi8>)
    -> (tensor<{KEPT}xi32>, tensor<{KEPT}xi64>) {{
  %zero = arith.constant dense<0> : !scores
  %scores = linalg.matvec ins(%rows, %query : !rows, tensor<{DEPTH}xi8>)
                          outs(%zero : !scores) -> !scores
  %best, %places = logos.sort %scores dimension(0) descending
      : !scores -> tensor<{KEPT}xi32>, tensor<{KEPT}xi64>
  return %best, %places : tensor<{KEPT}xi32>, tensor<{KEPT}xi64>
}}"""


def search() -> None:
    rng = np.random.default_rng(0)
    rows, query = (rng.integers(-128, 128, shape, np.int8) for shape in ((ROWS, DEPTH), DEPTH))
    kernel, read = logos.compile(SEARCH, threads=1), build_reader()
    scores = np.concatenate([part @ query.astype(np.int32) for part in np.split(rows, 1000)])
    best, places = kernel(rows, query)
    require((places == np.argsort(-scores, kind="stable")[:KEPT]).all(), "the rows are the best")
    require((best == scores[places]).all(), "the scores are exact")
    require("scores are not stored" in kernel.explain(), "the top-k is fused")

    races = [race(partial(kernel, rows, query), partial(read, rows, n), 9) for n in (1, 2, 4, 8)]
    own, peer, ratio = min(races, key=lambda outcome: outcome[2])
    print(
        f"Top-{KEPT} of {ROWS} rows of {DEPTH} i8, on one thread: {1e3 * own:.1f} ms,",
        f"{rows.nbytes / own / 1e9:.1f} GB/s, and the fastest reading loop gives",
        f"{rows.nbytes / peer / 1e9:.1f}: {ratio:.0%}",
    )


def lines() -> None:
    import torch

    class Call(torch.nn.Module):  # type: ignore[misc]
        def __init__(self, function: Callable[..., Any]) -> None:
            super().__init__()
            self.forward = function

    torch.manual_seed(0)
    long, square, short = torch.randn(1 << 20), torch.randn(1024, 1024), torch.randn(16384, 64)
    owners, places = torch.randint(1024, (16384,)), torch.randint(1024, (1024, 1024))
    cases: dict[str, tuple[Callable[..., Any], tuple[Any, ...]]] = {
        "sort of 2^20": (lambda x: x.sort(stable=True), (long,)),
        "sort of 16384 x 64": (lambda x: x.sort(stable=True), (short,)),
        "top-50 of 2^20": (lambda x: x.topk(50), (long,)),
        "top-8 of 16384 x 64": (lambda x: x.topk(8), (short,)),
        "argmax of 2^20": (lambda x: x.argmax(), (long,)),
        "argmax of 1024 x 1024": (lambda x: x.argmax(1), (square,)),
        "cumsum of 1024 x 1024": (lambda x: x.cumsum(1), (square,)),
        "cumsum of its columns": (lambda x: x.cumsum(0), (square,)),
        "scatter_add of 1024 x 1024": (lambda x, at: x.scatter_add(1, at, x), (square, places)),
        "index_add of 16384 x 64": (lambda x, at: x[:1024].index_add(0, at, x), (short, owners)),
    }
    for name, (function, inputs) in cases.items():
        arrays = [each.numpy() for each in inputs]
        for threads in (1, 2):
            torch.set_num_threads(threads)
            kernel = logos.from_torch(Call(function), inputs, threads=threads)
            ours, theirs = kernel(*arrays), function(*inputs)
            ours, theirs = (each[0] if isinstance(each, tuple) else each for each in (ours, theirs))
            require(np.allclose(ours, theirs.numpy(), atol=1e-4), f"the {name} is PyTorch's")
            print(f"{name:27} {threads}T: ", end="")
            report(partial(kernel, *arrays), partial(function, *inputs), "PyTorch", rounds=5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["search", "lines"])
    {"search": search, "lines": lines}[parser.parse_args().benchmark]()
