"""Times calls from Python of a kernel so small that the call is nearly the whole cost."""

from timeit import repeat

import numpy as np

import logos

DOT = """
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<f32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %c = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>)
                  outs(%zero : tensor<f32>) -> tensor<f32>
  return %c : tensor<f32>
}
"""
CALLS = 2000


def main() -> None:
    a, b, c = np.ones(8, np.float32), np.ones(8, np.float32), np.empty((), np.float32)
    names = {"logos": logos, "np": np, "a": a, "b": b, "c": c, "view": a.data}
    names.update(kernel=logos.compile(DOT), bound=logos.compile(DOT, bind={1: b}))
    for statement in [
        "kernel(a, b)",
        "kernel(a, b, out=c)",
        "bound(a, out=c)",
        "kernel(view, b)",
        "logos.einsum('i,i', a, b)",
        "np.einsum('i,i', a, b)",
    ]:
        seconds = min(repeat(statement, globals=names, number=CALLS, repeat=50)) / CALLS
        print(f"{statement:28}{seconds * 1e6:6.2f} us")


if __name__ == "__main__":
    main()
