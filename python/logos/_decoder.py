"""Generates text with a transformers decoder."""

import gc
import math
import mmap
import operator
import threading
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from logos import _core
from logos._arrays import Array, view_memory
from logos._budget import name_budget
from logos._compile import compile_for_any_state
from logos._core import Error
from logos._device import DeviceArray
from logos._kernel import Kernel, Savable
from logos._torch import require_extra

if TYPE_CHECKING:
    from logos._torch.causal_lm import Step

# A longer prompt is cut into steps of this many. They hide a pass over the weights behind their
# arithmetic, and their activations stay in the cache.
_STEP_TOKENS = 128
# Of the greatest logit. Rounding comes to a ten-thousandth of it.
_PROBE_TOLERANCE = 1e-2
_PROBE_REPEATS = 6


def _reserve(shape: tuple[int, ...], device: _core.Accelerator | None) -> Array | DeviceArray:
    """Zeros that take memory only where they are written, which NumPy's huge pages would not."""
    if device is not None:
        return DeviceArray._zeros(device, shape, np.float32)
    try:
        memory = mmap.mmap(-1, 4 * math.prod(shape), flags=mmap.MAP_PRIVATE)
    except (OSError, OverflowError) as error:
        raise Error(f"error: cannot allocate a cache of shape {shape}") from error
    return np.frombuffer(memory, np.float32).reshape(shape)


