"""The ops between a transformer's contractions, on tensors of three axes, and their NumPy forms."""

import numpy as np

LEAST = "0xFF800000"


def softmax(f, x):
    shifted = f.apply("arith.subf", "bij,bi->bij", x, f.reduce("maximumf", "bij->bi", x, LEAST))
    powers = f.apply("math.exp", "bij->bij", shifted)
    return f.apply("arith.divf", "bij,bi->bij", powers, f.reduce("addf", "bij->bi", powers, 0.0))


def mean(f, x):
    count = f.splat(float(x.shape[-1]), (), x.element)
    return f.apply("arith.divf", "bi,->bi", f.reduce("addf", "bij->bi", x, 0.0), count)


def scale_rows(f, x, variance, gain):
    unit = f.apply("arith.mulf", "bij,bi->bij", x, f.apply("math.rsqrt", "bi->bi", variance))
    return f.apply("arith.mulf", "bij,j->bij", unit, gain)


def rms_norm(f, x, gain):
    return scale_rows(f, x, mean(f, f.apply("arith.mulf", "bij,bij->bij", x, x)), gain)


def layer_norm(f, x, gain):
    return rms_norm(f, f.apply("arith.subf", "bij,bi->bij", x, mean(f, x)), gain)


def wide_layer_norm(f, x, gain):
    """As torch-mlir writes it, with the variance in f64. Also gives the means."""
    wide = f.cast("extf", x, "f64")
    means = mean(f, wide)
    centred = f.apply("arith.subf", "bij,bi->bij", wide, means)
    variance = mean(f, f.apply("arith.mulf", "bij,bij->bij", centred, centred))
    centred, variance = f.cast("truncf", centred, "f32"), f.cast("truncf", variance, "f32")
    return scale_rows(f, centred, variance, gain), means


def rope(f, x, cos, sin):
    batch, length, half = *x.shape[:2], x.shape[2] // 2
    left, right = (f.slice(x, [0, 0, at], [batch, length, half], [1, 1, 1]) for at in (0, half))
    turned = f.concat(2, f.apply("arith.negf", "bij->bij", right), left)
    terms = (f.apply("arith.mulf", "bij,ij->bij", *pair) for pair in [(x, cos), (turned, sin)])
    return f.apply("arith.addf", "bij,bij->bij", *terms)


def expect_softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def expect_rms_norm(x, gain):
    return x / np.sqrt((x * x).mean(-1, keepdims=True)) * gain


def expect_layer_norm(x, gain):
    return (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True) * gain


def expect_rope(x, cos, sin):
    left, right = np.split(x, 2, -1)
    return x * cos + np.concatenate([-right, left], -1) * sin
