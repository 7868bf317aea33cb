"""Writes a benchmark of decoding, beside that of export.py. It needs the `torch` extra.

Other flags, such as --arch=sm_80, go to logos-compile.
"""

import argparse
import math
from pathlib import Path
from typing import Any

import torch
import transformers
from export import Array, Suite

from logos._decoder import trace

# The shape of SmolLM2-135M. The weights are made where the benchmark runs.
SIZES = {
    "vocab_size": 49152,
    "hidden_size": 576,
    "intermediate_size": 1536,
    "num_hidden_layers": 30,
    "num_attention_heads": 9,
    "num_key_value_heads": 3,
    "tie_word_embeddings": True,
}
SMALL = dict(zip(SIZES, (101, 64, 96, 2, 4, 2, False), strict=True))


def trace_llama(sizes: dict[str, int], max_length: int) -> Any:
    torch.manual_seed(0)
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(**sizes))
    return trace(model, max_length, is_whole=False)


def list_arrays(step: Any, tokens: int) -> list[Array]:
    """The ids, the rows, the length so far, the cache, the weights, and the three that follow."""
    return [
        *(Array(8 * count, "ARGUMENT") for count in (tokens, tokens, 1)),
        *(Array(4 * math.prod(shape), "UPDATED", is_f32=True) for shape in step.caches),
        *(Array(each.nbytes, "STATIONARY", is_f32=True) for each in step.program.tensors.values()),
        Array(4 * tokens * step.vocabulary, "RESULT", is_f32=True),
        Array(2 * 8, "ARGUMENT"),
        Array(4, "RESULT"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--small", action="store_true", help="a model that the emulator can run")
    parser.add_argument("--rows", nargs="+", help=argparse.SUPPRESS)
    options, flags = parser.parse_known_args()
    max_length = 32 if options.small else 2048
    step = trace_llama(SMALL if options.small else SIZES, max_length)
    suite = Suite(options.folder, "decoders", flags)
    for weights in ("own", "i8", "i4"):
        arrays, knobs = list_arrays(step, 1), [f"--weights={weights}"]
        suite.add(weights, step.program.text, arrays, knobs, "REPEATABLE", (1, 0, max_length))
    suite.finish()


if __name__ == "__main__":
    main()
