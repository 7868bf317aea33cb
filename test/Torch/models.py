# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Whole architectures, small and with random weights, agree with PyTorch and get kernels."""

from pathlib import Path

import numpy as np
import pages
import torch
import transformers as hf
from modules import agree, check
from runs import call
from torch import nn
from torch.export import Dim
from torchao.quantization import Int8WeightOnlyConfig, quantize_

import logos

SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
SIZES |= {"intermediate_size": 48}


class Tokens(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model
        self.eval()

    def forward(self, ids, mask):
        return self.model(input_ids=ids, attention_mask=mask)[0]


def draw(batch, length):
    lengths = torch.randint(length, (batch, 1)) + 1
    return torch.randint(50, (batch, length)), (torch.arange(length) < lengths).long()


def encoders():
    batch, length = Dim("batch"), Dim("length", max=40)
    for attention in ("eager", "sdpa"):
        config = hf.BertConfig(vocab_size=50, attn_implementation=attention, **SIZES)
        bert = Tokens(hf.BertModel(config))
        report = agree(bert, draw(2, 16)).explain()
        assert report.count("contract Mul") == 8, report
        calls = draw(1, 7), draw(4, 40), draw(1, 1)
        agree(bert, draw(3, 16), *calls, dynamic_shapes=[{0: batch, 1: length}] * 2)
        # A library loops over the batch.
        text = logos.export_torch(bert, draw(3, 16), dynamic_shapes=[{0: batch}] * 2)
        Path("bert.mlir").write_text(text)
        call("bert.mlir", "--tier=scalar", "-o", "out", tool="logos-compile")
        check(logos.compile(text), bert, draw(1, 16))


def attention_with_a_dynamic_batch():
    layer = nn.TransformerEncoderLayer(32, 4, 48, batch_first=True).eval()
    shapes = [{0: Dim("batch", max=32), 1: Dim("length", max=4096)}]
    calls = [(torch.randn(batch, length, 32),) for batch, length in ((3, 7), (1, 50), (5, 1))]
    report = agree(layer, *calls, dynamic_shapes=shapes).explain()
    assert "into attention" in report and "up to 4096" in report, report


def decoders():
    gpt2 = hf.GPT2Config(vocab_size=50, n_embd=32, n_layer=1, n_head=2, use_cache=False)
    llama = hf.LlamaConfig(vocab_size=50, num_key_value_heads=1, use_cache=False, **SIZES)
    shapes = [{0: Dim("batch"), 1: Dim("length", max=40)}] * 2
    for config in (gpt2, llama):
        model = Tokens(hf.AutoModelForCausalLM.from_config(config))
        agree(model, draw(2, 9), draw(1, 5), draw(1, 1), dynamic_shapes=shapes)
    agree(model.bfloat16(), draw(2, 9))


def images_and_speech():
    pixels = (torch.randn(2, 3, 32, 32),)
    agree(hf.ViTModel(hf.ViTConfig(image_size=32, patch_size=8, **SIZES)).eval(), pixels)
    resnet = hf.ResNetConfig(embedding_size=8, hidden_sizes=[16, 32], depths=[1, 1])
    agree(hf.ResNetModel(resnet).eval(), pixels)
    sizes = {"d_model": 24, "encoder_layers": 1, "decoder_layers": 0, "encoder_ffn_dim": 32}
    whisper = hf.WhisperModel(hf.WhisperConfig(max_source_positions=10, **sizes))
    agree(whisper.encoder.eval(), (torch.randn(1, 80, 20),))


def quantised_weights():
    layers = nn.Sequential(nn.Linear(64, 32), nn.GELU(), nn.Linear(32, 16)).eval()
    quantize_(layers, Int8WeightOnlyConfig())
    assert agree(layers, (torch.randn(4, 64),)).explain().count("packed as i8") == 2
    x = torch.randn(4, 64)
    kernel = logos.from_torch(layers, (x,), activations="i8")
    assert kernel.explain().count("rounded to i8") == 2
    assert 0 < np.abs(kernel(x) - layers(x).detach().numpy()).max() < 0.01


class Lookups(nn.Module):
    def __init__(self):
        super().__init__()
        self.tokens, self.positions = nn.Embedding(256, 64), nn.Embedding(256, 64)
        self.mask = nn.Buffer(torch.full((256, 256), -torch.inf).triu(1))

    def forward(self, ids):
        return self.tokens(ids), self.positions(torch.arange(3) + ids[0]), self.mask[ids]


def quantised_tables():
    module, ids = Lookups(), torch.tensor([5, 200, 0])
    tokens, *others = (each.detach().numpy() for each in module(ids))
    whole = logos.compile(logos.export_torch(module, ids), weights="i8")
    for kernel in logos.from_torch(module, ids, weights="i8"), whole:
        found, *rest = kernel(ids)
        assert 0 < np.abs(found - tokens).max() < 0.02 and all(map(np.array_equal, rest, others))
        assert kernel.explain().count("quantised") == 1
    # Seeded ids would be out of range.
    assert logos.from_torch(module, ids, max_error=1e-3).measured_error == 0


encoders()
attention_with_a_dynamic_batch()
decoders()
images_and_speech()
quantised_weights()
quantised_tables()
pages.run_python("docs/models.md")
