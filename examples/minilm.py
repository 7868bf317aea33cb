"""Embeds sentences with all-MiniLM-L6-v2, compiled by Logos, and prints how alike they are.

Needs `logos-mlir[torch]` and `transformers`. The model comes from the Hugging Face hub, or from
the folder that --model names.
"""

import argparse
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

import logos

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = [
    "A cat sleeps on the warm windowsill.",
    "The kitten is napping in the sun.",
    "Matrix products dominate a transformer's run time.",
    "Most of the model's time goes to multiplying matrices.",
]


class Embedder(torch.nn.Module):  # type: ignore[misc]
    """The encoder, then the mean over the tokens that are not padding, of unit length."""

    def __init__(self, model: str = MODEL) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(model, attn_implementation="eager")
        self.eval()

    def forward(self, ids: Any, mask: Any) -> Any:
        tokens = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        weights = mask.unsqueeze(-1).to(tokens.dtype)
        mean = (tokens * weights).sum(1) / weights.sum(1).clamp(min=1e-9)
        return torch.nn.functional.normalize(mean, dim=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", nargs="*", default=SENTENCES)
    parser.add_argument("--model", default=MODEL, help="a name on the hub, or a folder")
    parser.add_argument("--threads", type=int, help="by default, every usable core")
    flags = parser.parse_args()

    tokenizer = AutoTokenizer.from_pretrained(flags.model)
    batch = tokenizer(flags.sentences, padding=True, truncation=True, return_tensors="pt")
    inputs = batch["input_ids"], batch["attention_mask"]
    embedder = Embedder(flags.model)

    embed = logos.from_torch(embedder, inputs, threads=flags.threads)
    embeddings = embed(*inputs)

    for sentence, cosines in zip(flags.sentences, embeddings @ embeddings.T, strict=True):
        print(" ".join(f"{cosine:5.2f}" for cosine in cosines), "", sentence)
    with torch.no_grad():
        difference = np.abs(embeddings - embedder(*inputs).numpy()).max()
    print(f"largest difference from PyTorch: {difference:.1e}")


if __name__ == "__main__":
    main()
