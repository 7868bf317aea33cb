"""Writes encoder.mlir and encoder.npz again. Needs the `torch` extra and transformers.

The model is one BERT layer with seeded random weights. The arrays are inputs, and PyTorch's
results for them in float64.
"""

from pathlib import Path

import numpy as np
import torch
from transformers import BertConfig, BertModel

import logos


class Encoder(torch.nn.Module):
    def __init__(self):
        super().__init__()
        config = BertConfig(
            vocab_size=23,
            hidden_size=24,
            num_hidden_layers=1,
            num_attention_heads=3,
            intermediate_size=40,
            max_position_embeddings=20,
            attn_implementation="eager",
        )
        self.bert = BertModel(config)
        for parameter in self.parameters():
            torch.nn.init.normal_(parameter, std=0.3)

    def forward(self, ids, mask):
        output = self.bert(input_ids=ids, attention_mask=mask)
        return output.last_hidden_state, output.pooler_output


torch.manual_seed(0)
folder, encoder = Path(__file__).parent, Encoder().eval()
ids = torch.randint(23, (3, 18))
mask = (torch.arange(18) < torch.tensor([[18], [11], [2]])).long()
(folder / "encoder.mlir").write_text(logos.export_torch(encoder, (ids, mask)))
with torch.no_grad():
    tokens, pooled = encoder.double()(ids, mask)
np.savez(folder / "encoder.npz", ids=ids, mask=mask, tokens=tokens, pooled=pooled)
