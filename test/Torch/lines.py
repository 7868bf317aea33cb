# RUN: %python %s
"""Sorts, running folds, index updates and complex values, as models use them."""

import math

import torch
from modules import Call, agree, check
from runs import refusal
from torch import nn, randn, tensor
from torch.nn import functional as F

import logos

NAN = math.nan


def ties_keep_their_order():
    x = tensor([[2.0, NAN, -0.0, 2.0, 0.0, NAN, -math.inf], [1, 1, 1, 1, 0, 1, 1]])
    agree(lambda x: (x.sort(stable=True), x.sort(dim=0, descending=True, stable=True)), (x,))
    agree(lambda x: (x.to(torch.uint8).sort(stable=True), (x > 0).argsort(stable=True)), (x[1],))
    assert logos.from_torch(Call(lambda x: x.topk(3)[1]), x)(x).tolist() == [[1, 5, 0], [0, 1, 2]]
    y = randn(3, 9)
    agree(lambda y: (y.topk(2, 0, False), y.kthvalue(3), y.median(1), y.quantile(0.3, 1)), (y,))
    long = randn(2, 40_000).round()
    long[1, [77, 39_000]] = NAN
    agree(lambda x: (x.argmax(1), x.min(1), x.nan_to_num().long().argmin()), (long,), threads=2)


def sampling_takes_any_length():
    def keep_nucleus(logits):
        ordered, order = logits.softmax(-1).sort(descending=True)
        is_out = ordered.cumsum(-1) - ordered > 0.8
        return logits.masked_fill(is_out.scatter(1, order, is_out), -math.inf), logits.topk(2)

    for most in ({}, {"max": 400}):
        dims = {0: torch.export.Dim("rows", **most), 1: torch.export.Dim("words", min=2, **most)}
        kernel = agree(keep_nucleus, (randn(3, 20),), dynamic_shapes={"inputs": (dims,)})
        check(kernel, keep_nucleus, (randn(2, 300),))
    text = logos.export_torch(Call(keep_nucleus), randn(3, 20))
    check(logos.compile(text, target="reference"), keep_nucleus, (randn(3, 20),))


def updates_are_checked():
    def update(x, at, rows):
        grid = x.clone()
        grid[at, :, at] = rows[:, :, 0]
        return (
            x.index_add(0, at, rows, alpha=2),
            x.index_reduce(0, at, rows, "mean", include_self=False),
            x.index_put((at[:, None], at), rows[0, 0], accumulate=True),
            x.scatter_reduce(2, at.view(1, 1, 3), rows, "amax"),
            grid,
        )

    x, rows = randn(4, 5, 6), randn(3, 5, 6)
    kernel = agree(update, (x, tensor([3, 0, 2]), rows))
    assert "out-of-bounds" in refusal(kernel, x, tensor([3, 0, 4]), rows)
    kernel = agree(lambda x, i, j: x.index_put((i, j), x[0, 0]), (x, tensor([0]), tensor([-1])))
    for i, j in ((0, 5), (1, -6), (2**62, 0)):
        assert "out-of-bounds" in refusal(kernel, x, tensor([i]), tensor([j]))


def a_cache_is_updated_in_place():
    class Cache(nn.Module):
        def __init__(self):
            super().__init__()
            self.keys = nn.Buffer(torch.zeros(2, 50, 8))

        def forward(self, at, keys):
            self.keys.index_copy_(1, at, keys)
            return self.keys.sum(1)

    calls = [(tensor([step]), randn(2, 1, 8)) for step in (3, 49, 3)]
    agree(Cache(), *calls)


def search_stores_no_scores():
    rows, query = (
        torch.randint(-128, 128, shape, dtype=torch.int8) for shape in ((999, 64), (64,))
    )
    for function, inputs in (
        (lambda rows, query: (rows.int() @ query.int()).topk(10), (rows, query)),
        (lambda rows, query: (query[None].int() @ rows.int().T).topk(10), (rows, query)),
        (
            lambda rows, query: (rows @ query * 0.5).topk(3, largest=False),
            (randn(999, 64), randn(64)),
        ),
    ):
        report = agree(function, inputs).explain()
        assert "scores are not stored" in report, report


def complex_values_stay_inside():
    class Rope(nn.Module):
        def __init__(self):
            super().__init__()
            angles = torch.outer(torch.arange(40.0), 0.9 ** torch.arange(4.0))
            self.turns = nn.Buffer(torch.polar(torch.ones_like(angles), angles))

        def forward(self, x, angles):
            z = torch.view_as_complex(x.float().reshape(*x.shape[:-1], -1, 2))
            z = z * self.turns[: x.shape[1], None] * torch.polar(angles.abs(), angles)
            return torch.view_as_real(z).flatten(3).type_as(x)

    length = {1: torch.export.Dim("length", max=39)}
    calls = [(randn(2, n, 3, 8).bfloat16(), randn(4)) for n in (5, 9)]
    agree(Rope(), *calls, dynamic_shapes=(length, None))

    def compute(a, b):
        z, w = torch.complex(a, b), torch.exp(1j * a) + 2
        results = [z / w, 1 / z, z.conj() - 3j, z @ w.T, z**2, z**w, z.sqrt(), z.log(), z.sin()]
        results += [z.cos(), z.sgn(), z.sum(0), z.mean(), z.cumsum(1), z[tensor([2, 0])].T, -z]
        results += [torch.cat([z, a]), F.pad(z, (1, 0)), torch.where(a > 0, z, b), F.linear(z, w)]
        results += [z.to(torch.complex128), z.conj() * b, z + torch.zeros_like(z), z.split(2)[1]]
        parts = [torch.view_as_real(each.resolve_conj()) for each in results]
        return *parts, z.abs(), z.angle(), z.conj().imag, z == w, z.bool(), z.double()

    agree(compute, (randn(3, 4), randn(3, 4)))

    def transform(x):
        spectrum = torch.fft.rfft(x, norm="ortho")
        frames = torch.stft(x, 20, window=torch.hann_window(20), return_complex=True)
        return torch.fft.irfft(spectrum * spectrum, 210), torch.fft.fft2(x).real, frames.abs()

    agree(transform, (randn(3, 210),), slack=4)
    returns = Call(lambda x: torch.polar(x, x))
    assert "view_as_real" in refusal(logos.from_torch, returns, (randn(3),))
    lacks = Call(lambda x: torch.polar(x, x).acos().real)
    assert "on complex numbers" in refusal(logos.from_torch, lacks, (randn(3),))


for test in (
    ties_keep_their_order,
    sampling_takes_any_length,
    updates_are_checked,
    a_cache_is_updated_in_place,
    search_stores_no_scores,
    complex_values_stay_inside,
):
    test()
