"""Models of transformers, small and with random weights."""

import torch
import transformers as hf

VOCABULARY = 101
SIZES = {
    "vocab_size": VOCABULARY,
    "hidden_size": 48,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 6,
    "max_position_embeddings": 1100,
    # Large enough that attention is far from uniform.
    "initializer_range": 0.2,
    **dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id"), 0),
}


def make_decoder(name, **settings):
    config = hf.AutoConfig.for_model(name, **SIZES | settings)
    return hf.AutoModelForCausalLM.from_config(config).eval()


class Embedder(torch.nn.Module):
    """An encoder, and the mean of the tokens that are not padding."""

    def __init__(self, **settings):
        super().__init__()
        self.encoder = hf.BertModel(hf.BertConfig(**SIZES | settings))
        self.eval()

    def forward(self, ids, mask):
        tokens = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return (tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
