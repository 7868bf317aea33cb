"""llama.cpp as a peer: its files, and its fastest settings."""

import ctypes
import json
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np
from racing import require

FORMATS = {"Q8_0": llama_cpp.LLAMA_FTYPE_MOSTLY_Q8_0, "Q4_0": llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_0}


def write_gguf(model: Any, tokenizer: Any, path: Path) -> None:
    """Converts a model of the Llama architecture, with SmolLM2's kind of tokenizer, to F16."""
    config, writer = model.config, gguf.GGUFWriter(path, "llama")
    heads = {"q_proj": config.num_attention_heads, "k_proj": config.num_key_value_heads}
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_rope_dimension_count(config.head_dim)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)

    tokens = tokenizer.convert_ids_to_tokens(range(config.vocab_size))
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.NORMAL] * len(tokens))
    writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_bos_token_id(config.bos_token_id)
    writer.add_eos_token_id(config.eos_token_id)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for key, parameter in model.named_parameters():
        array = parameter.detach().numpy()
        # llama.cpp rotates neighbouring features, and transformers the two halves of a head.
        if count := heads.get(key.split(".")[-2]):
            array = array.reshape(count, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        stored = array.astype(np.float16) if array.ndim == 2 else array
        writer.add_tensor(str(names.get_name(key, [".weight"])), stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert(source: Path, form: str) -> Path:
    """The file of an F16 model in another format."""
    if form not in FORMATS:
        return source
    target, settings = source.with_stem(form), llama_cpp.llama_model_quantize_default_params()
    settings.ftype = FORMATS[form]
    status = llama_cpp.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(settings))
    require(status == 0, f"llama.cpp writes {form}")
    return target


def count_bytes(path: Path) -> int:
    """Those of the weights, without the tokenizer."""
    return sum(int(tensor.n_bytes) for tensor in gguf.GGUFReader(path).tensors)


def open_peers(path: Path, threads: int, length: int) -> list[Any]:
    """Without flash attention, and with it."""
    require(b"AVX2 = 1" in llama_cpp.llama_print_system_info(), "llama.cpp has AVX2")
    options = {"n_threads": threads, "n_threads_batch": threads, "n_ctx": length}
    return [
        llama_cpp.Llama(str(path), **options, flash_attn=flash, use_mmap=False, verbose=False)
        for flash in (False, True)
    ]


def feed(peer: Any, parts: list[list[int]]) -> Any:
    """The logits that follow the last token."""
    peer.reset()
    for ids in parts:
        peer.eval(ids)
    return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(peer.ctx, -1), [peer.n_vocab()])


def score(path: Path, ids: list[int]) -> Any:
    """The logits that follow each token."""
    peer = llama_cpp.Llama(str(path), n_ctx=len(ids), n_threads=2, logits_all=True, verbose=False)
    peer.eval(ids)
    return peer.scores[: len(ids)].copy()
