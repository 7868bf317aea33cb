# RUN: %python %s
"""A kernel takes and returns what its module does, and refuses what the trace did not cover."""

import copy
import io
import pickle
import re

import numpy as np
import torch
from modules import Call, agree, check, find_difference
from runs import refusal
from torch import nn, randn, tensor
from torch.export import Dim

import logos

X = tensor([0.5, -1.0, 2.0])


def examples_may_be_anything_alike():
    agree(lambda a, b, c: a - 2 * b + c, (X, X, X[:]), (X, randn(3), randn(3)))
    agree(lambda x: x @ x.T, (randn(4, 3).T,), (randn(3, 4),))
    lazily_negated = tensor([1 + 2j, 3 - 4j, 5j]).conj().imag
    kernel = logos.from_torch(Call(torch.relu), (lazily_negated,))
    assert kernel(lazily_negated).tolist() == [0, 4, 0]
    assert kernel(X.clone().requires_grad_()).tolist() == [0.5, 0, 2]
    assert "read-only" in refusal(kernel, X, out=lazily_negated)


def python_values_are_fixed():
    def scale(x, factor, flag, mode, nothing):
        return x * factor if flag and mode == "on" and nothing is None else x

    kernel = agree(scale, (X, 2.0, True, "on", None))
    assert kernel(X).tolist() == (2 * X).tolist()
    for position, other in ((1, 0.5), (1, 2), (2, False), (3, "off"), (4, X), (1, tensor(2.0))):
        call = [X, 2.0, True, "on", None]
        call[position] = other
        assert f"argument {position} was" in refusal(kernel, *call)
    text = logos.export_torch(Call(torch.mul), (X, 2.0))
    assert "expected 1 argument" in refusal(logos.compile(text), X, 0.5)
    bound = logos.from_torch(Call(lambda a, n, b: a * n + b), (X, 2, X), bind={2: X})
    assert bound(X, 2).tolist() == (3 * X).tolist()
    subtract = Call(lambda n, a, b: (a - b) * n)
    bound = logos.from_torch(subtract, (2, X, X), bind={np.int64(1): 3 * X})
    assert bound(X).tolist() == (4 * X).tolist()
    assert "bind takes a dict" in refusal(logos.from_torch, subtract, (2, X, X), bind=1)


def assertions_are_kept():
    kernel = agree(lambda x: (torch._assert_async((x < 3).all()), x + 1)[1], (X,))
    assert "assertion failed" in refusal(kernel, X + 5)


def structures_are_flattened():
    class Named(nn.Module):
        def forward(self, first, second):
            return {"difference": first - second, "none": None, "count": len(first), "same": first}

    results = logos.from_torch(Named(), {"second": X, "first": X})(X, 3 * X)
    assert results[0].tolist() == (2 * X).tolist() and results[1] is None and results[2] == 3
    example = [X, X], {"a": X, "b": X}
    other = [randn(3), randn(3)], {"a": randn(3), "b": randn(3)}
    kernel = agree(lambda pair, named: pair[0] / pair[1] + named["a"] - named["b"], example, other)
    assert kernel(X, X, X, X).tolist() == [1, 1, 1]
    assert "order" in refusal(kernel, [X, X], {"b": X, "a": X + 1})
    assert "not nested" in refusal(kernel, [X], {"a": X, "b": X})


