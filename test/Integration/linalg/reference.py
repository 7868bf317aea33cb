# RUN: %python %s
"""The reference itself matches NumPy on those programs."""

import math
from pathlib import Path

import ml_dtypes
import numpy as np

import logos

random = np.random.default_rng(0)


def real(*shape, dtype=np.float32):
    return random.uniform(-1, 1, shape).astype(dtype)


def byte(*shape):
    return random.integers(-128, 128, shape, np.int8)


def softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def gelu(x):
    return x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2


def conv(image, weights):
    windows = np.lib.stride_tricks.sliding_window_view(image, (3, 3), (2, 3))
    return np.einsum("nchwij,fcij->nfhw", windows[:, :, ::2, ::2], weights)


bf16 = ml_dtypes.bfloat16
CASES = {
    "attention_f32": (
        [real(2, 12, 16), real(2, 20, 16), real(2, 20, 8)],
        lambda q, k, v: softmax(q @ k.mT / 4) @ v,
    ),
    "batch_matmul_reshaped_f32": ([real(2, 3, 10, 16), real(2, 3, 16, 12)], np.matmul),
    "contract_bf16": (
        [real(3, 8, 32, dtype=bf16), real(16, 32, dtype=bf16)],
        lambda x, w: x @ w.T,
    ),
    "dot_i8": ([byte(257), byte(257)], np.dot),
    "matmul_unsigned_i8": ([byte(8, 48), byte(48, 16)], lambda a, b: (a % 256) @ (b % 256)),
    "mlp_gelu_f32": (
        [real(8, 24), real(40, 24), real(40), real(12, 40), real(12)],
        lambda x, w1, b1, w2, b2: gelu(x @ w1.T + b1) @ w2.T + b2,
    ),
    "quantized_matmul_i8": ([byte(9, 40), byte(40, 18)], lambda a, b: (a + 128) @ (b - 11)),
    "result_used_twice_f32": (
        [real(12, 20), real(20, 16), real(16, 16)],
        lambda x, w1, w2: np.maximum(x @ w1, 0) @ w2 + x @ w1,
    ),
    "softmax_decomposed_f32": ([real(6, 50)], softmax),
    "conv_f32": ([real(1, 3, 11, 11), real(4, 3, 3, 3)], conv),
    "untouched_max_plus_f32": ([real(8, 12), real(12, 10)], lambda a, b: (a[..., None] + b).max(1)),
    "zero_reduction_f32": ([real(3, 0), real(0, 5)], lambda a, b: a @ b + 2.5),
}

for name, (inputs, oracle) in CASES.items():
    kernel = logos.compile(Path(__file__).parent / "Inputs" / f"{name}.mlir", "reference")
    expected = oracle(*(array.astype(np.float64) for array in inputs))
    np.testing.assert_allclose(kernel(*inputs), expected, rtol=0, atol=1e-5, err_msg=name)

# Summed in bf16, these ones would stop growing at 256.
kernel = logos.compile(
    """func.func @dot(%a: tensor<1024xbf16>, %c: tensor<bf16>) -> tensor<bf16> {
      %r = linalg.dot ins(%a, %a : tensor<1024xbf16>, tensor<1024xbf16>)
                      outs(%c : tensor<bf16>) -> tensor<bf16>
      return %r : tensor<bf16>
    }""",
    "reference",
)
assert kernel(np.ones(1024, bf16), 0.0) == 1024
