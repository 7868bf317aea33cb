# REQUIRES: qemu, avx2
# RUN: %python %s
"""A decoder and an encoder have the same bits on x86 and on Arm, whatever their padding."""

import numpy as np
import torch
from machines import Machine
from modules import find_difference
from small_models import VOCABULARY, Embedder, make_decoder
from torch.export import Dim

import logos

ids = torch.randint(VOCABULARY, (3, 40))
mask = (torch.arange(40) < torch.tensor([[40], [17], [2]])).long()

model = make_decoder("llama", num_key_value_heads=2, num_hidden_layers=1)
step = logos.export_causal_lm(model, max_length=40).replace("@main", "@step")
embedder, extents = Embedder(num_hidden_layers=1), {0: Dim("b", max=4), 1: Dim("n", max=64)}
embed = logos.export_torch(embedder, (ids, mask), dynamic_shapes=(extents, extents))


def decode(machine, cuts):
    caches, rows = [np.full((1, 2, 40, 8), np.nan, np.float32)] * 2, []
    for past, part in zip([0, *cuts], np.split(ids[0].numpy(), cuts), strict=True):
        out = np.empty((len(part), VOCABULARY), np.float32)
        arrays = [part, np.arange(len(part)), np.array(past), *caches, out, np.full(2, len(part))]
        status, *caches, logits = machine.update("step", arrays, [3, 4, 5])
        assert status == 0
        rows.append(logits)
    return np.concatenate(rows)


def encode(machine, rows, length):
    inputs = [np.ascontiguousarray(each[rows, :length]) for each in (ids, mask)]
    out = np.empty((len(inputs[0]), 48), np.float32)
    return machine.call("main", inputs, out, extents=inputs[0].shape * 2)


logits, embeddings = [], []
for tier in ("Avx2", "NeonWiden", "NeonDotprod", "NeonI8mm"):
    with Machine(step, tier) as machine:
        logits += [decode(machine, []), decode(machine, [1, 2, 21, 39])]
    with Machine(embed, tier) as machine:
        alone = [encode(machine, [row], int(mask[row].sum())) for row in range(3)]
        embeddings += [encode(machine, [0, 1, 2], 40), np.concatenate(alone)]

for results, right in (logits, model(ids[:1]).logits[0]), (embeddings, embedder(ids, mask)):
    assert not find_difference(results[0], right)
    for number, result in enumerate(results):
        assert np.array_equal(result, results[0]), number
