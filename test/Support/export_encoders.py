"""Writes the tests' encoders again. Needs the `torch` extra and transformers.

Each is one BERT layer with seeded random weights. encoder.npz beside it holds inputs, and
PyTorch's results for them in float64.
"""

from pathlib import Path

import numpy as np
import torch
from torch_mlir import fx
from transformers import BertConfig, BertModel

import logos

TESTS = Path(__file__).resolve().parents[1] / "Integration"


class Encoder(torch.nn.Module):
    def __init__(self, std, pools, **sizes):
        super().__init__()
        torch.manual_seed(0)
        config = BertConfig(num_hidden_layers=1, attn_implementation="eager", **sizes)
        self.bert = BertModel(config, add_pooling_layer=pools)
        for parameter in self.parameters():
            torch.nn.init.normal_(parameter, std=std)
        self.eval()

    def forward(self, ids, mask):
        output = self.bert(input_ids=ids, attention_mask=mask)
        tokens, pooled = output.last_hidden_state, output.pooler_output
        return tokens if pooled is None else (tokens, pooled)


def write_static(folder):
    encoder = Encoder(
        std=0.3,
        pools=True,
        vocab_size=23,
        hidden_size=24,
        num_attention_heads=3,
        intermediate_size=40,
        max_position_embeddings=20,
    )
    ids = torch.randint(23, (3, 18))
    mask = (torch.arange(18) < torch.tensor([[18], [11], [2]])).long()
    (folder / "encoder.mlir").write_text(logos.export_torch(encoder, (ids, mask)))
    with torch.no_grad():
        tokens, pooled = encoder.double()(ids, mask)
    np.savez(folder / "encoder.npz", ids=ids, mask=mask, tokens=tokens, pooled=pooled)


def sample(batch, length):
    lengths = torch.randint(length, (batch, 1)) + 1
    return torch.randint(13, (batch, length)), (torch.arange(length) < lengths).long()


def export_dynamic(encoder, extents):
    table = dict(fx.get_decomposition_table())
    # These two would flatten both `?` into one, for which torch-mlir writes a wrong view.
    if len(extents) > 1:
        del table[torch.ops.aten.linear.default], table[torch.ops.aten.matmul.default]
    program = torch.export.export(encoder, sample(3, 12), dynamic_shapes=(extents, extents))
    program = program.run_decompositions(table)
    program.state_dict.update(program.constants)
    return str(
        fx.export_and_import(program, output_type="linalg-on-tensors", decomposition_table={})
    )


def write_dynamic(folder):
    """encoder.mlir has a dynamic batch and length, and encoder-batch.mlir a dynamic batch."""
    encoder = Encoder(
        std=0.5,
        pools=False,
        vocab_size=13,
        hidden_size=8,
        num_attention_heads=2,
        intermediate_size=20,
        max_position_embeddings=16,
    )
    batch, length = torch.export.Dim("batch"), torch.export.Dim("length", max=16)
    (folder / "encoder.mlir").write_text(export_dynamic(encoder, {0: batch, 1: length}))
    (folder / "encoder-batch.mlir").write_text(export_dynamic(encoder, {0: batch}))
    arrays = {}
    for rows, columns in ((3, 12), (1, 1), (2, 5), (23, 12)):
        ids, mask = sample(rows, columns)
        with torch.no_grad():
            tokens = encoder.double()(ids, mask).float()
        for name, array in {"ids": ids, "mask": mask, "tokens": tokens}.items():
            arrays[f"{name}{rows}x{columns}"] = array
    np.savez(folder / "encoder.npz", **arrays)


write_static(TESTS / "models/Inputs")
write_dynamic(TESTS / "shapes/Inputs")
