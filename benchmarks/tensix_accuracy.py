"""Prints the accuracy table of docs/tensix-numerics.md, from the simulator."""

import ml_dtypes
import numpy as np

import logos

M, K, N = 64, 4096, 64
FIDELITIES = ("LoFi", "HiFi2", "HiFi3", "HiFi4")
# dst, packer, partial, reload
ROWS = [
    ("bf16", "No", "bf16", None),
    ("bf16", "InLocalMemory", "bf16", None),
    ("bf16", "InLocalMemory", "f32", None),
    ("bf16", "IntoTheOutput", None, None),
    ("f32", "No", "bf16", None),
    ("f32", "No", "f32", "Tf32"),
    ("f32", "InLocalMemory", "bf16", None),
    ("f32", "InLocalMemory", "f32", "Tf32"),
    ("f32", "No", "f32", "Exact"),
    ("f32", "InLocalMemory", "f32", "Exact"),
    ("f32", "IntoTheOutput", None, None),
]


def product(m: int, k: int, n: int, element: str, output: str) -> str:
    a, b, c = (
        f"tensor<{shape}>"
        for shape in (f"{m}x{k}x{element}", f"{k}x{n}x{element}", f"{m}x{n}x{output}")
    )
    return f"""func.func @main(%a: {a}, %b: {b}) -> {c} {{
      %zero = arith.constant dense<0.0> : {c}
      %c = linalg.matmul ins(%a, %b : {a}, {b}) outs(%zero : {c}) -> {c}
      return %c : {c}
    }}"""


def main() -> None:
    rng = np.random.default_rng(0)
    a, b = (rng.standard_normal(shape).astype(ml_dtypes.bfloat16) for shape in ((M, K), (K, N)))
    exact = a.astype(np.float64) @ b.astype(np.float64)

    def measure(output: str, row: tuple[str | None, ...], fidelity: str) -> str:
        dst, packer, partial, reload = row
        kernel = logos.compile(
            product(M, K, N, "bf16", output),
            "tensix",
            k_block=64,
            fidelity=fidelity,
            dst=dst,
            packer=packer,
            partial=partial,
            reload=reload,
        )
        error = np.linalg.norm(kernel(a, b).astype(np.float64) - exact) / np.linalg.norm(exact)
        return f"{1000 * error:#.2g}".rstrip(".")

    print("| `dst` | `packer` | `partial` | `reload` |", " | ".join(FIDELITIES), "|")
    print("|---" * 8 + "|")
    for row in ROWS:
        cells = [f"{measure('bf16', row, f)} / {measure('f32', row, f)}" for f in FIDELITIES]
        print("|", " | ".join([knob or "-" for knob in row] + cells), "|")


if __name__ == "__main__":
    main()
