# RUN: %python %s
"""Math needs no device library, and keeps to the bounds in docs/gpu.md."""

import itertools

import gpu
import gpu_math
import numpy as np
from ulps import ulps

rng = np.random.default_rng(0)
count = gpu_math.COUNT - 1
edges = [0, 1e-45, 1e-20, 0.5, 1, 2, 3, 2.5, 10, 89, 1e10, 3.4028235e38, np.inf, np.nan]
pairs = np.float32(list(itertools.product([*edges, *(-x for x in np.float32(edges))], repeat=2)))


def sample(first):
    """The edge cases, any bits at all, and numbers of everyday size."""
    bits = rng.integers(2**32, size=count // 2, dtype=np.uint32).view(np.float32)
    return np.concatenate([first, bits, rng.normal(0, 3, count)], dtype=np.float32)[:count]


x, y = sample(pairs[:, 0]), sample(pairs[:, 1])
n, m = (rng.integers(-9, 20, count, dtype=np.int32) for _ in range(2))
m[(m == 0) & (n < 0)] = 1
*results, powers = gpu.build(gpu_math.program())(x, y, n, m)

with np.errstate(all="ignore"):
    for (op, oracle, bound), found in zip(gpu_math.FUNCTIONS, results, strict=True):
        operands = [v.astype("f8") for name, v in [("%x", x), ("%y", y), ("%n", n)] if name in op]
        error = ulps(found, oracle(*operands))
        worst = error.argmax()
        print(f"{op}: {error[worst]:.3f} ulp")
        assert error[worst] <= bound, (op, [v[worst] for v in operands], found[worst])

negative = np.where(abs(m) == 1, m ** abs(n), 0)
np.testing.assert_array_equal(powers, np.where(n < 0, negative, m ** abs(n)))
