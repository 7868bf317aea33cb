# RUN: %python %s
"""Convolutional networks give PyTorch's values, from kernels alone and in one layout."""

import math
import re

import numpy as np
import torch
from modules import Call, agree
from torch import nn, randn
from torch.nn import functional as F

import logos


class Each(nn.ModuleList):
    def forward(self, x):
        return [layer(x) for layer in self]


def agree_in_kernels(module, example, *calls, **options):
    kernel = agree(module, example, *calls, **options)
    assert "plain loops" not in kernel.explain(), kernel.explain()
    return kernel


def every_kind():
    layers = [
        nn.Conv1d(6, 4, 3, 2, 1),
        nn.Conv1d(6, 12, 5, dilation=2, groups=6, bias=False),
        nn.ConvTranspose1d(6, 4, 8, 4, 2),
        nn.ConvTranspose1d(6, 4, 2, 3, 1, 2, groups=2),
        nn.ConvTranspose1d(6, 3, 3, 2, 3, 1, dilation=3),
        nn.ConvTranspose1d(6, 3, 3, dilation=2),
        nn.MaxPool1d(3, 2, 1, 2, ceil_mode=True),
    ]
    agree_in_kernels(Each(layers), (randn(2, 6, 17),))
    layers = [
        nn.Conv2d(6, 5, 1, 2),
        nn.Conv2d(6, 8, 4, 4),
        nn.Conv2d(6, 6, 3, padding=1, padding_mode="reflect", groups=6),
        nn.ConvTranspose2d(6, 4, (3, 5), (2, 3), 1, (1, 0)),
        nn.AvgPool2d(3, 2, 1, ceil_mode=True, count_include_pad=False),
        nn.AvgPool2d((2, 3), padding=1),
        nn.AdaptiveAvgPool2d((4, 3)),
    ]
    agree_in_kernels(Each(layers), (randn(2, 6, 8, 9),))
    layers = [nn.Conv3d(4, 6, 2, 1, 1, groups=2), nn.ConvTranspose3d(4, 2, 2, 2), nn.MaxPool3d(2)]
    agree_in_kernels(Each(layers), (randn(1, 4, 3, 4, 5),))
    for dtype in (torch.bfloat16, torch.float64):
        agree(
            Each([nn.Conv2d(8, 4, 3), nn.Conv2d(8, 8, 3, groups=8)]).to(dtype),
            (randn(1, 8, 5, 5).to(dtype),),
        )


def infinity_reaches_only_its_windows():
    x = randn(1, 2, 6, 6)
    x[0, 0, 2, 3] = math.inf
    agree(Each([nn.Conv2d(2, 3, 3, padding=1), nn.ConvTranspose2d(2, 3, 3, 2)]), (x,))


def normalised(inputs, outputs, taps, **options):
    norm = nn.BatchNorm2d(outputs)
    for values in (norm.weight, norm.bias, norm.running_mean, norm.running_var):
        values.uniform_(0.5, 1.5)
    return nn.Sequential(nn.Conv2d(inputs, outputs, taps, padding=taps // 2, **options), norm)


class Network(nn.Module):
    """A little of ResNet, MobileNet, Inception and squeeze-and-excitation."""

    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(normalised(3, 32, 5, stride=2), nn.ReLU(), nn.MaxPool2d(3, 2, 1))
        self.block = nn.Sequential(
            *(normalised(32, 48, 1), nn.ReLU6(), normalised(48, 48, 3, groups=48), nn.SiLU()),
            normalised(48, 32, 3),
        )
        self.branches = Each([normalised(32, 16, 1), normalised(32, 24, 3), nn.AvgPool2d(3, 1, 1)])
        self.gate, self.down = nn.Conv2d(72, 72, 1), normalised(72, 32, 1, stride=2)
        self.head = nn.Linear(32, 10)

    def forward(self, x):
        x = self.stem(x)
        x = torch.cat(self.branches((x + self.block(x)).relu()), 1)
        x = self.down(x * self.gate(x.mean((2, 3), keepdim=True)).sigmoid())
        return self.head(x.mean((2, 3)))


def one_layout_and_the_same_bits():
    network, images = Network().eval(), randn(5, 3, 40, 36)
    kernel = agree_in_kernels(network, (images,), threads=1)
    plans = re.split(r"^(?=plan|rows)", kernel.explain(), flags=re.M)
    # Only the image itself is transposed.
    strided = r"input .*strides \[.*, ([2-9]|\d\d+)\]\s+(?:result|into)"
    assert sum(bool(re.search(strided, plan)) for plan in plans) == 1, kernel.explain()

    whole = kernel(images)
    alone = logos.from_torch(network, (images[:1],), threads=3)
    np.testing.assert_array_equal(whole, np.concatenate([alone(x[None]) for x in images]))
    batch = ({0: torch.export.Dim("batch", max=8)},)
    bounded = agree_in_kernels(network, (images,), dynamic_shapes=batch)
    for count in (1, 2, 5):
        np.testing.assert_array_equal(bounded(images[:count]), whole[:count])

    knobs = {"weights": "i8", "activations": "i8"}
    rounded = logos.from_torch(network, (images,), dynamic_shapes=batch, **knobs)
    got = rounded(images)
    assert 0 < np.linalg.norm(got - whole) < 0.02 * np.linalg.norm(whole)
    np.testing.assert_array_equal(
        logos.from_torch(network, (images[:1],), **knobs)(images[3:4]), got[3:4]
    )


def any_length():
    layers = nn.Conv1d(5, 16, 3, padding=1), nn.GELU(), nn.Conv1d(16, 16, 3, 2, 1, groups=16)
    network = nn.Sequential(*layers, nn.AvgPool1d(2), nn.Conv1d(16, 8, 2))
    length = torch.export.Dim("length", min=16, max=300)
    calls = [(randn(2, 5, count),) for count in (40, 16, 17, 300)]
    agree_in_kernels(network, *calls, dynamic_shapes=({2: length},))


def readers_of_other_layouts():
    first, second, norm = nn.Conv2d(3, 8, 3), nn.Conv2d(2, 4, 3), nn.GroupNorm(2, 8)

    def mix(x):
        y = first(x)
        larger = F.interpolate(norm(y), scale_factor=2)
        return y, second(F.pixel_shuffle(larger, 2)), y[:, 2:5].softmax(1), y.flatten(1).sum(1)

    agree_in_kernels(Call(mix), (randn(2, 3, 7, 8),))
    sizes = [{"scale_factor": (1.7, 3)}, {"size": (14, 5)}, {"scale_factor": 2.1}]
    agree(lambda x: [F.interpolate(x, **size) for size in sizes], (randn(1, 2, 7, 4),))


every_kind()
infinity_reaches_only_its_windows()
one_layout_and_the_same_bits()
any_length()
readers_of_other_layouts()
