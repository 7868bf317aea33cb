"""Measures the error of an f32 result."""

import numpy as np


def ulps(actual, exact):
    """Infinite wherever a NaN, an infinity or the sign of a zero disagrees."""
    rounded = exact.astype(np.float32)
    unit = np.exp2(np.maximum(np.floor(np.log2(np.abs(exact))), -126) - 23)
    error = np.where(np.isfinite(rounded), np.abs(actual - exact) / unit, np.inf)
    error[np.isnan(error) | (np.signbit(actual) != np.signbit(rounded))] = np.inf
    error[(actual == exact) & (np.signbit(actual) == np.signbit(exact))] = 0
    error[np.isinf(rounded) & (actual == rounded)] = 0
    error[np.isnan(actual) & np.isnan(exact)] = 0
    return error
