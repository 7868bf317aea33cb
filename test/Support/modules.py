"""Compares what `logos.from_torch` makes of a module with PyTorch's own results."""

import copy
import logging
import warnings

import ml_dtypes
import numpy as np
import torch
from torch.utils._pytree import tree_leaves

import logos

warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)
torch.set_num_threads(1)
torch.set_grad_enabled(False)
torch.manual_seed(0)

# Of an element, and of the largest finite one beside it.
TOLERANCES = {torch.float64: 1e-7, torch.float32: 2e-5, torch.float16: 2e-3, torch.bfloat16: 2e-2}


class Call(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *inputs):
        return self.function(*inputs)


def as_module(function):
    return function if isinstance(function, torch.nn.Module) else Call(function)


def to_numpy(value):
    if not isinstance(value, torch.Tensor):
        return np.asarray(value)
    value = value.detach().resolve_neg()
    if dtype := getattr(ml_dtypes, str(value.dtype).removeprefix("torch."), None):
        return value.view(getattr(torch, f"int{8 * value.itemsize}")).numpy().view(dtype)
    return value.numpy()


def compare_arrays(got, right, find_tolerances):
    """Says how they differ, or returns None.

    For floats, `find_tolerances` takes the largest finite size in `right`, and returns the relative
    and the absolute tolerance.
    """
    if (got.dtype, got.shape) != (right.dtype, right.shape):
        return f"got {got.dtype}{list(got.shape)}, right is {right.dtype}{list(right.shape)}"
    if right.dtype.kind in "biu":
        same = got == right
    else:
        got, right = got.astype(float), right.astype(float)
        largest = np.abs(right[np.isfinite(right)]).max(initial=0)
        same = np.isclose(got, right, *find_tolerances(largest), equal_nan=True)
    if same.all():
        return None
    at = tuple(map(int, np.argwhere(~same)[0]))
    return f"{(~same).sum()} of {same.size} differ: at {at}, got {got[at]}, right is {right[at]}"


def find_difference(got, right, slack=1):
    """Says how an array differs from PyTorch's result, or returns None."""
    if got is None or right is None:
        return None if got is right else f"got {got}, right is {right}"
    tolerance = slack * TOLERANCES.get(getattr(right, "dtype", torch.float64), 0)
    return compare_arrays(
        got, to_numpy(right), lambda largest: (tolerance, tolerance * np.clip(largest, 1e-3, 10))
    )


def check(kernel, module, inputs, slack=1):
    """The results agree, and so do the inputs afterwards."""
    ours, theirs = copy.deepcopy(inputs), copy.deepcopy(inputs)
    got, right = tree_leaves(kernel(*ours)), tree_leaves(as_module(module)(*theirs))
    assert len(got) == len(right), f"got {len(got)} results, right is {len(right)}"
    got += [to_numpy(leaf) for leaf in tree_leaves(ours) if isinstance(leaf, torch.Tensor)]
    right += [leaf for leaf in tree_leaves(theirs) if isinstance(leaf, torch.Tensor)]
    for number, pair in enumerate(zip(got, right, strict=True)):
        difference = find_difference(*pair, slack)
        assert not difference, f"result {number}: {difference}"


def agree(module, example, *calls, slack=1, **options):
    """Compiles a module or a function, and checks it on the example and on each other call."""
    kernel = logos.from_torch(as_module(module), example, **options)
    for inputs in (example, *calls):
        check(kernel, module, inputs, slack)
    return kernel