def _read_count(value: Any, name: str, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise Error(f"error: {name} must be an integer from {least} to {most}, but is {value!r}")
    return operator.index(value)


class Sequence:
    """Tokens that a decoder has been fed, with their cache. `len` gives their number."""

    def __init__(self, decoder: "Decoder", caches: list[Array | DeviceArray]) -> None:
        self._decoder, self._caches = decoder, caches
        self._length = 0
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return self._length

    def __copy__(self) -> "Sequence":
        """A sequence with the same tokens, which goes its own way from here."""
        other = self._decoder.start()
        with self._lock:
            other._length = length = self._length
            for own, copy in zip(self._caches, other._caches, strict=True):
                copy[:, :, :length] = own[:, :, :length]
        return other

    def __deepcopy__(self, memo: object) -> "Sequence":
        return self.__copy__()

    def feed(self, ids: object, *, last: bool = False) -> Array:
        """Appends tokens, and returns the logits that follow each, as `[len(ids), vocabulary]`.

        With `last`, returns only the last row, and does not compute the others. A call that fails
        or is interrupted leaves the sequence as it was.
        """
        return self._decoder.feed([self], [ids], last=last)[0]

    def truncate(self, length: int) -> None:
        """Forgets all but the first `length` tokens."""
        with self._lock:
            self._length = min(self._length, _read_count(length, "the length", 0, 2**63 - 1))


@dataclass(frozen=True)
class Extents:
    max_length: int
    # The shape of each array of the cache.
    caches: list[tuple[int, int, int, int]]
    # How many ids there are, and how many logits in a row.
    vocabulary: int
    width: int
    # The most tokens in one call of the kernel.
    step_tokens: int


class Decoder(Savable):
    """A compiled decoder, as returned by `logos.from_causal_lm`.

    Several threads may feed sequences of one decoder at once.

    Attributes:
        max_length: The most tokens in a sequence.
        kernel: The one compiled step, for `explain` and the like.
    """

    def __init__(self, kernel: Kernel, extents: Extents) -> None:
        self.kernel, self.max_length, self._extents = kernel, extents.max_length, extents

    def start(self) -> Sequence:
        """Returns an empty sequence."""
        device = self.kernel._get_code().device
        return Sequence(self, [_reserve(shape, device) for shape in self._extents.caches])

    def feed(
        self, sequences: Iterable[Sequence], ids: Iterable[object], *, last: bool = False
    ) -> list[Array]:
        """Feeds each sequence its own ids, as `Sequence.feed` does: all of them, or none."""
        if not isinstance(sequences, Iterable) or not isinstance(ids, Iterable):
            raise Error("error: a decoder is fed a list of sequences, and a list of ids for each")
        sequences = list(sequences)
        if not all(isinstance(each, Sequence) and each._decoder is self for each in sequences):
            raise Error("error: a decoder feeds only the sequences that it has started")
        if len(set(sequences)) != len(sequences):
            raise Error("error: a sequence is listed twice")
        tokens = [self._read_ids(each, last) for each in ids]
        if len(tokens) != len(sequences):
            raise Error(f"error: {len(sequences)} sequence(s) got {len(tokens)} list(s) of ids")
        with ExitStack() as stack:
            for sequence in sorted(sequences, key=id):
                stack.enter_context(sequence._lock)
            lengths = [len(each) + len(own) for each, own in zip(sequences, tokens, strict=True)]
            if (longest := max(lengths, default=0)) > self.max_length:
                raise Error(f"error: {longest} tokens are more than max_length, {self.max_length}")
            logits = [self._run(*pair, last) for pair in zip(sequences, tokens, strict=True)]
            for sequence, length in zip(sequences, lengths, strict=True):
                sequence._length = length
        return logits

    def _try_out(self, ids: list[int]) -> list[Array]:
        """The logits of `ids` fed whole, and also those of single steps if they differ."""
        # A few tokens may round alike by chance.
        sequence, more = self.start(), (ids * _PROBE_REPEATS)[: self.max_length]
        whole, steps = self.start().feed(more), np.concatenate([sequence.feed([i]) for i in more])
        if np.array_equal(whole, steps, equal_nan=True):
            return [whole[: len(ids)]]
        # A model may count positions from the end of its input, and so round a prompt otherwise.
        self._extents = replace(self._extents, step_tokens=1)
        return [whole[: len(ids)], steps[: len(ids)]]

    def _read_ids(self, given: object, last: bool) -> Array:
        try:
            ids = view_memory(given, "ids")
            ids = np.asarray(given) if ids is None else ids
        except ValueError as error:
            raise Error(f"error: ids must be a list of integers: {error}") from error
        # A tokenizer gives a batch of one.
        ids = ids[0] if ids.ndim == 2 and len(ids) == 1 else ids
        if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
            found = f"{ids.dtype} of shape {ids.shape}"
            raise Error(f"error: ids must be a list of integers, but are {found}")
        if last and not ids.size:
            raise Error("error: there are no ids, so there is no last row")
        vocabulary = self._extents.vocabulary
        for each in ids.tolist():
            if not 0 <= each < vocabulary:
                raise Error(f"error: the id {each} is outside a vocabulary of {vocabulary}")
        return ids.astype(np.int64)

    def _run(self, sequence: Sequence, ids: Array, last: bool) -> Array:
        """Writes the cache only past the sequence's length, which it leaves as it is."""
        first, step = len(ids) - 1 if last else 0, self._extents.step_tokens
        logits = np.empty((len(ids) - first, self._extents.width), np.float32)
        for start in range(0, len(ids), step):
            end = min(start + step, len(ids))
            wanted = np.arange(max(first - start, 0), end - start)
            past = np.array(len(sequence) + start)
            out = logits[max(start - first, 0) :][: len(wanted)]
            self.kernel(ids[start:end], wanted, past, *sequence._caches, out=out)
        return logits[0] if last else logits


def trace(model: Any, max_length: int, *, is_whole: bool) -> "Step":
    require_extra()
    try:
        from logos._torch.causal_lm import trace_step
    except ImportError as error:
        raise Error(f"error: a decoder needs transformers 5: {error}") from error
    max_length = _read_count(max_length, "max_length", 1, 2**31)
    return trace_step(model, max_length, min(_STEP_TOKENS, max_length), is_whole=is_whole)


def export_causal_lm(model: Any, max_length: int = 2048) -> str:
    """Returns one step of a decoder as a whole program, for `logos-compile`.

    It takes up to 128 ids, the positions among those whose logits it returns, the number of tokens
    that came before, and the cache as state.
    """
    return trace(model, max_length, is_whole=True).program.text


def from_causal_lm(model: Any, max_length: int = 2048, **options: Any) -> Decoder:
    """Compiles a transformers decoder once, for prompts and steps. Needs the `torch` extra.

    Args:
        model: Such as `AutoModelForCausalLM` gives. It runs as in eval mode, and in float32
            whatever its weights are stored in.
        max_length: The most tokens in a sequence. A model whose table of positions is shorter
            gets the length of that.
        options: The knobs of `logos.compile`, such as `threads=2` or `weights="i4"`.

    Raises:
        Error: With the reason, if the model keeps other state than keys and values, or cannot be
            exported or compiled.
    """
    if budget := name_budget(options):
        raise Error(f"error: a decoder takes no {budget}; set weights and activations instead")
    step = trace(model, max_length, is_whole=False)
    ids, expected = step.probe
    extents = Extents(
        step.max_length, step.caches, step.vocabulary, expected.shape[1], _STEP_TOKENS
    )

    def build(**changes: Any) -> Decoder:
        program = step.program
        kernel = compile_for_any_state(program.text, program.tensors, **options | changes)
        return Decoder(kernel, extents)

    # The one trace has to hold for an empty cache and for one token.
    decoder = build()
    found = decoder._try_out(ids)
    if {str(options.get(knob)).lower() for knob in ("weights", "activations")} & {"i8", "i4"}:
        # Quantised logits are too far from PyTorch's to tell. Where the kernel's steps agree with
        # its prompt, PyTorch's own steps stand for them.
        exact = {"weights": "own", "activations": "own", "savable": False}
        found = [step.stepped] if len(found) == 1 else build(**exact)._try_out(ids)
    limit = _PROBE_TOLERANCE * np.abs(expected[np.isfinite(expected)]).max(initial=0)
    if not all(np.allclose(each, expected, 0, limit, equal_nan=True) for each in found):
        raise Error(
            f"error: cannot decode with {type(model).__name__}: fed in parts, it does not give the "
            "logits that PyTorch gives the whole, so it is not causal or needs more than its cache"
        )
    # The trace and the compiler leave tens of megabytes on the heap.
    gc.collect()
    _core.release_memory()
    return decoder
