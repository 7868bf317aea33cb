"""Recurrent layers, unrolled over a sequence of a fixed length."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from logos._onnx.ops.control import count_steps
from logos._onnx.ops.registry import Tensor, op
from logos._torch.writer import Refusal

_ACTIVATIONS = {"sigmoid": torch.sigmoid, "tanh": torch.tanh, "relu": torch.relu}

# From the direction, the projected input, the states and the activations, to the next states.
_Cell = Callable[[int, Tensor, list[Tensor], list[Any]], list[Tensor]]


def _list_activations(names: list[str], clip: float | None) -> list[Callable[[Tensor], Tensor]]:
    for name in {name.lower() for name in names} - _ACTIVATIONS.keys():
        raise Refusal(f"Logos does not know its activation '{name}'")

    def activate(name: str, x: Tensor) -> Tensor:
        return _ACTIVATIONS[name.lower()](x.clamp(-clip, clip) if clip else x)

    return [partial(activate, name) for name in names]


def _unroll(
    cell: _Cell,
    usual: list[str],
    x: Tensor,
    weights: Tensor,
    bias: Tensor,
    lengths: Tensor,
    first: list[Tensor],
    *,
    hidden_size: int,
    activations: list[str] | None = None,
    clip: float | None = None,
    direction: str = "forward",
    layout: int = 0,
) -> tuple[Tensor, ...]:
    """Returns the output of every step, and then the last states."""
    x = x.transpose(0, 1) if layout else x
    steps, count = range(count_steps(x.shape[0])), len(usual)
    orders = {"forward": [steps], "reverse": [steps[::-1]], "bidirectional": [steps, steps[::-1]]}
    functions = _list_activations(activations or usual * 2, clip)
    outputs, lasts = [], []
    for side, order in enumerate(orders[direction]):
        zeros, made = x.new_zeros(x.shape[1], hidden_size), {}
        states = [zeros if each is None else each.select(int(layout), side) for each in first]
        inputs = x @ weights[side].T
        inputs = inputs if bias is None else inputs + bias[side].chunk(2)[0]
        for step in order:
            new = cell(side, inputs[step], states, functions[side * count :][:count])
            made[step] = new[0]
            if lengths is not None:
                is_live = (lengths > step)[:, None]
                new = [torch.where(is_live, *pair) for pair in zip(new, states, strict=True)]
                made[step] = torch.where(is_live, new[0], 0)
            states = new
        outputs.append(torch.stack([made[step] for step in steps]))
        lasts.append(states)
    whole = torch.stack(outputs, 1)
    ends = [torch.stack(each, int(layout)) for each in zip(*lasts, strict=True)]
    return whole.permute(2, 0, 1, 3) if layout else whole, *ends


def _recur(h: Tensor, weights: Tensor, bias: Tensor, side: int, rows: slice = slice(None)) -> Any:
    product = h @ weights[side, rows].T
    return product if bias is None else product + bias[side].chunk(2)[1][rows]


@op("RNN")
def _plain(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor = None,
    lengths: Tensor = None,
    h: Tensor = None,
    **settings: Any,
) -> tuple[Tensor, ...]:
    def cell(side: int, given: Tensor, states: list[Tensor], functions: list[Any]) -> list[Tensor]:
        return [functions[0](given + _recur(states[0], r, bias, side))]

    return _unroll(
        cell, ["tanh"], x, w, bias, lengths, [h], **{"hidden_size": r.shape[2]} | settings
    )


@op("GRU")
def _gated(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor = None,
    lengths: Tensor = None,
    h: Tensor = None,
    *,
    linear_before_reset: int = 0,
    **settings: Any,
) -> tuple[Tensor, ...]:
    size = r.shape[2]
    gates, rest = slice(2 * size), slice(2 * size, None)

    def cell(side: int, given: Tensor, states: list[Tensor], functions: list[Any]) -> list[Tensor]:
        (h,), (f, g) = states, functions
        update, reset = f(given[:, gates] + _recur(h, r, bias, side, gates)).chunk(2, 1)
        if linear_before_reset:
            recalled = reset * _recur(h, r, bias, side, rest)
        else:
            recalled = _recur(reset * h, r, bias, side, rest)
        return [(1 - update) * g(given[:, rest] + recalled) + update * h]

    usual = ["sigmoid", "tanh"]
    return _unroll(cell, usual, x, w, bias, lengths, [h], **{"hidden_size": size} | settings)


@op("LSTM")
def _long(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor = None,
    lengths: Tensor = None,
    h: Tensor = None,
    c: Tensor = None,
    peepholes: Tensor = None,
    *,
    input_forget: int = 0,
    **settings: Any,
) -> tuple[Tensor, ...]:
    if input_forget:
        raise Refusal("it couples its input and forget gates")

    def cell(side: int, given: Tensor, states: list[Tensor], functions: list[Any]) -> list[Tensor]:
        def peep(gate: Tensor, index: int, memory: Tensor) -> Tensor:
            return gate if peepholes is None else gate + peepholes[side].chunk(3)[index] * memory

        (h, c), (f, g, last) = states, functions
        enter, leave, forget, new = (given + _recur(h, r, bias, side)).chunk(4, 1)
        c = f(peep(forget, 2, c)) * c + f(peep(enter, 0, c)) * g(new)
        return [f(peep(leave, 1, c)) * last(c), c]

    usual, settings = ["sigmoid", "tanh", "tanh"], {"hidden_size": r.shape[2]} | settings
    return _unroll(cell, usual, x, w, bias, lengths, [h, c], **settings)
