"""The arithmetic of a quantised layer, in NumPy, as docs/quantising.md defines it."""

import numpy as np

F = np.float32


def split(matrix, group, multiple):
    """[rows, groups, pitch], where each group ends in zeros up to a `multiple`; and its size."""
    rows, depth = matrix.shape
    size = min(group or depth, depth)
    whole = np.pad(matrix.astype(F), [(0, 0), (0, -depth % size)]).reshape(rows, -1, size)
    return np.pad(whole, [(0, 0), (0, 0), (0, -size % multiple)]), size


def mask(real, bits, addend=0):
    return ((real.view(np.uint32) + np.uint32(addend)) & np.uint32(bits)).view(F)


def list_trials(groups, size, bits, for_integers):
    """The scale that just holds each group, and those that are tried."""
    peak = mask(np.abs(groups).max(2), 0x7FFFFFFE)
    base = np.maximum(peak, F(2**-100)) / F(127 if bits == 8 else 8)
    if bits == 8:
        if for_integers:
            squares = (np.square(groups / base[..., None]) * F(16)).astype(int) + 1
            most = squares.reshape(*peak.shape, -1, 16).sum(3).max(2).astype(F)
            base = base * np.maximum(np.sqrt(most / F(16)) / F(213), F(1))
        return base, [mask(base, 0xFFFF0000, trial * 0x10000 + 0xFFFF) for trial in range(8)]
    base = np.where((mask(groups.min(2), 0x7FFFFFFE) == peak) & (groups.min(2) < 0), base, -base)
    first, steps = (55, 64) if size <= 32 else (28, 40) if size <= 256 else (15, 28)
    factors = [F(first + trial) / F(steps) for trial in range(15)] + [F(8 / 7)]
    return base, [mask(base * factor, 0xFFFF0000, 0x8000) for factor in factors]


def round_weights(weights, bits, group=32, for_integers=False):
    """The codes of finite N x K weights as [N, groups, pitch], and their scales."""
    groups, size = split(weights, group, 32 if for_integers else 1)
    base, trials = list_trials(groups, size, bits, for_integers)

    def find_codes(scales):
        return np.rint((groups / scales[..., None]).clip(*(-8, 7) if bits == 4 else (-127, 127)))

    grain = np.abs(groups / base[..., None]) * F(1024) if bits == 4 else F(4096)

    def rank(scales):
        misses = groups / scales[..., None] - find_codes(scales)
        error = (np.square(misses) * grain).astype(int).sum(2).astype(F)
        high = mask(error * np.square(scales / base), 0xFFFF0000).view(np.uint32)
        return high | scales.view(np.uint32) >> 16

    scales = (np.min([rank(each) for each in trials], 0) << 16).view(F)
    return find_codes(scales).astype(int), scales


def dequantize(weights, bits, group=32, for_integers=False):
    codes, scales = round_weights(weights, bits, group, for_integers)
    size = min(group or weights.shape[1], weights.shape[1])
    whole = (codes.astype(F) * scales[..., None])[..., :size]
    return whole.reshape(len(weights), -1)[:, : weights.shape[1]]


def round_rows(rows, group):
    """The values of finite M x K activations as [M, blocks, 32], and the blocks' scales."""
    x = split(rows, group, 32)[0].reshape(len(rows), -1, 2, 2, 8)
    peak = np.maximum(np.maximum(np.abs(x).max((3, 4)), np.abs(x.sum(3)).max(3)), F(2**-100))
    squares = np.square(x * (F(1) / peak)[..., None, None]).reshape(*peak.shape, 16)
    for apart in (8, 4, 2, 1):
        squares = squares[..., :apart] + squares[..., apart:]
    need = peak * np.maximum(np.sqrt(squares[..., 0]) * (F(1) / F(150)), F(1) / F(127))
    scales = need.max(2) * F(1 / 128)
    multipliers = np.floor(np.minimum(need / scales[..., None], F(127))) + F(1)
    codes = np.rint(x * (F(1) / (multipliers * scales[..., None]))[..., None, None]).astype(int)
    assert np.abs(codes).max() <= 127 and np.abs(codes.sum(3)).max() <= 128
    assert np.square(codes).sum((3, 4)).max() <= 152**2
    return (codes * multipliers.astype(int)[..., None, None]).reshape(len(rows), -1, 32), scales


def fuse(a, b, c):
    return (a.astype(np.longdouble) * b + c).astype(F)


def multiply_codes(rows, codes, scales, group):
    """Activations in i8, times weights that are codes and scales."""
    values, row_scales = round_rows(rows, group)
    blocks = codes.reshape(len(codes), -1, 32)
    scales = np.repeat(scales, blocks.shape[1] // scales.shape[1], 1)
    sums = np.zeros((len(rows), len(codes)), F)
    for block in range(blocks.shape[1]):
        terms = (values[:, block] @ blocks[:, block].T).astype(F) * scales[:, block]
        sums = fuse(terms, row_scales[:, block, None], sums)
    return sums


def multiply(rows, weights, bits, group=32, integers=False):
    """`rows` times the transpose of `weights`, bit for bit."""
    if integers:
        return multiply_codes(rows, *round_weights(weights, bits, group, True), group)
    sums = np.zeros((len(rows), len(weights)), F)
    for x, w in zip(rows.astype(F).T, dequantize(weights, bits, group).T, strict=True):
        sums = fuse(x[:, None], w, sums)
    return sums