class Masked(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(3, 2)

    def forward(self, x, bias=None, *, mask=None, flip=False):
        y = self.layer(x) * mask
        return -y if flip else y


def arguments_have_names():
    module, x, mask = Masked(), randn(4, 3), randn(4, 2)
    right, keywords = module(x, mask=mask, flip=True), {"mask": mask, "flip": True}
    kernel = logos.from_torch(module, (x, None), keywords)
    for each in kernel, pickle.loads(pickle.dumps(kernel)):
        for got in each(x, mask), each(x, None, **keywords), each(mask=mask, x=x):
            assert not find_difference(got, right)
        assert "was True" in refusal(each, x, mask=mask, flip=False)
    assert "'mask' is missing" in refusal(kernel, x=x)
    assert "given twice" in refusal(kernel, x, x=x, mask=mask)
    assert "no argument 'y'" in refusal(kernel, x, y=mask)
    text = logos.export_torch(module, x, keywords)
    assert re.findall(r'logos.name = "(\w+)"', text) == ["x", "mask"]


def exported_programs_keep_their_shapes():
    module, rows = Masked(), Dim("rows", min=3, max=9)
    shapes = {"x": {0: rows}, "mask": {0: rows}}
    exported = torch.export.export(
        module, (randn(4, 3),), {"mask": randn(4, 2)}, dynamic_shapes=shapes
    )
    torch.export.save(exported, file := io.BytesIO())
    for program in exported, torch.export.load(file):
        kernel, x, mask = logos.from_torch(program), randn(7, 3), randn(7, 2)
        assert not find_difference(kernel(x, mask=mask), module(x, mask=mask))
        assert "array<i64: 9>" in kernel.ir()
        assert "assertion failed" in refusal(kernel, x[:2], mask[:2])


def loops_stay_loops():
    def halve(x):
        return torch.while_loop(
            lambda y, n: y.max() > 1, lambda y, n: (y / 2, n + 1), (x, tensor(0))
        )

    agree(halve, (9 * X,), (X / 9,))


def saved_kernels_keep_to_the_trace():
    class Apart(nn.Linear):
        def forward(self, x):
            return super().forward(x) if x.shape[0] > 1 else -super().forward(x)

    module = Apart(3, 2)
    kernel = logos.from_torch(module, randn(4, 3), dynamic_shapes=({0: Dim("rows", max=8)},))
    assert "exported for" in refusal(copy.deepcopy(kernel), X[None])
    kernel(X[None])
    for x in X[None], randn(5, 3):
        check(copy.deepcopy(kernel), module, (x,))


def inputs_are_changed_in_place():
    agree(nn.Sequential(nn.ReLU(inplace=True), nn.Linear(3, 2)), (X,))
    agree(lambda x: x.add_(200), (tensor([1, 100], dtype=torch.uint8),))
    kernel = agree(lambda a, b: (a.clone(), a[1:].mul_(2).sum() + b, a), (X, X + 1))
    assert "share memory" in refusal(kernel, *[X.clone()] * 2)
    square = randn(3, 3)
    for example, other in (square, square.T), (square.T, square):
        kernel = logos.from_torch(Call(lambda x: (x.reshape(-1).add_(1), x * 1)), (example,))
        assert "contiguous" in refusal(kernel, other.clone())
    shapes = {"inputs": ({0: Dim("rows")},)}
    agree(lambda x: x.neg_() + 1, (X,), (randn(5),), dynamic_shapes=shapes)


def other_state_is_refused():
    class Total(nn.Module):
        def __init__(self):
            super().__init__()
            self.total = torch.zeros(3)

        def forward(self, x):
            self.total = self.total + x
            return self.total

    class Record(Total):
        def forward(self, x):
            self.total = x.exp()
            return self.total * 2

    class Late(nn.Module):
        total = None

        def forward(self, x):
            self.total = x if self.total is None else self.total + x
            return self.total

    class Counter(nn.Module):
        total = 0

        def forward(self, x):
            self.total += 1
            return x * self.total

    class Cached(nn.Module):
        table = None

        def forward(self, x):
            self.table = torch.arange(3) if self.table is None else self.table
            return x + self.table

    agree(Cached(), (X,), (-X,))
    agree(Record(), (X,), (-X,))

    class First(nn.Module):
        total = None

        def forward(self, x):
            self.total = x.clone() if self.total is None else self.total
            return x - self.total

    class History(nn.Module):
        def __init__(self):
            super().__init__()
            self.total = []

        def forward(self, x):
            self.total.append(1)
            return x * (len(self.total) > 5)

    for module in (First(), History()):
        assert "only buffers as state" in refusal(logos.from_torch, module, (X,))
    agree(nn.utils.weight_norm(nn.Linear(3, 2)), (X,))
    for module in (Total(), Late(), Counter(), nn.Sequential(nn.ReLU(), Total())):
        text = refusal(logos.from_torch, module, (X,))
        assert "total'" in text and "only buffers as state" in text, text


def a_trace_leaves_no_hooks():
    class Hooking(nn.Sequential):
        """As a model of transformers does, when it is first asked for its hidden states."""

        def forward(self, x):
            if not hasattr(self, "is_hooked"):
                self.is_hooked = True
                self[0].register_forward_hook(lambda module, inputs, y: y * 2)
            return self[0](x)

    agree(Hooking(nn.Tanh()), (X,))


def buffers_may_start_as_none():
    class Lazy(nn.Module):
        def __init__(self, make):
            super().__init__()
            self.register_buffer("made", None)
            self.total, self.make = nn.Buffer(torch.zeros(3)), make

        def forward(self, x):
            self.total = self.total + x
            if self.make:
                self.made = self.make(self.made, x)
            return self.total + (0 if self.made is None else self.made)

    agree(Lazy(None), (X,), (-2 * X,))
    cache = Lazy(lambda made, x: torch.ones(3))
    assert "makes its buffer 'made'" in refusal(logos.from_torch, cache, X)
    running = nn.Sequential(Lazy(lambda made, x: x if made is None else made + x))
    assert "updates its own '0.made'" in refusal(logos.from_torch, running, X)
    assert cache.made is None and list(cache._buffers) == ["made", "total"]


def buffers_may_be_assigned():
    class Delay(nn.Module):
        def __init__(self):
            super().__init__()
            self.near, self.far = nn.Buffer(torch.zeros(3)), nn.Buffer(torch.ones(3))

        def forward(self, x):
            y, self.far, self.near = self.far, self.near, x
            return y

    for module in Delay(), nn.Sequential(Delay()):
        agree(module, (X,), (2 * X,), (randn(3),), (randn(3),))
    assert "another type" in refusal(logos.from_torch, Delay(), randn(1))
    assert "its own '0.near'" in refusal(logos.from_torch, nn.Sequential(Delay()), randn(1))


def parameters_may_not_be_assigned():
    class Drifting(nn.Linear):
        def forward(self, x, through_data):
            if through_data:
                self.bias.data = self.bias + x
            else:
                self.bias = nn.Parameter(self.bias + x)
            return super().forward(x)

    assert "use copy_" in refusal(logos.from_torch, Drifting(3, 3), (X, True))
    assert "its own 'bias'" in refusal(logos.from_torch, Drifting(3, 3), (X, False))


def buffers_are_state():
    class Memory(nn.Module):
        def __init__(self):
            super().__init__()
            self.total = nn.Buffer(torch.ones(3))
            self.position = nn.Buffer(tensor(0))
            self.rows = nn.Buffer(torch.zeros(700, 3), persistent=False)

        def forward(self, x):
            self.rows[self.position + torch.arange(x.shape[0])] = x
            self.position += x.shape[0]
            self.total = self.total / 2 + x.sum(0)
            return self.total * self.rows.amax(0)

    for rows in (None, Dim("rows"), Dim("rows", max=9)):
        module, shapes = Memory(), rows and {"x": {0: rows}}
        kernel = logos.from_torch(module, (randn(2, 3),), dynamic_shapes=shapes)
        for count in (2, 5, 1) if rows else (2, 2, 2):
            check(kernel, module, (randn(count, 3),))
        assert kernel.state.keys() == {"total", "position", "rows"}
        for name, buffer in module.named_buffers():
            assert not find_difference(kernel.state[name], buffer)
        kernel.state["position"][...] = module.position.zero_()
        check(kernel, module, (randn(2, 3),))

    class Cache(nn.Module):
        def __init__(self):
            super().__init__()
            self.rows = nn.Buffer(torch.zeros(5000, 3))

        def forward(self, x, where):
            return self.rows.index_copy_(0, where, x)[:4] * 2

    stages = agree(Cache(), (randn(2, 3), tensor([3, 1]))).stages()
    assert not re.search(r"memref.(copy|alloc).*(5000|15000)", stages["logos-forward-results"])

    norm = nn.BatchNorm1d(3)
    kernel = agree(norm, (randn(4, 3),), (randn(4, 3),))
    assert not find_difference(kernel.state["running_var"], norm.running_var)

    module = Memory()
    module.first = nn.Buffer(module.rows[0])
    module.register_forward_hook(lambda module, _, out: out + module.first)
    assert "cannot export" in refusal(logos.from_torch, module, (randn(2, 3),))


def weights_are_copied():
    class Tables(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("mask", torch.rand(3) < 0.5, persistent=False)
            self.bytes = tensor([[3, 200], [255, 0]], dtype=torch.uint8).T
            self.first, self.second = nn.Linear(3, 3), nn.Linear(3, 3)
            self.second.weight = self.first.weight

        def forward(self, x):
            return self.second(self.first(x)) * self.mask, self.bytes * 1.0

    module = Tables()
    kernel = agree(module, (X,))
    assert logos.export_torch(module, X).count("_weight:") == 1
    before = kernel(X)[0]
    module.first.weight.zero_()
    assert np.array_equal(kernel(X)[0], before)


def extents_stay_in_what_was_traced():
    def rows(function, dim, right, wrong, retraced=()):
        options = {"dynamic_shapes": {"inputs": ({0: dim},)}}
        kernel = agree(function, (randn(5, 2),), *[(randn(n, 2),) for n in right], **options)
        from_text = logos.compile(logos.export_torch(Call(function), (randn(5, 2),), **options))
        for n in retraced:
            check(kernel, function, (randn(n, 2),))
        for each, sizes in ((kernel, wrong), (from_text, [*wrong, *retraced])):
            for n in sizes:
                assert re.search("exported for|past its bound", refusal(each, randn(n, 2))), n

    rows(lambda x: x * 2 if len(x.shape) and x.shape[0] <= 6 else x, Dim.AUTO, [0, 1, 6], [7])
    rows(lambda x: x * 2 if x.shape[0] % 2 else x, Dim.AUTO, [1, 7], [4])
    rows(lambda x: x + 1, Dim("n", min=3, max=8), [3, 8], [2, 9])
    rows(lambda x: x[1:].view(-1, 4), 2 * Dim("n") + 1, [7, 9], [6])
    rows(lambda x: x.squeeze(), Dim("n"), [0, 2], [], retraced=[1])
    rows(lambda x: x[:2], Dim.AUTO, [2, 9], [1])
    rows(lambda x: x + 1 if x.numel() else x.sum(), Dim("n"), [1, 2], [0])
    rows(lambda x: x + 1 if x.shape[0] == 1 else x, Dim("n"), [2], [], retraced=[1])
    rows(lambda x: (x.cumsum(0), x.mean(0), x[-1] * x.shape[0] ** -0.5), Dim("n"), [1, 9], [])

    rows(lambda x: nn.functional.interpolate(x.T[None], scale_factor=1.7), Dim.AUTO, [4, 10], [])

    class Apart(nn.Linear):
        def forward(self, x):
            return super().forward(x) if x.shape[0] > 1 else self.bias - x

    apart = Apart(2, 2)
    kernel = agree(apart, (randn(3, 2),), dynamic_shapes=[{0: Dim("n")}])
    apart.bias.data += 1
    assert "weights have changed" in refusal(kernel, randn(1, 2))

    n = Dim("n")
    both = {"inputs": ({0: n}, {0: n})}
    kernel = agree(lambda a, b: (a * 2, b.sum() / a.shape[0]), (X, X), dynamic_shapes=both)
    assert "exported for" in refusal(kernel, X, randn(4))
    kernel = agree(
        torch.add,
        (
            X,
            X,
        ),
        dynamic_shapes=both,
    )
    assert "exported for" in refusal(kernel, X, randn(1))

    shapes = torch.export.ShapesCollection()
    shapes[X] = {0: n}
    kernel = agree(torch.mul, (X, 2), (randn(7), 2), dynamic_shapes=shapes)
    assert isinstance(kernel, logos.DynamicKernel)
    check(kernel.specialize(randn(4), 2), torch.mul, (randn(4), 2))


for test in (
    examples_may_be_anything_alike,
    python_values_are_fixed,
    assertions_are_kept,
    structures_are_flattened,
    arguments_have_names,
    exported_programs_keep_their_shapes,
    loops_stay_loops,
    saved_kernels_keep_to_the_trace,
    inputs_are_changed_in_place,
    other_state_is_refused,
    a_trace_leaves_no_hooks,
    buffers_may_start_as_none,
    buffers_may_be_assigned,
    parameters_may_not_be_assigned,
    buffers_are_state,
    weights_are_copied,
    extents_stay_in_what_was_traced,
):
    test()
