# RUN: %python %s
"""Every op and dtype that may reach torch-mlir gives PyTorch's values, on awkward operands."""

import math

import modules
import torch
from torch.nn import functional as F

from logos._torch import primitives
from logos._torch.writer import get_stored

FLOATS = [torch.float32, torch.float64]
NARROW = [torch.float16, torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2]
INTEGERS = [torch.int8, torch.int16, torch.int32, torch.int64]
exercised = set()
apply = primitives.apply


def spy(op, dtype, *rest):
    exercised.add((op, get_stored(dtype)))
    return apply(op, dtype, *rest)


primitives.apply = spy


def list_edges(dtype):
    if dtype == torch.bool:
        return torch.tensor([False, True])
    if dtype.is_floating_point:
        numbers = [
            0.0,
            -0.0,
            0.1,
            0.5,
            -0.75,
            1,
            -1,
            1.5,
            2.5,
            -3,
            7,
            math.inf,
            -math.inf,
            math.nan,
        ]
        return torch.tensor(numbers, dtype=torch.float64).to(dtype)
    limits = torch.iinfo(dtype)
    numbers = [0, 1, 2, 7, limits.bits - 1, limits.bits, limits.max - 1, limits.max]
    return torch.tensor(numbers + ([-1, -2, -7, limits.min + 1] if limits.min else []), dtype=dtype)


def draw(dtype, *shape):
    if dtype.is_floating_point:
        return torch.randn(shape).to(dtype)
    return (
        torch.randint(0, 2, shape).bool()
        if dtype == torch.bool
        else torch.randint(-100, 100, shape).to(dtype)
    )


def compute(column, row, divisor):
    """On every pair of edge values."""
    a, b = column, row
    results = [a + b, a - b, a * b, a == b, a != b, a < b, a <= b, a > b, a >= b]
    results += [torch.maximum(a, b), torch.minimum(a, b), b.abs(), -b, b.relu(), b.sign()]
    results += [a // divisor, a % divisor, a.fmod(divisor), a.div(divisor, rounding_mode="trunc")]
    if not a.is_floating_point():
        return [*results, a & b, a | b, a ^ b, ~b, a << b, a >> b, b**5, a / b]
    results += [getattr(torch, name)(b) for name in primitives.FUNCTIONS]
    return [*results, a / b, a**b, a.atan2(b), b.floor(), b.ceil(), b.round(), b.trunc(), 1 / b]


def fold(x, edges):
    results = [x.sum(1), x.sum((0, 2)), x[:, :2].prod(1), x.any(1), (x > 0).all(0)]
    for each in (x, edges, edges[:-1]):
        results += [each.amax(0), each.amin(-1), each.argmax(0), each.argmin(-1)]
    return results


def multiply(x, matrix):
    results = [x[0] @ matrix, x @ x.mT, torch.bmm(x, x.mT), x[None] @ matrix]
    if x.dtype not in (*FLOATS, torch.int64):
        return results
    image, filters = x.repeat(2, 1, 1)[None], x.reshape(10, 3, 2, 1)
    return [
        *results,
        F.conv1d(x, x[:, :, :2], stride=2, padding=1),
        F.conv1d(x, x[:2, :2, :2], groups=2),
        F.conv2d(image, filters, groups=2, stride=(1, 2), padding=(0, 1)),
        F.conv2d(image, x.flatten()[:24].view(6, 1, 2, 2), groups=6),
        F.conv2d(image, x.flatten()[:48].view(12, 1, 2, 2), groups=6, stride=2),
        F.conv3d(image[None], x[None, None, :2, :2, :3], padding=1),
    ]


def move(x, index, mask):
    return (
        x.permute(2, 0, 1),
        x[:, :1].expand(2, 3, 4, 5),
        torch.cat([x, x[:, :2]], 1),
        F.embedding(index, x[0]),
        x.index_select(1, index[0]),
        x[index - 3, :, index],
        x.gather(2, index[None]) if x.itemsize > 1 or not x.is_floating_point() else x,
        torch.where(mask, x, x[0]),
    )


def convert(x, finite):
    """To every dtype. A float that no integer holds has no defined conversion."""
    floats = [x.to(dtype) for dtype in (*FLOATS, *NARROW, torch.bool)]
    return floats + [finite.to(dtype) for dtype in (*INTEGERS, torch.uint8)]


for dtype in (*FLOATS, *NARROW, *INTEGERS, torch.uint8, torch.bool):
    print(dtype, flush=True)
    edges, x = list_edges(dtype), draw(dtype, 3, 4, 5)
    steps = [
        (move, (x, torch.randint(3, (2, 3)), draw(torch.bool, 4, 5))),
        (convert, (edges, (draw(torch.float32, 30) * 9).abs().to(dtype))),
    ]
    if dtype == torch.bool:
        steps += [(lambda a, b: (a & b, a | b, a ^ b, ~a, a + b, a < b), (edges[:, None], edges))]
    elif dtype not in NARROW[2:]:
        divisor = edges if dtype.is_floating_point else edges[1:]
        steps += [(compute, (edges[:, None], edges, divisor)), (fold, (x, edges))]
        steps += [(multiply, (x, draw(dtype, 5, 6)))]
    for function, inputs in steps:
        modules.agree(function, inputs)
    # Only a dynamic batch is not flattened first.
    if dtype in (*FLOATS, *INTEGERS[2:]):
        a, b = draw(dtype, 3, 2, 4, 5), draw(dtype, 2, 5, 3)
        batch, heads = torch.export.dims("batch", "heads")
        for shapes in (({0: batch}, None), ({0: batch, 1: heads}, {0: heads})):
            modules.agree(torch.matmul, (a, b), (a[:1], b), dynamic_shapes={"inputs": shapes})

listed = {(op, dtype) for op, dtypes in primitives.ALLOWED.items() for dtype in dtypes}
assert listed == exercised, sorted(map(str, listed ^ exercised))
