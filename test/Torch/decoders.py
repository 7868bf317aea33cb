# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Decoders of several architectures give PyTorch's logits, and the same bits however fed."""

import copy
import os
import pickle
import pty
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pages
import torch
import transformers as hf
from machines import ROOT
from runs import call, refusal
from small_models import VOCABULARY, make_decoder
from torch import nn

import logos

torch.set_grad_enabled(False)
torch.manual_seed(0)
LENGTH = 150
IDS = torch.randint(VOCABULARY, (LENGTH,))


def feed_in_parts(decoder, cuts):
    sequence = decoder.start()
    return np.concatenate([sequence.feed(part) for part in np.split(IDS.numpy(), cuts)])


def check_architecture(name, **settings):
    model = make_decoder(name, **settings)
    decoder = logos.from_causal_lm(model, max_length=LENGTH, threads=1)
    whole, right = decoder.start().feed(IDS), model(IDS[None]).logits[0].numpy()
    np.testing.assert_allclose(whole, right, 0, 1e-4, err_msg=name)
    assert np.array_equal(whole.argmax(1), right.argmax(1)), name
    for cuts in (range(1, LENGTH), [3, 20, 20, 21, 149]):
        assert np.array_equal(whole, feed_in_parts(decoder, cuts)), name
    assert decoder.kernel.explain().count("into attention") == 2, name
    assert (decoder._extents.step_tokens == 1) == (name == "mpt")
    return model, decoder, whole


def architectures():
    check_architecture("gpt2")
    check_architecture("mistral", num_key_value_heads=1, sliding_window=20)
    check_architecture("gemma2", head_dim=16, sliding_window=9, num_key_value_heads=2)
    check_architecture("gpt_neox")
    check_architecture("opt", ffn_dim=64, word_embed_proj_dim=48)
    check_architecture("bloom")
    check_architecture("mpt")
    short = {"max_position_embeddings": 20, "num_hidden_layers": 1}
    assert logos.from_causal_lm(make_decoder("gpt2", **short)).max_length == 20
    assert logos.from_causal_lm(make_decoder("llama", **short)).max_length == 2048


def sequences(model, decoder, whole):
    other = logos.from_causal_lm(model, max_length=70000, threads=2)
    assert np.array_equal(whole, feed_in_parts(other, [1, 70]))

    first, second = decoder.start(), decoder.start()
    assert np.array_equal(first.feed(IDS[:140].tolist(), last=True), whole[139])
    rows = decoder.feed([first, second], [IDS[140:141], IDS[None, :7]])
    assert np.array_equal(rows[0], whole[140:141]) and np.array_equal(rows[1], whole[:7])

    fork = copy.copy(first)
    first.truncate(5)
    first.feed([1, 2, 3])
    first.truncate(100)
    assert len(first) == 8 and first.feed([]).shape == (0, VOCABULARY)
    first.truncate(5)
    assert np.array_equal(first.feed(IDS[5:30]), whole[5:30])
    assert np.array_equal(fork.feed(IDS[141:]), whole[141:])

    for message, ids in (
        ("outside a vocabulary", [1, VOCABULARY]),
        ("outside a vocabulary", [-1]),
        ("more than max_length", [0] * LENGTH),
        ("list of integers", [0.5]),
        ("list of integers", "text"),
        ("list of integers", [[1], [2]]),
    ):
        assert message in refusal(decoder.feed, [second, first], [[1], ids])
    assert "twice" in refusal(decoder.feed, [first, first], [[1], [2]])
    assert "has started" in refusal(other.feed, [first], [[1]])
    assert "no last row" in refusal(first.feed, [], last=True)
    assert "from 0" in refusal(first.truncate, -1)
    assert (len(first), len(second)) == (30, 7)
    assert np.array_equal(second.feed(IDS[7:9]), whole[7:9])

    with ThreadPoolExecutor(3) as pool:
        for logits in pool.map(feed_in_parts, [other] * 3, [[5], [9, 10], range(1, 60)]):
            assert np.array_equal(logits, whole)


