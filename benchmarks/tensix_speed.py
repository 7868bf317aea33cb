"""Times the Tensix simulator beside the CPU target's f32 Avx2 matmul, in one interleaved run."""

import math
import time

import ml_dtypes
import numpy as np
from tensix_accuracy import product

import logos

M, N, K = 1024, 1024, 2048
ROUNDS = 5


def main() -> None:
    rng = np.random.default_rng(0)
    wide = [rng.standard_normal(shape, np.float32) for shape in ((M, K), (K, N))]
    narrow = [array.astype(ml_dtypes.bfloat16) for array in wide]
    runs = {
        "cpu, Avx2": (logos.compile(product(M, K, N, "f32", "f32"), tier="avx2", threads=1), wide)
    }
    for threads in (1, 2):
        text = product(M, K, N, "bf16", "f32")
        kernel = logos.compile(text, "tensix", fidelity="HiFi4", threads=threads)
        runs[f"tensix, HiFi4, {threads} thread(s)"] = kernel, narrow

    wall, cpu = dict.fromkeys(runs, math.inf), dict.fromkeys(runs, math.inf)
    for _ in range(ROUNDS):
        for name, (kernel, arguments) in runs.items():
            start, used = time.perf_counter(), time.process_time()
            kernel(*arguments)
            wall[name] = min(wall[name], time.perf_counter() - start)
            cpu[name] = min(cpu[name], time.process_time() - used)
    for name in runs:
        ratios = (times[name] / times["cpu, Avx2"] for times in (wall, cpu))
        print(
            f"{name:28}{wall[name] * 1e3:6.0f} ms",
            "{:6.1f}x wall {:6.1f}x CPU time".format(*ratios),
        )


if __name__ == "__main__":
    main()
