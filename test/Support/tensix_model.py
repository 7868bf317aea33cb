"""Tensix's float matmul, as docs/tensix-numerics.md states it, in exact float64.

It shares nothing with the simulator, and knows neither tiles nor cores. Values must be finite, and
far from f32's limits.
"""

import numpy as np

PHASES = {"LoFi": 1, "HiFi2": 2, "HiFi3": 3, "HiFi4": 4}
BITS = {"f32": 24, "bf16": 8}
BLOCK_BITS = {"bfp8_b": 7, "bfp4_b": 3}


def exponent(x):
    return np.where(x == 0, -127, np.frexp(x)[1] - 1)


def away(x):
    return np.sign(x) * np.floor(np.abs(x) + 0.5)


def up(x):
    return np.floor(x + 0.5)


def keep(x, bits, rounding):
    unit = np.exp2(exponent(x) - bits + 1.0)
    return rounding(x / unit) * unit


def mvmul(d, a, b, phase, dst, wormhole):
    a_high, b_high = keep(a, 7, np.trunc), keep(b, 5, np.trunc)
    a_part = keep(a, 11, np.trunc) - a_high if phase & 2 else a_high
    b_part = keep(b, 10, np.trunc) - b_high if phase & 1 else b_high
    groups = []
    for k in (slice(0, 8), slice(8, 16)):
        exponents = exponent(a)[:, k, None] + exponent(b)[None, k] - (0, 5, 7, 12)[phase]
        top = np.where(a[:, k, None] * b[None, k] != 0, exponents, -127).max(1)
        quantum = np.exp2(top - 10.0)
        products = away(a_part[:, k, None] * b_part[None, k] / quantum[:, None])
        groups.append((top, products.sum(1) * quantum))

    unit = np.exp2(np.maximum(exponent(d), np.maximum(groups[0][0], groups[1][0])) - 23.0)
    coarse = 8192 if dst == "bf16" else 1
    total = sum(up(up(s / unit) / coarse) for _, s in groups) + away(away(d / unit) / coarse)
    total = np.where(wormhole & (total * coarse == -1), -(2.0**27), total * coarse)
    return keep(total * unit, BITS[dst], away)


def to_block_floats(w, name):
    """Each 16 of a row keep 7 bits, or 3, below the exponent of their largest."""
    bits = BLOCK_BITS[name]
    blocks = np.pad(w, ((0, 0), (0, -w.shape[1] % 16))).reshape(len(w), -1, 16)
    unit = np.exp2(exponent(blocks).max(2, keepdims=True) - bits + 1.0)
    aligned = np.trunc(blocks / unit * 2 ** (24 - bits)) / 2 ** (24 - bits)
    codes = np.clip(np.rint(aligned), 1 - 2**bits, 2**bits - 1)
    return (codes * unit).reshape(len(w), -1)[:, : w.shape[1]]


def convert(x, name):
    """As the host does."""
    x = x.astype(np.float64)
    if name in BLOCK_BITS:
        return to_block_floats(x, name)
    return keep(x, 8, np.rint) if name == "bf16" else x


def matmul(
    a,
    b,
    *,
    output,
    arch,
    fidelity,
    packer,
    k_block,
    dst,
    partial,
    reload,
    weights=None,
    activations=None,
):
    a, b = convert(a, activations), convert(b, weights)
    src = 8 if dst == "bf16" else 11
    a = keep(np.pad(a, ((0, 0), (0, -a.shape[1] % 32))), src, np.trunc)
    b = keep(np.pad(b, ((0, -len(b) % 32), (0, 0))), src, np.trunc)

    page = np.zeros((len(a), b.shape[1]))
    for first in range(0, len(b), k_block):
        last = first + k_block >= len(b)
        reloads = first > 0 and (packer == "No" or (packer == "InLocalMemory" and last))
        d = np.zeros_like(page)
        if reloads:
            d = page if (dst, reload) == ("f32", "Exact") else keep(page, src, np.trunc)
        for tile in range(first, min(first + k_block, len(b)), 32):
            for phase in range(PHASES[fidelity]):
                for k in (slice(tile, tile + 16), slice(tile + 16, tile + 32)):
                    d = mvmul(d, a[:, k], b[k], phase, dst, arch == "wormhole")
        bits = BITS[output if last else partial]
        packed = keep(d, bits, away)
        page = packed if reloads else keep(page + packed, bits, np.rint)
    return page
