"""Compares the two roundings to bfp8_b, on f32 weights and on bf16 ones, which often tie."""

import ml_dtypes
import numpy as np
import tensix_model
import ttnn

rng = np.random.default_rng(0)
wide = rng.standard_normal((64, 256)) * np.exp2(rng.integers(-9, 9, (64, 256)))
for dtype in (np.float32, ml_dtypes.bfloat16):
    weights = wide.astype(dtype).astype(np.float32)
    packed = ttnn.Tensor(weights, ttnn.bfloat8_b, layout=ttnn.TILE_LAYOUT)
    found = ttnn.to_dtype(packed, ttnn.float32).to_numpy()
    np.testing.assert_array_equal(found, tensix_model.to_bfp8(weights.astype(np.float64)))
