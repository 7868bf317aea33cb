"""Checks a decoder against PyTorch, and times it beside llama.cpp with weights in f16."""

import argparse
import gc
import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np
import torch
from racing import race, require
from transformers import AutoModelForCausalLM, AutoTokenizer

import logos

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROMPT = "A compiler turns a program into machine code. The first step is"
MAX_LENGTH = 1024
STEPS = 64
ROUNDS = 5


def load(name: str) -> Any:
    return AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)


def write_gguf(name: str, path: Path) -> None:
    """Converts a model of the Llama architecture, with SmolLM2's kind of tokenizer."""
    model, tokenizer = load(name), AutoTokenizer.from_pretrained(name)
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


def measure_resident() -> int:
    gc.collect()
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition("RssAnon:")[2].split()[0])


def check(name: str) -> None:
    """Prints how near to PyTorch it is, how soon the first token comes, and the memory."""
    ids = AutoTokenizer.from_pretrained(name)(PROMPT).input_ids
    model = load(name)
    start = time.perf_counter()
    decoder = logos.from_causal_lm(model, MAX_LENGTH, threads=2)
    sequence = decoder.start()
    rows = [sequence.feed(ids)]
    seconds = time.perf_counter() - start
    for _ in range(STEPS):
        ids.append(int(rows[-1][-1].argmax()))
        rows.append(sequence.feed(ids[-1:]))
    logits, expected = np.concatenate(rows), model(torch.tensor([ids])).logits[0].numpy()
    greedy = expected.argmax(1)[-STEPS - 1 : -1].tolist()
    require(greedy == ids[-STEPS:], "the greedy text is PyTorch's")
    require(np.array_equal(logits, decoder.start().feed(ids)), "steps have a prompt's bits")

    weights = 2 * sum(parameter.numel() for parameter in model.parameters())
    del model, sequence
    held = measure_resident()
    del decoder
    held -= measure_resident()
    print(
        f"{name}: {np.abs(logits - expected).max():.1e} from PyTorch, first token after",
        f"{seconds:.1f} s, {held / 1e6:.0f} MB ({held / weights:.2f}x the weights in 16 bits)",
    )


def run_ours(decoder: logos.Decoder, parts: list[list[int]]) -> Any:
    sequence = decoder.start()
    return [sequence.feed(ids, last=True) for ids in parts][-1]


def run_theirs(peer: Any, parts: list[list[int]]) -> Any:
    peer.reset()
    for ids in parts:
        peer.eval(ids)
    return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(peer.ctx, -1), [peer.n_vocab()])


def choose_fastest(calls: list[Callable[[], Any]]) -> Callable[[], Any]:
    return calls[race(calls[0], calls[1], rounds=2)[2] < 1]


def compare(name: str, path: Path, threads: int) -> None:
    decoder = logos.from_causal_lm(load(name), MAX_LENGTH, threads=threads)
    options = {"n_threads": threads, "n_threads_batch": threads, "n_ctx": MAX_LENGTH}
    peers = [
        llama_cpp.Llama(str(path), **options, flash_attn=flash, use_mmap=False, verbose=False)
        for flash in (False, True)
    ]
    ids = np.random.default_rng(0).integers(100, 10000, 512).tolist()
    jobs = {"pp128": [ids[:128]], "pp512": [ids], "tg64": [[each] for each in ids[:STEPS]]}
    for job, parts in jobs.items():
        ours = partial(run_ours, decoder, parts)
        theirs = choose_fastest([partial(run_theirs, peer, parts) for peer in peers])
        require(np.corrcoef(ours(), theirs())[0, 1] > 0.999, "the two run the same model")
        own, peer, ratio = race(ours, theirs, ROUNDS)
        count = sum(map(len, parts))
        print(
            f"  {job:5} {threads} thread(s): Logos {count / own:6.1f} tokens/s,",
            f"llama.cpp {count / peer:6.1f}, {ratio:.2f}x",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model", default=MODEL, help="a size of SmolLM2, on the hub or in a folder"
    )
    name = parser.parse_args().model
    torch.set_grad_enabled(False)
    require(b"AVX2 = 1" in llama_cpp.llama_print_system_info(), "llama.cpp has AVX2")
    check(name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "f16.gguf")
        write_gguf(name, path)
        for threads in (1, 2):
            compare(name, path, threads)


if __name__ == "__main__":
    main()
