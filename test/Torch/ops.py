# RUN: %python %s
"""Ordinary ops give PyTorch's values where a naive lowering would not."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import torch
from modules import Call, agree
from runs import refusal
from torch import nn, randn, tensor
from torch.nn import functional as F

import logos
from logos._torch import exporter

NAN, INF = math.nan, math.inf


def bytes_have_no_sign():
    image = tensor([[0, 127, 128], [200, 254, 255]], dtype=torch.uint8)
    agree(lambda x: (x / 255, x.sum(), x.max(), x + 100, x // 3, x > 127, x >> 1, -x), (image,))
    agree(lambda x: (x.float().mean(), x.long(), x.cumsum(1), x.clamp(5, 250), x @ x.T), (image,))
    agree(lambda x: (F.max_pool2d(x[None], 2), F.pad(x, (1, 0), value=200), x == 255), (image,))
    agree(lambda x: (x * 255).round().to(torch.uint8), (torch.rand(40),))
    agree(lambda x, at: x[at.long()] + image[1], (randn(256, 1), image[1]))
    agree(lambda x: (x.float(), x.to(torch.int64)), (tensor([1, 65535], dtype=torch.uint16),))
    kernel = agree(lambda x: x / 2, (image,))
    assert "needs uint8" in refusal(kernel, image.to(torch.int8))


def narrow_floats_sum_in_float32():
    for dtype in (torch.float16, torch.bfloat16):
        x = (randn(2, 4, 2048) * 20 + 100).to(dtype)
        norms = nn.LayerNorm(2048), nn.RMSNorm(2048), nn.GroupNorm(2, 4), nn.BatchNorm1d(4).eval()
        norms = [norm.to(dtype) for norm in norms]
        agree(lambda x, norms=norms: [norm(x) for norm in norms], (x,))
        agree(lambda x: (x.mean(-1), x.var(-1), x.softmax(-1), x.norm(dim=-1), x * 1e-6), (x,))
        agree(lambda x: (F.avg_pool1d(x, 1024), F.normalize(x, dim=-1), x.log_softmax(-1)), (x,))
        agree(nn.Linear(2048, 8).to(dtype), (x,))


def nan_is_kept():
    x = tensor([[1.0, NAN, 9.0, NAN], [-INF, -INF, -INF, -INF], [3.0, INF, INF, -2.0]])
    agree(lambda x: (x.clamp(-1, 1), x.clamp(min=x[2]), F.relu6(x), F.hardtanh(x), x.relu()), (x,))
    agree(lambda x: (x.argmax(1), x.argmin(), x.max(1), x.min(0), x.cummax(1), x.sign()), (x,))
    agree(lambda x: F.max_pool2d(x[None], 2, 1, 1, return_indices=True), (x,))
    agree(lambda x: (x.cumsum(1), F.hardswish(x), F.hardsigmoid(x), x.nan_to_num()), (x,))


def division_rounds_as_python():
    agree(lambda a, b: (a // b, a % b), (tensor([1.0, -1.0, 7.5, 1e8]), tensor([0.1, 0.1, -2, 3])))
    big = tensor([2**53 + 1, -(2**62) - 1, -7, 7]), tensor([1, 3, 2, -2])
    kernel = agree(lambda a, b: (a // b, a % b, a // -3, a % 10), big)
    assert "division by zero" in refusal(kernel, big[0], 0 * big[1])


def padding_may_crop():
    x = randn(2, 3, 5, 6)
    amounts = [(-1, 2, -2, 1), (-6, 2), (-2, -3, 1, -1, -1, 0), (3, -1)]
    agree(lambda x: [F.pad(x, each, value=1.5) for each in amounts], (x,))
    modes = "reflect", "replicate", "circular"
    agree(lambda x: [F.pad(x, (2, 1, -1, 3), mode) for mode in modes], (x,))


def indices_may_be_negative():
    x, at = randn(4, 5, 6), tensor([[-1, 0], [3, -4]])
    kernel = agree(
        lambda x, at: (x[at], x[:, at], x[at, :, at], x[..., -1], x[-3:-1, ::2]), (x, at)
    )
    for wrong in (4, -5):
        assert "assertion failed" in refusal(kernel, x, torch.full_like(at, wrong))
    for function in (
        F.embedding,
        lambda at, x: x.gather(-1, at),
        lambda at, x: x.scatter(-1, at, 1),
    ):
        kernel = agree(function, (at.abs() % 4, x[0]))
        for wrong in (-1, 6):
            assert "modules.py:" in refusal(kernel, torch.full_like(at, wrong), x[0])


def slices_are_assigned():
    def assign(x, at):
        x = x.clone()
        x[0], x[1:, -1] = 1, x[0, :3] * 2
        x[x < -1] = 0
        x[at, 1] += 5
        x.diagonal().mul_(3)
        return x, x.index_add(0, at, x[:2]), F.one_hot(at % 4, 4), torch.tril(x, -1)

    agree(assign, (randn(4, 5), tensor([1, 3])))


def layers_of_images():
    x = randn(2, 4, 9, 10)
    for layer in (
        nn.Conv2d(4, 6, 3, 2, 1, groups=2),
        nn.Conv2d(4, 4, (2, 3), padding="same", dilation=2, groups=4),
        nn.ConvTranspose2d(4, 6, 3, 2, 1, 1, groups=2),
        nn.Sequential(nn.MaxPool2d(3, 2, 1, ceil_mode=True), nn.AdaptiveAvgPool2d((2, 4))),
        nn.Sequential(nn.AvgPool2d(3, 2, 1, True, False), nn.AdaptiveMaxPool2d(3)),
        nn.Sequential(nn.Upsample(scale_factor=2, mode="bilinear"), nn.PixelShuffle(2)),
        nn.Sequential(nn.InstanceNorm2d(4), nn.PReLU(), nn.Unfold(2), nn.Dropout()),
    ):
        agree(layer.eval(), (x,))


def layers_of_sequences():
    x, mask = randn(2, 3, 5, 8), torch.rand(5, 5) < 0.5
    mask[0] = False
    attend = F.scaled_dot_product_attention
    agree(lambda x, m: (attend(x, x, x, m), attend(x, x, x, is_causal=True)), (x, mask))
    agree(nn.LSTM(8, 4, bidirectional=True).eval(), (x[0],))
    agree(nn.GRU(8, 4).eval(), (x[0],))
    bags = [nn.EmbeddingBag(9, 3, mode=mode, padding_idx=2) for mode in ("sum", "mean", "max")]
    inputs = tensor([1, 2, 8, 8, 0, 2]), tensor([0, 3, 3, 5])
    agree(lambda *inputs: [bag(*inputs) for bag in bags], inputs)


def tensors_may_be_empty():
    x, y = randn(3, 0, 2), randn(3, 4, 2)
    agree(lambda x, y: (x.mT @ x, x.sum(1), x.mean(), torch.cat([x, y], 1), x.exp()), (x, y))
    agree(lambda x: (F.pad(x, (0, 0, 1, 1)), x.softmax(1), x.any(1), x.prod(1), x.amax(2)), (x,))


def data_decides_branches_and_numbers():
    x = torch.rand(3)
    agree(lambda x: torch.cond(x.sum() > 0, torch.sin, lambda x: x * 2, (x,)), (x,), (-x,))
    calls = (x, tensor(1)), (x, tensor(-1))
    agree(lambda x, n: x * n.item() + x[n.item()] / x.max().item(), *calls)


def refusals_name_each_op_and_its_line():
    def forward(x):
        chosen = x[x > 0]
        return torch.rand_like(x), chosen, torch.special.airy_ai(x)

    text = refusal(logos.from_torch, Call(forward), (randn(3),))
    first = forward.__code__.co_firstlineno
    for line, op, why in (
        (1, "aten.index", "depends on the values"),
        (2, "aten.rand_like", "random numbers"),
        (2, "aten.special_airy_ai", "no checked lowering"),
    ):
        start = f"ops.py:{first + line}: error: cannot compile {op}"
        assert any(start in each and why in each for each in text.splitlines()), text

    def branches(x):
        return x if x.sum() > 0 else -x

    text = refusal(logos.from_torch, Call(branches), (randn(3),))
    assert f"ops.py:{branches.__code__.co_firstlineno + 1}: error: cannot export" in text, text
    assert "eval()" in refusal(logos.from_torch, nn.Dropout(), (randn(3),))
    assert "complex64" in refusal(logos.from_torch, Call(torch.abs), (tensor([1j]),))
    strided = Call(lambda x: x[1:].as_strided((2,), (1,), 0))
    assert "lies in memory" in refusal(logos.from_torch, strided, (randn(3),))
    agree(lambda x: (x + 1).T.as_strided((2, 2), (1, 2), 1), (randn(3, 4),))


def the_exporter_may_crash_or_hang():
    with TemporaryDirectory() as folder:
        tool = Path(folder, "torch-mlir-opt")
        for ending, says in (("kill -SEGV $$", "crashed"), ("exec sleep 60", "did not finish")):
            tool.write_text(f"#!/bin/sh\necho its last words >&2\n{ending}\n")
            tool.chmod(0o755)
            with patch.multiple(exporter, _find_tool=lambda: tool, _BASE_SECONDS=2):
                text = refusal(logos.from_torch, nn.ReLU(), (randn(3),))
            assert says in text and "its last words" in text, text
    assert np.array_equal(logos.from_torch(nn.ReLU(), tensor([-1.0]))(tensor([2.0])), [2])


for test in (
    bytes_have_no_sign,
    narrow_floats_sum_in_float32,
    nan_is_kept,
    division_rounds_as_python,
    padding_may_crop,
    indices_may_be_negative,
    slices_are_assigned,
    layers_of_images,
    layers_of_sequences,
    tensors_may_be_empty,
    data_decides_branches_and_numbers,
    refusals_name_each_op_and_its_line,
    the_exporter_may_crash_or_hang,
):
    test()
