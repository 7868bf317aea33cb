# RUN: %python %s
"""Exported encoders and decoders run on Tensix as they are."""

import re

import numpy as np
import torch
from small_models import VOCABULARY, Embedder, make_decoder

import logos

torch.manual_seed(0)
torch.set_grad_enabled(False)
ids = torch.randint(1, VOCABULARY, (2, 37))
mask = (torch.arange(37) < torch.tensor([[37], [20]])).long()


class Logits(torch.nn.Module):
    def __init__(self, name, **settings):
        super().__init__()
        self.decoder = make_decoder(name, **settings)

    def forward(self, ids, mask):
        return self.decoder(input_ids=ids, attention_mask=mask, use_cache=False).logits


def list_steps(kernel):
    return re.findall(r"([a-z]+)[_\d]*", re.search(r"(?m)^  run +(.*)", kernel.explain())[1])


def correlate(kernel, module):
    return np.corrcoef(kernel(ids, mask).ravel(), module(ids, mask).ravel())[0, 1]


encoder = Embedder()
for module, chip in [
    (encoder, "wormhole"),
    (Logits("llama", num_key_value_heads=2), "blackhole"),
    (Logits("gpt2"), "wormhole"),
]:
    kernel = logos.from_torch(module, (ids, mask), target="tensix", arch=chip)
    assert correlate(kernel, module) > 0.9999, type(module)
    assert list_steps(kernel).count("untilize") == 1, kernel.explain()
    assert not re.search(r"(contract|reduce +Add)[^\n]*\n(  .*\n)*  place +on", kernel.explain())

# A second layer adds only launches.
one, two = (
    list_steps(logos.from_torch(Embedder(num_hidden_layers=n), (ids, mask), target="tensix"))
    for n in (1, 2)
)
assert len(two) - len(one) <= 12 and one.count("tilize") == two.count("tilize"), (one, two)

kernel = logos.from_torch(encoder, (ids, mask), target="tensix", min_pcc=0.999)
assert correlate(kernel, encoder) >= 0.999 - 1e-6 and kernel.measured_pcc >= 0.999
