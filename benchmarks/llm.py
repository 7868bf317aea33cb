"""Checks a decoder against PyTorch, and times it beside llama.cpp in 16, 8 and 4 bits."""

import argparse
import gc
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import llama_peer
import numpy as np
import torch
from racing import race, require
from streaming import build_reader, count_packed
from transformers import AutoModelForCausalLM, AutoTokenizer

import logos

HERE = Path(__file__).parent
MODELS = [f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M")]
# Logos's knobs, and the format of llama.cpp's that they meet.
FORMATS: dict[str, tuple[dict[str, Any], str]] = {
    "16": ({}, "F16"),
    "i8": ({"weights": "i8", "activations": "i8"}, "Q8_0"),
    "i4": ({"weights": "i4", "activations": "i8"}, "Q4_0"),
}
PROMPT = "A compiler turns a program into machine code. The first step is"
MAX_LENGTH = 1024
STEPS = 64
ROUNDS = 5


def load(name: str) -> Any:
    return AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)


def measure_resident() -> int:
    gc.collect()
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition("RssAnon:")[2].split()[0])


def measure_divergence(logits: Any, exact: Any) -> float:
    """The mean over the tokens of the KL divergence from the exact distribution."""
    own, right = (torch.as_tensor(each).double().log_softmax(1) for each in (logits, exact))
    return float((right.exp() * (right - own)).sum(1).mean())


def check(name: str, form: str, path: Path) -> tuple[logos.Decoder, int]:
    """Prints its accuracy and its size. Returns it for two threads, and its packed bytes."""
    tokenizer, model = AutoTokenizer.from_pretrained(name), load(name)
    ids = tokenizer(PROMPT).input_ids
    start = time.perf_counter()
    decoder = logos.from_causal_lm(model, MAX_LENGTH, threads=2, **FORMATS[form][0])
    sequence = decoder.start()
    rows = [sequence.feed(ids)]
    seconds = time.perf_counter() - start
    for _ in range(STEPS):
        ids.append(int(rows[-1][-1].argmax()))
        rows.append(sequence.feed(ids[-1:]))
    logits = np.concatenate(rows)
    require(np.array_equal(logits, decoder.start().feed(ids)), "steps have a prompt's bits")

    if form == "16":
        expected = model(torch.tensor([ids])).logits[0].numpy()
        greedy = expected.argmax(1)[-STEPS - 1 : -1].tolist()
        require(greedy == ids[-STEPS:], "the greedy text is PyTorch's")
        accuracy = f"{np.abs(logits - expected).max():.1e} from PyTorch"
    else:
        licence = " ".join((HERE.parent / "LICENSE").read_text().split())
        ids = tokenizer(licence).input_ids[:MAX_LENGTH]
        expected = model(torch.tensor([ids])).logits[0]
        own, peer = decoder.start().feed(ids), llama_peer.score(path, ids)
        accuracy = f"KL {measure_divergence(own, expected):.4f}"
        accuracy += f" against {measure_divergence(peer, expected):.4f}"
    packed = count_packed(decoder)
    print(
        f"{name} in {form} beside {FORMATS[form][1]}: {accuracy}, {packed / 1e6:.2f} MB",
        f"against {llama_peer.count_bytes(path) / 1e6:.2f}, first token after {seconds:.1f} s",
    )
    return decoder, packed


def feed(decoder: logos.Decoder, parts: list[list[int]]) -> Any:
    sequence = decoder.start()
    return [sequence.feed(ids, last=True) for ids in parts][-1]


def choose_fastest(calls: list[Callable[[], Any]]) -> Callable[[], Any]:
    return min(calls, key=lambda call: min(timeit.repeat(call, repeat=2, number=1)))


def compare(decoder: logos.Decoder, path: Path, threads: int) -> None:
    peers = llama_peer.open_peers(path, threads, MAX_LENGTH)
    ids = np.random.default_rng(0).integers(100, 10000, 512).tolist()
    jobs = {"pp128": [ids[:128]], "pp512": [ids], "tg64": [[each] for each in ids[:STEPS]]}
    for job, parts in jobs.items():
        ours = partial(feed, decoder, parts)
        theirs = choose_fastest([partial(llama_peer.feed, peer, parts) for peer in peers])
        require(np.corrcoef(ours(), theirs())[0, 1] > 0.8, "the two run the same model")
        own, peer, ratio = race(ours, theirs, ROUNDS)
        count = sum(map(len, parts))
        print(
            f"  {job:5} {threads} thread(s): Logos {count / own:6.1f} tokens/s,",
            f"llama.cpp {count / peer:6.1f}, {ratio:.2f}x",
            flush=True,
        )


def compare_with_reading(decoder: logos.Decoder, packed: int) -> None:
    """Beside a loop in C that only reads as many bytes, as often."""
    read, memory = build_reader(), np.ones(packed, np.uint8)

    def read_often(streams: int) -> None:
        for _ in range(STEPS):
            read(memory, streams)

    fastest = choose_fastest([partial(read_often, streams) for streams in (1, 2, 4, 8)])
    own, peer, ratio = race(partial(feed, decoder, [[100]] * STEPS), fastest, ROUNDS)
    print(
        f"  One thread reads {STEPS * packed / own / 1e9:.1f} GB/s of weights, and memory gives",
        f"{STEPS * packed / peer / 1e9:.1f}: {ratio:.0%}",
    )


def run(name: str, form: str, source: Path) -> None:
    path = llama_peer.convert(source, FORMATS[form][1])
    decoder, packed = check(name, form, path)
    compare(decoder, path, threads=2)
    held = measure_resident()
    del decoder
    held -= measure_resident()
    print(f"  It holds {held / 1e6:.0f} MB, {held / packed:.2f}x its packed weights")
    decoder = logos.from_causal_lm(load(name), MAX_LENGTH, threads=1, **FORMATS[form][0])
    compare(decoder, path, threads=1)
    compare_with_reading(decoder, packed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model", nargs="+", default=MODELS, help="sizes of SmolLM2, on the hub or in folders"
    )
    parser.add_argument("--format", nargs="+", default=list(FORMATS), choices=FORMATS)
    flags = parser.parse_args()
    torch.set_grad_enabled(False)
    for name in flags.model:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "F16.gguf")
            llama_peer.write_gguf(load(name), AutoTokenizer.from_pretrained(name), source)
            for form in flags.format:
                run(name, form, source)


if __name__ == "__main__":
    main()
