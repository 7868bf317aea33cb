"""Streams a chat model's answer, token by token, from a decoder that Logos compiled.

Needs `logos-mlir[torch]` and `transformers`. The model comes from the Hugging Face hub, or from
the folder that --model names.
"""

import argparse
import io
import sys
import time
from pathlib import Path

import numpy as np
from transformers import AutoModelForCausalLM, AutoTokenizer, TextStreamer

import logos

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompt", nargs="?", default="What does a compiler do?")
    parser.add_argument("--model", default=MODEL, help="a name on the hub, or a folder")
    parser.add_argument("--tokens", type=int, default=128, help="the most to generate")
    parser.add_argument("--threads", type=int, help="by default, every usable core")
    parser.add_argument("--chips", type=int, help="the number of ranks, under mpiexec")
    parser.add_argument(
        "--export", type=Path, help="write the decoder here for generate.c, and print its arguments"
    )
    flags = parser.parse_args()

    tokenizer = AutoTokenizer.from_pretrained(flags.model)
    model = AutoModelForCausalLM.from_pretrained(flags.model)
    if tokenizer.chat_template:
        chat = [{"role": "user", "content": flags.prompt}]
        ids = tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
    else:
        ids = tokenizer(flags.prompt).input_ids
    if flags.export:
        flags.export.write_text(logos.export_causal_lm(model))
        print(flags.tokens, tokenizer.eos_token_id, *ids)
        return

    length = len(ids) + flags.tokens
    decoder = logos.from_causal_lm(model, length, threads=flags.threads, chips=flags.chips)
    del model
    if logos.rank() != 0:
        sys.stdout = io.StringIO()
    sequence, streamer = decoder.start(), TextStreamer(tokenizer)
    logits = sequence.feed(ids, last=True)
    start = time.perf_counter()
    while len(sequence) < decoder.max_length:
        token = int(logits.argmax())
        if token == tokenizer.eos_token_id:
            break
        streamer.put(np.array([token]))
        logits = sequence.feed([token], last=True)
    streamer.end()
    rate = (len(sequence) - len(ids)) / (time.perf_counter() - start)
    if logos.rank() == 0:
        print(f"{rate:.0f} tokens/s", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except logos.Error as error:
        sys.exit(str(error))
