"""Discrete Fourier transforms. A long one is split into short ones, which are matrix products."""

import math

import torch

from logos._torch import layout, pairs
from logos._torch.pairs import Complex
from logos._torch.rules.products import multiply
from logos._torch.rules.registry import complex_rule, rule
from logos._torch.values import Value, cast, divide_toward_zero, where, widen
from logos._torch.writer import DType, Refusal, Size, Type

# The longest transform that is not split, and the longest that need not be.
_SHORT, _LONGEST_PRIME = 64, 4096


def _get_roots(rows: int, columns: int, turn: int, dtype: DType) -> Complex:
    """The root of unity that is 1 / `turn` of the way round, to the power of row times column."""
    powers = layout.count(rows, 1) * layout.count(columns)
    powers = powers - divide_toward_zero(powers, abs(turn)) * abs(turn)
    roots = pairs.rotate(cast(powers, torch.float64) * (2 * math.pi / turn))
    return roots.map(lambda part: cast(part, dtype))


def _reshape(z: Complex, *shape: Size) -> Complex:
    return z.map(lambda part: layout.reshape(part, shape))


def _transform(z: Complex, dim: int, sign: int) -> Complex:
    length, last = z.shape[dim], len(z.shape) - 1
    if not isinstance(length, int):
        raise Refusal("the length of its transform is dynamic")
    z = z.map(lambda part: layout.move_dim(part, dim, last))
    batch, dtype = z.shape[:-1], z.real.dtype
    factors = [each for each in range(2, math.isqrt(length) + 1) if length % each == 0]
    if length > _SHORT and factors:
        height = factors[-1]
        width = length // height
        z = _transform(_reshape(z, *batch, height, width), last, sign)
        z = _transform(z * _get_roots(height, width, sign * length, dtype), last + 1, sign)
        z = z.map(lambda part: layout.move_dim(part, last, last + 1))
    elif length > _LONGEST_PRIME:
        raise Refusal(f"its length has the prime factor {length}, which is over {_LONGEST_PRIME}")
    elif length > 1:
        roots = _get_roots(length, length, sign * length, dtype)
        z = _reshape(z, math.prod(batch), length).multiply(multiply, roots)
    return _reshape(z, *batch, length).map(lambda part: layout.move_dim(part, last, dim))


def _normalize(z: Complex, dims: list[int], mode: int) -> Complex:
    """Divides by nothing, by the root of the number of terms, or by that number."""
    return z * math.prod(z.shape[dim] for dim in dims) ** (-mode / 2) if mode else z


@rule("_fft_c2c")
@complex_rule("_fft_c2c")
def _fft_c2c(out: Type, z: Complex, dims: list[int], mode: int, forward: bool) -> Complex:
    z = z.map(widen)
    for dim in dims:
        z = _transform(z, dim, -1 if forward else 1)
    return _normalize(z, dims, mode)


@rule("_fft_r2c")
@complex_rule("_fft_r2c")
def _fft_r2c(out: Type, x: Value, dims: list[int], mode: int, is_halved: bool) -> Complex:
    z = _fft_c2c(out, pairs.convert(x, x.dtype), dims, mode, True)
    return z.map(lambda part: layout.take_slice(part, dims[-1], 0, out.shape[dims[-1]]))


@rule("_fft_c2r")
@complex_rule("_fft_c2r")
def _fft_c2r(out: Type, z: Complex, dims: list[int], mode: int, length: Size) -> Value:
    z, dim = _fft_c2c(out, z, dims[:-1], 0, False), dims[-1]
    # The upper half is the conjugate of the lower, in reverse.
    places = layout.positions(out, dim)
    is_upper = places * 2 > length
    sources = layout.flatten(where(is_upper, length - places, places))
    z = z.map(lambda part: layout.select_along(part, dim, sources))
    z = Complex(z.real, where(is_upper, -z.imag, z.imag))
    return _normalize(_transform(z, dim, 1), dims, mode).real
