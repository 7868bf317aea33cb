# REQUIRES: mpi
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s save
# RUN: %mpiexec -n 2 %python %s
# RUN: %mpiexec -n 3 %python %s
"""Decoders on several ranks have the bits of one process."""

import sys

import numpy as np
from ranks import CHIPS, count_exchanges, count_packed

import logos

IDS = np.random.default_rng(0).integers(101, size=40)
SIZES = {"hidden_size": 96, "intermediate_size": 192, "num_hidden_layers": 1}
MODELS = {
    "llama": (SIZES | {"tie_word_embeddings": True}, {"weights": "i4", "activations": "i8"}),
    "mistral": (SIZES | {"num_key_value_heads": 2, "sliding_window": 9}, {}),
    "gpt2": (SIZES, {}),
}

for name, (settings, knobs) in MODELS.items():
    if sys.argv[1:]:
        from small_models import make_decoder

        decoder = logos.from_causal_lm(make_decoder(name, **settings), 64, **knobs)
        decoder.save(f"{name}.logos")
        continue
    whole, own = (logos.load(f"{name}.logos", chips=chips, threads=1) for chips in (1, CHIPS))
    right, sequence = whole.start().feed(IDS), own.start()
    found = [sequence.feed(part) for part in np.split(IDS, [20, 21, 22])]
    assert np.array_equal(np.concatenate(found), right), name
    sequence.truncate(5)
    assert np.array_equal(sequence.feed(IDS[5:9], last=True), right[8]), name
    # The tables stay whole, and Llama's is also a layer.
    tables = {"llama": 101 * 102, "mistral": 101 * 96 * 4, "gpt2": (1100 + 101) * 96 * 4}[name]
    layers = count_packed(whole.kernel) - tables * (name != "llama")
    share = (count_packed(own.kernel) - tables) / layers
    assert share < 1.15 / CHIPS, (name, share)
    # Mistral's two key heads do not go into three.
    assert count_exchanges(own.kernel) <= (8 if name == "mistral" else 6), name
