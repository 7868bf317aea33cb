"""Times a linear layer with bias and GELU beside its bare matmul, interleaved."""

from collections.abc import Callable
from statistics import median
from timeit import timeit

import numpy as np

import logos

M, N, K = 128, 3072, 768

LAYER = """
!x = tensor<{m}x{k}xf32>
!w = tensor<{k}x{n}xf32>
!y = tensor<{m}x{n}xf32>
func.func @layer(%x: !x, %w: !w, %bias: tensor<{n}xf32>) -> !y {{
  %zero = arith.constant dense<0.0> : !y
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1.0 : f32
  %sqrt2 = arith.constant 1.41421354 : f32
  %product = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !y) -> !y
  %gelu = linalg.generic {{
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}}
      ins(%product, %bias : !y, tensor<{n}xf32>) outs(%zero : !y) {{
  ^bb0(%sum: f32, %b: f32, %unused: f32):
    %v = arith.addf %sum, %b : f32
    %z = arith.divf %v, %sqrt2 : f32
    %erf = math.erf %z : f32
    %twice = arith.addf %erf, %one : f32
    %cdf = arith.mulf %twice, %half : f32
    %y = arith.mulf %v, %cdf : f32
    linalg.yield %y : f32
  }} -> !y
  return %{result} : !y
}}
"""


def prepare(result: str) -> Callable[[], object]:
    """Returns a call of the layer that ends at the value named `result`."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((M, K), np.float32)
    weights = rng.standard_normal((K, N), np.float32) / np.float32(K**0.5)
    bias = rng.standard_normal(N, np.float32)
    text = LAYER.format(m=M, n=N, k=K, result=result)
    kernel = logos.compile(text, tier="avx2", threads=1, bind={1: weights, 2: bias})
    out = kernel(x)
    return lambda: kernel(x, out=out)


def main() -> None:
    bare, fused = prepare("product"), prepare("gelu")
    # Neighbours in time share the machine's load, so each pair gives a ratio.
    pairs = [(timeit(bare, number=1), timeit(fused, number=1)) for _ in range(300)]
    print(f"{M}x{N}x{K}: the matmul takes {median(first for first, _ in pairs) * 1e3:.2f} ms")
    print(f"With bias and GELU: {median(second / first for first, second in pairs):.3f}x")


if __name__ == "__main__":
    main()
