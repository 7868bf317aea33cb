"""Branches, loops, and sequences of tensors. None is left in the program."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from logos._onnx.known import Known
from logos._onnx.ops.registry import (
    Raw,
    Static,
    Tensor,
    as_number,
    as_static,
    as_tensor,
    op,
    require_fixed,
)
from logos._torch.writer import Refusal

Body = Callable[..., list[Any]]

# The time to compile grows with them.
_MOST_STEPS = 1024


def count_steps(count: Any) -> int:
    if (steps := require_fixed(count, "its number of steps")) > _MOST_STEPS:
        raise Refusal(f"it is unrolled, and so may have up to {_MOST_STEPS} steps")
    return steps


@op("If")
def _choose(test: Raw, *, then_branch: Body, else_branch: Body) -> tuple[Any, ...]:
    if isinstance(test, Known):
        return tuple(then_branch() if test.elements.item() else else_branch())
    results = []
    for a, b in zip(as_tensor(then_branch()), as_tensor(else_branch()), strict=True):
        if not (torch.is_tensor(a) and torch.is_tensor(b) and a.shape == b.shape):
            raise Refusal(
                "its test depends on the values of the inputs, and its shapes on the test"
            )
        results.append(torch.where(test.reshape([]), a, b))
    return tuple(results)


def _stack(steps: list[list[Any]]) -> list[list[Tensor]]:
    if not steps:
        raise Refusal("it has no steps, so the shapes of its outputs are not known")
    return [as_tensor(list(each)) for each in zip(*steps, strict=True)]


@op("Loop")
def _loop(count: Raw, goes_on: Raw, *carried: Raw, body: Body, outputs: int) -> tuple[Any, ...]:
    limit = None if count is None else count_steps(as_number(as_static(count, "M")))
    is_counted, states = goes_on is None, list(carried)
    goes_on = Known(np.array(True, object), torch.bool) if is_counted else goes_on
    steps: list[list[Any]] = []
    while (limit is None or len(steps) < limit) and (
        is_counted or as_number(as_static(goes_on, "cond"))
    ):
        goes_on, *made = body(Known.of_sizes([count_steps(len(steps))], []), goes_on, *states)
        states = made[: len(carried)]
        steps.append(made[len(carried) :])
    return *states, *(map(torch.stack, _stack(steps)) if outputs > len(carried) else ())


@op("Scan")
def _scan(
    *inputs: Tensor,
    body: Body,
    num_scan_inputs: int,
    scan_input_axes: list[int] | None = None,
    scan_input_directions: list[int] | None = None,
    scan_output_axes: list[int] | None = None,
    scan_output_directions: list[int] | None = None,
    version: int,
) -> tuple[Any, ...]:
    if version < 9:
        raise Refusal("before opset 9 it has a batch axis")

    def zip_settings(values: Any, axes: Any, directions: Any) -> Any:
        zeros = [0] * len(values)
        return zip(values, axes or zeros, directions or zeros, strict=True)

    kept = len(inputs) - num_scan_inputs
    states, steps = list(inputs[:kept]), []
    scanned = [
        [x.select(axis, i) for i in range(count_steps(x.shape[axis]))][:: -1 if backwards else 1]
        for x, axis, backwards in zip_settings(
            inputs[kept:], scan_input_axes, scan_input_directions
        )
    ]
    for elements in zip(*scanned, strict=True):
        made = body(*states, *elements)
        states = made[:kept]
        steps.append(made[kept:])
    outputs = zip_settings(_stack(steps), scan_output_axes, scan_output_directions)
    return *states, *(torch.stack(x[:: -1 if back else 1], axis) for x, axis, back in outputs)


@op("SequenceEmpty")
def _empty(*, dtype: int = 1) -> list[Any]:
    return []


@op("SequenceConstruct")
def _construct(*items: Raw) -> list[Any]:
    return list(items)


@op("SequenceLength")
def _length(items: Raw) -> Known:
    return Known.of_sizes([len(items)], [])


@op("SequenceAt")
def _item(items: Raw, position: Static) -> Any:
    return items[as_number(position)]


@op("SequenceInsert")
def _insert(items: Raw, item: Raw, position: Static = None) -> list[Any]:
    position = len(items) if position is None else as_number(position)
    return [*items[:position], item, *items[position:]]


@op("SequenceErase")
def _erase(items: Raw, position: Static = None) -> list[Any]:
    kept = list(items)
    del kept[-1 if position is None else as_number(position)]
    return kept


@op("SplitToSequence")
def _split(x: Tensor, split: Static = None, *, axis: int = 0, keepdims: int = 1) -> list[Tensor]:
    if not isinstance(split, list):
        require_fixed(x.shape[axis], "the length that it splits")
    if split is None:
        return list(x.split(1, axis) if keepdims else x.unbind(axis))
    return list(x.split(split, axis))


@op("ConcatFromSequence")
def _join(items: Tensor, *, axis: int, new_axis: int = 0) -> Tensor:
    return torch.stack(items, axis) if new_axis else torch.cat(items, axis)
