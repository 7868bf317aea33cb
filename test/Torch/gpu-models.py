# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Encoders and decoders run in the GPU's emulator, with the same bits however they are fed."""

import re

import gpu
import numpy as np
import torch
from runs import call, refusal, save, write
from small_models import VOCABULARY, Embedder, make_decoder

import logos

torch.set_grad_enabled(False)
torch.manual_seed(0)
LENGTH = 37
IDS = torch.randint(VOCABULARY, (LENGTH,))


def encoder():
    model, ids = Embedder(num_hidden_layers=1), torch.randint(VOCABULARY, (2, 9))
    mask = (torch.arange(9) < torch.tensor([[9], [4]])).long()
    extents = {0: torch.export.Dim("batch", max=3), 1: torch.export.Dim("length", max=16)}
    for shapes in None, (extents, extents):
        kernel = logos.from_torch(model, (ids, mask), dynamic_shapes=shapes, target=gpu.TARGET)
        whole = kernel(ids, mask)
        np.testing.assert_allclose(whole, model(ids, mask), 0, 1e-4)
        assert gpu.launches(kernel).count("attention") == 1
        assert "index must be" in refusal(lambda k=kernel: k(ids + VOCABULARY, mask))
    assert (
        kernel.specialize(ids, mask)._kernel is kernel.specialize(ids[:, :4], mask[:, :4])._kernel
    )
    gpu.assert_same_bits(kernel(ids[1:, :4], mask[1:, :4]), whole[1:])


def decoder(name, **settings):
    model = make_decoder(name, num_hidden_layers=1, **settings)
    compiled = logos.from_causal_lm(model, max_length=LENGTH, target=gpu.TARGET)
    whole = compiled.start().feed(IDS)
    np.testing.assert_allclose(whole, model(IDS[None]).logits[0], 0, 1e-4, err_msg=name)
    assert compiled._extents.step_tokens > 1
    first, second = compiled.start(), compiled.start()
    first.feed(IDS[:30], last=True)
    for step in range(LENGTH - 30):
        rows = compiled.feed([first, second], [IDS[30 + step :][:1], IDS[step:][:1]])
        gpu.assert_same_bits(np.concatenate(rows), whole[[30 + step, step]], name)
    return model, whole


def launches_and_bytes():
    sizes = {"hidden_size": 128, "intermediate_size": 256, "num_attention_heads": 4}
    counts = []
    for layers in (1, 2):
        model = make_decoder("llama", num_hidden_layers=layers, num_key_value_heads=2, **sizes)
        weights = "i4" if layers == 1 else None
        compiled = logos.from_causal_lm(model, max_length=64, target=gpu.TARGET, weights=weights)
        counts.append(len(gpu.launches(compiled.kernel)))
        if layers == 1 and gpu.TARGET == "cuda-emulated":
            sequence = compiled.start()
            sequence.feed(IDS[:9], last=True)
            sequence.feed(IDS[9:10])
            codes = sum(
                each.weight.numel() for each in model.modules() if hasattr(each, "in_features")
            )
            # Half a byte for each, a bf16 for each 32, and ten keys and values.
            least = codes // 2 + codes // 16 + 2 * 10 * 64 * 4
            assert least <= compiled.kernel.bytes_read <= 1.15 * least, compiled.kernel.bytes_read
            assert len(re.findall("packed as i4", compiled.kernel.explain())) == 6
    assert counts[1] - counts[0] <= 10, counts


encoder()
model, whole = decoder("llama", num_key_value_heads=2)
roomy = logos.from_causal_lm(model, max_length=5000, target=gpu.TARGET)
gpu.assert_same_bits(roomy.start().feed(IDS[:9]), whole[:9])
roomy.save("decoder.logos")
gpu.assert_same_bits(logos.load("decoder.logos").start().feed(IDS[:2]), whole[:2])
# With its tokens fixed, a step still has a `?` for the length of its cache.
given = save(np.array([5, 7]), np.array([1]), np.array(3), *np.ones((2, 1, 2, 8, 8), np.float32))
call(
    write("step.mlir", logos.export_causal_lm(model, 8)),
    *given,
    "--check",
    f"--target={gpu.TARGET}",
)
decoder("gpt2")
decoder("mistral", num_key_value_heads=1, sliding_window=20)
decoder("opt", ffn_dim=64, word_embed_proj_dim=48)
launches_and_bytes()
