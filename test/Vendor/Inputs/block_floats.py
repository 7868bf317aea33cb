"""Compares the two roundings to block floats, on f32 weights and on bf16 ones, which often tie."""

import ml_dtypes
import numpy as np
import tensix_model
import ttnn

rng = np.random.default_rng(0)
wide = rng.standard_normal((64, 256)) * np.exp2(rng.integers(-9, 9, (64, 256)))
for dtype in (np.float32, ml_dtypes.bfloat16):
    weights = wide.astype(dtype).astype(np.float32)
    for name, stored in (("bfp8_b", ttnn.bfloat8_b), ("bfp4_b", ttnn.bfloat4_b)):
        packed = ttnn.Tensor(weights, stored, layout=ttnn.TILE_LAYOUT)
        found = ttnn.to_dtype(packed, ttnn.float32).to_numpy()
        np.testing.assert_array_equal(found, tensix_model.convert(weights, name))
