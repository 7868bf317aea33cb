"""Traces one step of a transformers decoder: some tokens that follow those in its cache.

The model makes its own positions and masks, from the length of a cache that stands in for its
usual one. So nothing here knows one architecture from another.
"""

import inspect
import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import sympy
import torch
from torch.overrides import TorchFunctionMode
from torch.utils import _pytree as pytree
from transformers import PreTrainedModel, cache_utils

from logos._core import Error
from logos._torch import guards, sizes
from logos._torch.capture import capture
from logos._torch.program import Program, write_program
from logos._torch.rules.attention import extend_cache

# The last holds nothing, in a layer that has no attention or shares the keys of another.
_PLAIN_LAYERS = ("DynamicLayer", "DynamicSlidingWindowLayer", "DummyLayer")
_NARROW = (torch.float16, torch.bfloat16)


@dataclass(frozen=True)
class Step:
    """The program takes ids, the rows whose logits it gives, the cache's length, and the caches."""

    program: Program
    # The most tokens in a sequence.
    max_length: int
    # The shape of each array of the cache.
    caches: list[tuple[int, int, int, int]]
    # How many ids there are.
    vocabulary: int
    # Some ids, and the logits that PyTorch gives them.
    probe: tuple[list[int], Any]
    # The same when PyTorch takes them one at a time, through the stand-in for its cache.
    stepped: Any


class _InFloat32(TorchFunctionMode):  # type: ignore[misc]
    """Widens each narrow tensor where it is used, and leaves the model as it is."""

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if getattr(function, "__name__", "") == "__get__":
            found = function(*args)
            return torch.float32 if isinstance(found, torch.dtype) and found in _NARROW else found
        args, kwargs = pytree.tree_map_only(torch.Tensor, self._widen, (args, kwargs or {}))
        return function(*args, **kwargs)

    @staticmethod
    def _widen(tensor: Any) -> Any:
        return tensor.float() if tensor.dtype in _NARROW else tensor


def _name_cache(model: Any) -> str:
    """transformers has had two names for it."""
    return "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"


def _call(model: Any, **arguments: Any) -> Any:
    if not any(each.dtype in _NARROW for each in model.state_dict().values()):
        return model(**arguments, use_cache=True, return_dict=True)
    with _InFloat32():
        return model(**arguments, use_cache=True, return_dict=True)


# Which array of the cache, and which slot of that.
_Place = tuple[int, int]


class _Layer(cache_utils.DynamicLayer):  # type: ignore[misc]
    """One layer's keys and values. A sliding window keeps them all, and its mask hides the rest."""

    def __init__(self, caches: list[Any], places: list[_Place], past: Any, *, slides: bool) -> None:
        super().__init__()
        self._caches, self._places, self._length = caches, places, past
        self.is_sliding, self.is_initialized = slides, True

    def update(self, key_states: Any, value_states: Any, *args: Any, **kwargs: Any) -> Any:
        self.keys, self.values = map(self._extend, self._places, (key_states, value_states))
        self._length = self.keys.shape[2]
        return self.keys, self.values

    def get_seq_length(self) -> Any:
        return self._length

    def _extend(self, place: _Place, new: Any) -> Any:
        array, slot = place
        self._caches[array], whole = extend_cache(self._caches[array], new, slot, self._length)
        return whole


class _Stepper(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any, layers: list[Any]) -> None:
        super().__init__()
        self.model = model
        # Layers whose heads and features agree share an array of keys, and one of values.
        self.slots: dict[tuple[int, int, int], int] = {}
        self.layers = [(self._assign(layer), layer) for layer in layers]

    def _assign(self, layer: Any) -> list[_Place]:
        places = []
        for side, tensor in enumerate(() if layer.keys is None else (layer.keys, layer.values)):
            kind = side, tensor.shape[1], tensor.shape[3]
            self.slots[kind] = self.slots.get(kind, 0) + 1
            places.append((list(self.slots).index(kind), self.slots[kind] - 1))
        return places

    def forward(self, ids: Any, rows: Any, past: Any, caches: list[Any]) -> Any:
        cache, caches = cache_utils.DynamicCache(), list(caches)
        cache.layers = [
            _Layer(caches, places, past.shape[0], slides=layer.is_sliding) if places else layer
            for places, layer in self.layers
        ]
        arguments = {"input_ids": ids[None], _name_cache(self.model): cache}
        if "logits_to_keep" in inspect.signature(self.model.forward).parameters:
            logits = _call(self.model, **arguments, logits_to_keep=rows).logits[0]
        else:
            logits = _call(self.model, **arguments).logits[0, rows]
        return logits.float(), *caches


def _refuse(model: Any, reason: str) -> Error:
    return Error(f"error: cannot decode with {type(model).__name__}: {reason}")


def _list_layers(model: Any, output: Any) -> list[Any]:
    """The layers of the cache that the model made, if they hold nothing but keys and values."""
    if getattr(output, "logits", None) is None:
        raise _refuse(model, "it gives no logits; load it with AutoModelForCausalLM")
    cache = getattr(output, _name_cache(model), None)
    if cache is None:
        raise _refuse(model, "it keeps no cache of keys and values")
    cache = getattr(cache, "self_attention_cache", cache)
    if type(cache) is not cache_utils.DynamicCache:
        raise _refuse(model, f"its {type(cache).__name__} is not a cache of keys and values alone")
    for index, layer in enumerate(cache.layers):
        if (kind := type(layer).__name__) not in _PLAIN_LAYERS:
            raise _refuse(model, f"layer {index} keeps a {kind}, and not keys and values alone")
    return list(cache.layers)


