# RUN: %python %s
"""`torch.compile` finds the back end by itself, and its results follow the module's weights."""

import copy
from tempfile import NamedTemporaryFile
from unittest.mock import patch

import torch
from torch import nn, randn
from torch.testing import assert_close

torch.manual_seed(0)


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer, self.calls = nn.Linear(8, 4), nn.Buffer(torch.zeros(1))

    def forward(self, x, scale=1.0, mask=None):
        self.calls += 1
        y = self.layer(x) * scale
        return {"y": y if mask is None else y * mask, "rest": (y.T, None, x.shape[0])}


def refusal(action, *arguments):
    try:
        action(*arguments)
    except Exception as error:
        return str(error)
    raise AssertionError("right is an error")


def weights_may_change():
    module = Block()
    twin, x = copy.deepcopy(module), randn(3, 8)
    fast = torch.compile(module, backend="logos", options={"threads": 1})

    def agree(*arguments, **keywords):
        twin.layer = copy.deepcopy(module.layer)
        assert_close(fast(*arguments, **keywords), twin(*arguments, **keywords))
        assert_close(module.calls, twin.calls)

    agree(x)
    agree(randn(5, 8), 2.0, mask=randn(4))
    agree(randn(6, 8), 3.0, mask=randn(4))
    from logos._torch import backend, watching

    with patch.object(watching, "view_memory", None):
        fast(x), twin(x)
    with patch.object(backend, "rebind", wraps=backend.rebind) as rebind:
        weight = module.layer.weight
        weight.data_ptr()
        agree(x)
        assert not rebind.called
        for change in (
            lambda: weight.detach().mul_(2),
            lambda: weight.data[1, 2].fill_(7),
            lambda: setattr(weight, "data", torch.ones(4, 8)),
            lambda: module.layer.load_state_dict(nn.Linear(8, 4).state_dict()),
            lambda: setattr(module.layer, "bias", nn.Parameter(randn(4))),
        ):
            change()
            agree(x)
            # Another graph has the same weights.
            agree(randn(5, 8), 2.0, mask=randn(4))
        assert rebind.call_count == 10
    array = weight.detach().numpy()
    agree(x)
    array[0, 0] = 9
    agree(x)

    # As transformers loads them.
    with NamedTemporaryFile() as file:
        randn(4, 8).numpy().tofile(file.name)
        for shared in False, True:
            weight.data = torch.from_file(file.name, shared, 32).view(4, 8)
            agree(x)
            weight.data[3, 7] += 1
            agree(x)
    assert "no gradients" in refusal(fast(x)["y"].sum().backward)


def views_and_writes_survive_a_break():
    def function(x, y):
        y.add_(1)
        row, made = x[1], x.T * 2
        column, spread = made[0], made.sum(0).expand(2, 3)
        torch._dynamo.graph_break()
        row.zero_()
        column.neg_()
        return made, spread + 1

    ours = randn(3, 4), randn(2)
    theirs = copy.deepcopy(ours)
    with torch.inference_mode():
        assert_close(torch.compile(function, backend="logos")(*ours), function(*theirs))
    assert_close(ours, theirs)


def complex_tensors_cross_as_pairs():
    turns = nn.Parameter(randn(3, 2, dtype=torch.complex64), False)

    def function(x, z):
        turned = torch.view_as_complex(x) * turns
        return turned.T, torch.view_as_real(z.mul_(2))[1:]

    fast = torch.compile(function, backend="logos")
    for start in 0, 1:
        ours = randn(4, 2, 2)[start:][:3], randn(4, dtype=torch.complex64)[start:][:3]
        theirs = copy.deepcopy(ours)
        assert_close((fast(*ours), ours), (function(*theirs), theirs))
        turns.data.mul_(1j)


def refusals_name_the_line():
    def noisy(x):
        return x + torch.rand_like(x)

    said = refusal(torch.compile(noisy, backend="logos"), randn(2))
    assert f"backend.py:{noisy.__code__.co_firstlineno + 1}: error: cannot compile" in said, said


def fused_layers():
    x, padding = randn(2, 5, 16), torch.arange(5) >= torch.tensor([[5], [3]])
    attention = nn.MultiheadAttention(16, 2, batch_first=True).eval()
    layer = nn.TransformerEncoderLayer(16, 2, 32, 0, "gelu", batch_first=True, norm_first=True)
    causal = torch.ones(5, 5, dtype=torch.bool).triu(1)

    def run(x):
        return attention(x, x, x, padding), layer(x, causal, padding), layer(x)

    layer.eval()
    with torch.no_grad():
        assert_close(torch.compile(run, backend="logos")(x), run(x))


weights_may_change()
fused_layers()
views_and_writes_survive_a_break()
complex_tensors_cross_as_pairs()
refusals_name_the_line()
