"""Writes the encoders and encoder.npz again. Needs the `torch` extra and transformers.

The model is one BERT layer with seeded random weights. encoder.mlir has a dynamic batch and
length, and encoder-batch.mlir a dynamic batch. The arrays are inputs, and PyTorch's results for
them in float64.
"""

from pathlib import Path

import numpy as np
import torch
from torch_mlir import fx
from transformers import BertConfig, BertModel


class Encoder(torch.nn.Module):
    def __init__(self):
        super().__init__()
        config = BertConfig(
            vocab_size=13,
            hidden_size=8,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=20,
            max_position_embeddings=16,
            attn_implementation="eager",
        )
        self.bert = BertModel(config, add_pooling_layer=False)
        for parameter in self.parameters():
            torch.nn.init.normal_(parameter, std=0.5)

    def forward(self, ids, mask):
        return self.bert(input_ids=ids, attention_mask=mask).last_hidden_state


def sample(batch, length):
    lengths = torch.randint(length, (batch, 1)) + 1
    return torch.randint(13, (batch, length)), (torch.arange(length) < lengths).long()


def export(extents):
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


torch.manual_seed(0)
folder, encoder = Path(__file__).parent, Encoder().eval()
batch, length = torch.export.Dim("batch"), torch.export.Dim("length", max=16)
(folder / "encoder.mlir").write_text(export({0: batch, 1: length}))
(folder / "encoder-batch.mlir").write_text(export({0: batch}))
arrays = {}
for rows, columns in ((3, 12), (1, 1), (2, 5), (23, 12)):
    ids, mask = sample(rows, columns)
    with torch.no_grad():
        tokens = encoder.double()(ids, mask).float()
    for name, array in {"ids": ids, "mask": mask, "tokens": tokens}.items():
        arrays[f"{name}{rows}x{columns}"] = array
np.savez(folder / "encoder.npz", **arrays)
