"""For tests that run as each of several MPI ranks."""

import os
import re

import numpy as np

import logos

CHIPS = int(os.environ.get("PMI_SIZE") or os.environ.get("OMPI_COMM_WORLD_SIZE") or 1)
RANK = int(os.environ.get("PMI_RANK") or os.environ.get("OMPI_COMM_WORLD_RANK") or 0)


def list_bytes(results):
    return [x.tobytes() for x in (results if isinstance(results, tuple) else [results])]


def compare(text, arrays, stationary=(), **knobs):
    """Asserts that the ranks give one process's bits. Returns that kernel, and this rank's."""
    options = {"bind": {i: arrays[i] for i in stationary}, "threads": 1} | knobs
    kernels = [logos.compile(text, chips=chips, **options) for chips in (1, CHIPS)]
    free = [x for i, x in enumerate(arrays) if i not in stationary]
    whole, shared = (list_bytes(kernel(*free)) for kernel in kernels)
    assert whole == shared, (knobs, stationary, text)
    return kernels


def count_exchanges(kernel):
    return int(re.search(r"(\d+) exchange\(s\)", kernel.explain())[1])


def count_packed(kernel):
    """The bytes that a kernel keeps of its bound arrays."""
    return len(kernel._get_code().core.view_packed())


def draw_arguments(text, rng):
    """Small numbers for each argument of a static program."""
    recipe = logos._core.Recipe(text, "", "", {})
    slots = logos._arrays.make_slots(recipe.read_arguments())
    return [
        (rng.standard_normal(slot.shape) * 3).astype(slot.dtypes[0])
        if slot.dtypes[0].kind not in "iu"
        else np.asarray(rng.integers(0, 100, slot.shape), slot.dtypes[0])
        for slot in slots
    ]