def _check_model(model: Any) -> None:
    if not isinstance(model, PreTrainedModel):
        raise Error(f"error: expected a model of transformers, but got {type(model).__name__}")
    if model.config.is_encoder_decoder:
        raise _refuse(model, "it has an encoder too")


def _limit_length(model: Any, max_length: int) -> int:
    """A model that looks its positions up in a table cannot go beyond that."""
    most = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    if not isinstance(most, int) or not 0 < most < max_length:
        return max_length
    if "position_ids" in inspect.signature(model.forward).parameters:
        last = torch.tensor([[max_length - 1]], device=model.device)
        with suppress(IndexError, RuntimeError):
            _call(
                model, input_ids=0 * last, position_ids=last, attention_mask=torch.ones_like(last)
            )
            return max_length
    return most


def _choose_probe(model: Any, vocabulary: int, max_length: int) -> list[int]:
    """Enough ids to tell a mask or a position that is wrong. Some models set padding apart."""
    ids = [7, getattr(model.config.get_text_config(), "pad_token_id", None) or 0, 69, 100]
    return [each % vocabulary for each in ids[:max_length]]


def _run_steps(stepper: _Stepper, ids: list[int]) -> Any:
    device, rows = stepper.model.device, []
    caches = [
        torch.zeros(n, heads, len(ids), depth, device=device)
        for (_, heads, depth), n in stepper.slots.items()
    ]
    for past, each in enumerate(ids):
        token = torch.tensor([each], device=device)
        row, *caches = stepper(token, 0 * token, token.new_zeros(past), caches)
        rows.append(row)
    return torch.cat(rows).cpu().numpy()


@contextmanager
def _evaluating(model: Any) -> Iterator[None]:
    modes = {module: module.training for module in model.modules()}
    try:
        with torch.no_grad():
            model.eval()
            yield
    finally:
        for module, mode in modes.items():
            module.training = mode


def _find_breach(condition: Any, count: Any, past: Any, max_tokens: int, capacity: int) -> int:
    """A length at which `condition` fails, or 0. Those near each number in it are tried.

    A trace sets apart the extents below 2, and a slice that is the whole, although what it does
    for the others serves those too. `Step.probe` is there to show that.
    """
    numbers = {4, max_tokens, capacity, *(abs(int(n)) for n in condition.atoms(sympy.Integer))}
    lengths = sorted({number + step for number in numbers for step in range(-1, 4)})
    for length, tokens in itertools.product(lengths, (2, 3, max_tokens)):
        point = {count: tokens, past: length - tokens}
        if tokens + 2 <= length < capacity and condition.subs(point) is sympy.false:
            return length
    return 0


def trace_step(model: Any, max_length: int, max_tokens: int, *, is_whole: bool) -> Step:
    """A step takes at most `max_tokens`. `is_whole` is as for `write_program`."""
    _check_model(model)
    vocabulary = model.get_input_embeddings().weight.shape[0]
    ids = _choose_probe(model, vocabulary, max_length)
    with _evaluating(model):
        try:
            prompt = torch.tensor([ids], device=model.device)
            output = _call(model, input_ids=prompt, attention_mask=torch.ones_like(prompt))
        except Exception as error:
            raise _refuse(model, f"it does not run on ids alone: {error}") from error
        max_length = _limit_length(model, max_length)
        stepper = _Stepper(model, _list_layers(model, output))
        # The trace takes each extent to be at least 2.
        capacity, max_tokens = max(max_length, 8), max(max_tokens, 4)
        shapes = [(n, heads, capacity, depth) for (_, heads, depth), n in stepper.slots.items()]
        caches = [torch.empty(shape, device="meta") for shape in shapes]
        extents = [{0: torch.export.Dim.DYNAMIC(max=n)} for n in (max_tokens, max_tokens, capacity)]
        examples = [torch.zeros(length, dtype=torch.int64) for length in (3, 2, 4)]
        try:
            captured = capture(stepper, ((*examples, caches), {}), (*extents, [None] * len(caches)))
        except Error as error:
            raise Error(str(error).replace("_Stepper", type(model).__name__)) from error.__cause__
        stepped = _run_steps(stepper, ids)

    inputs = captured.program.graph.find_nodes(op="placeholder")[-3 - len(caches) :][:3]
    count, rows, past = (sizes.simplify(node.meta["val"].shape[0]) for node in inputs)
    if any(isinstance(extent, int) for extent in (count, past)):
        raise _refuse(model, "it can be traced only for one number of tokens")
    for condition in captured.decisions + guards.list_guards(captured.program):
        if length := _find_breach(
            sympy.sympify(condition).subs(rows, 2), count, past, max_tokens, capacity
        ):
            raise _refuse(model, f"it computes in another way once it has {length} tokens")
    captured = replace(
        captured,
        requirements={
            sympy.Ge(past, 0, evaluate=False): "the length of the cache is negative",
            past <= capacity: "the cache is full",
            past + count <= capacity: "the cache is full",
        },
        lengths=frozenset([2]),
        replaced={3 + i: 1 + i for i in range(len(caches))},
    )
    program = write_program(captured, is_whole=is_whole)
    for name in program.states:
        path = name.removeprefix("model.")
        raise _refuse(model, f"it updates its own '{path}'")
    probe = ids, output.logits[0].float().cpu().numpy()
    return Step(program, max_length, shapes, vocabulary, probe, stepped)