def saving(decoder, whole):
    decoder.save("decoder.logos")
    script = f"""
import sys
sys.modules["torch"] = None
import logos, numpy as np
np.save("logits.npy", logos.load("decoder.logos").start().feed({IDS.tolist()}))"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert np.array_equal(np.load("logits.npy"), whole)
    other = logos.load("decoder.logos", threads=2)
    assert other.max_length == LENGTH and np.array_equal(feed_in_parts(other, [9]), whole)
    assert np.array_equal(feed_in_parts(pickle.loads(pickle.dumps(other)), [1]), whole)


def narrow_weights():
    model = make_decoder("llama", tie_word_embeddings=True).bfloat16().train()
    narrow = logos.from_causal_lm(model, max_length=LENGTH)
    assert model.dtype == torch.bfloat16 and model.training
    wide = logos.from_causal_lm(model.float(), max_length=LENGTH)
    assert np.array_equal(narrow.start().feed(IDS), wide.start().feed(IDS))
    for decoder in (narrow, wide):
        assert decoder.kernel.explain().count("packed as bf16 once") == 15
        assert "dense_resource" not in decoder.kernel.ir()


def quantised():
    sizes = {"hidden_size": 96, "num_attention_heads": 6, "num_key_value_heads": 2}
    model = make_decoder("llama", tie_word_embeddings=True, initializer_range=0.05, **sizes)
    right = model(IDS[None]).logits[0].numpy()
    for weights, threads, most in ("i8", 1, 0.04), ("i4", 2, 0.3):
        knobs = {"weights": weights, "activations": "i8", "threads": threads}
        decoder = logos.from_causal_lm(model, max_length=LENGTH, **knobs)
        whole = decoder.start().feed(IDS)
        assert most / 10 < np.linalg.norm(whole - right) / np.linalg.norm(right) < most
        for cuts in (range(1, LENGTH), [3, 20, 20, 21, 149]):
            assert np.array_equal(whole, feed_in_parts(decoder, cuts))
        # In each layer, queries, keys and values are one product.
        assert decoder.kernel.explain().count("rounded to i8") == 11
    for name, settings in ("roberta", {"is_decoder": True}), ("mpt", {}):
        model = make_decoder(name, num_hidden_layers=1, **settings)
        if name == "mpt":
            assert logos.from_causal_lm(model, 32, weights="i4")._extents.step_tokens == 1
        else:
            assert "its cache" in refusal(logos.from_causal_lm, model, 32, weights="i4")


def refusals():
    def reason(model, max_length=32):
        return refusal(logos.from_causal_lm, model, max_length)

    llama = make_decoder("llama")
    assert "a model of transformers" in reason(nn.Linear(2, 2))
    assert "gives no logits" in reason(llama.model)
    assert "max_length must be" in reason(llama, 0)
    assert "its cache" in reason(make_decoder("roberta", is_decoder=True))
    assert "not keys and values alone" in reason(make_decoder("mamba"))
    t5 = hf.T5Config(vocab_size=9, d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2)
    assert "an encoder" in reason(hf.T5ForConditionalGeneration(t5))
    # Each row then depends on those that follow it.
    llama.model.norm.register_forward_hook(lambda module, _, out: out - out.mean(1, keepdim=True))
    assert "not causal" in reason(llama)


def example_in_c(model, decoder):
    Path("decoder.mlir").write_text(logos.export_causal_lm(model, max_length=LENGTH))
    call("decoder.mlir", "--name=decoder", "--tier=avx2", "-o", "out", tool="logos-compile")
    sources = [ROOT / "examples/generate.c", "out/libdecoder.a", "-lm"]
    subprocess.run(["clang", "-Wall", "-Werror", "-Iout", *sources, "-o", "generate"], check=True)
    sequence, ids = decoder.start(), IDS[:131].tolist()
    command, expected = ["./generate", "12", "-1", *map(str, ids)], []
    for _ in range(12):
        expected += (ids := [int(sequence.feed(ids, last=True).argmax())])
    assert list(map(int, subprocess.check_output(command).split())) == expected
    command[1] = "100"
    assert "the cache is full" in subprocess.run(command, capture_output=True, text=True).stderr


def progress():
    script = "import time, logos._progress as p\nwith p.showing('tracing'): time.sleep(1.5)"
    reader, terminal = pty.openpty()
    subprocess.run([sys.executable, "-c", script], stderr=terminal, check=True)
    assert b"logos: tracing (" in os.read(reader, 1000)
    assert not subprocess.run([sys.executable, "-c", script], capture_output=True).stderr


architectures()
model, decoder, whole = check_architecture("llama", num_key_value_heads=2)
sequences(model, decoder, whole)
saving(decoder, whole)
narrow_weights()
quantised()
refusals()
if "avx2" in Path("/proc/cpuinfo").read_text():
    example_in_c(model, decoder)
progress()
pages.run_python("docs/decoders.md")
