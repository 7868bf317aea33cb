"""Checks a decoder on 2, 3 and 4 local ranks, and times two ranks beside one process."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from racing import require
from streaming import build_reader, count_packed

import logos

FORMATS: dict[str, dict[str, Any]] = {"16": {}, "i4": {"weights": "i4", "activations": "i8"}}
IDS = np.random.default_rng(0).integers(100, 10000, 128)
STEPS = 64
ROUNDS = 15


def time_feeding(decoder: logos.Decoder, parts: Any) -> float:
    sequence, start = decoder.start(), time.perf_counter()
    for ids in parts:
        sequence.feed(ids, last=True)
    return time.perf_counter() - start


def race(path: Path, whole: logos.Decoder | None, own: logos.Decoder) -> None:
    """Rank 0 also runs the `whole` model, while the other rank sleeps until its next call."""
    threaded = logos.load(path, threads=2) if whole else None
    read, memory = build_reader(), np.ones(2**27, np.uint8)

    def time_reading() -> float:
        start = time.perf_counter()
        for _ in range(20):
            read(memory, 4)
        return time.perf_counter() - start

    for job, parts in ("a prompt", IDS[None]), ("steps", IDS[:STEPS, None]):
        rows = []
        for _ in range(ROUNDS):
            times = [time_feeding(each, parts) if each else 1 for each in (whole, threaded)]
            reading = time_reading() if whole else 1
            time_feeding(own, parts[:1, :1])
            times.append(time_feeding(own, parts))
            speeds = [parts.size / seconds for seconds in times]
            ratios = [speed / speeds[0] for speed in speeds[1:]]
            rows.append([*speeds, *ratios, 2 * reading / time_reading()])
        if whole:
            line = "{:.0f} tokens/s alone, {:.0f} on two threads, {:.0f} on two ranks: "
            line += "{:.2f}x and {:.2f}x. Two cores read memory {:.2f}x as fast as one"
            print(f"  {job}:", line.format(*np.median(rows, axis=0)), flush=True)


def run_rank(path: Path, chips: int) -> None:
    own = logos.load(path, chips=chips, threads=1)
    sequence = own.start()
    logits = np.concatenate([sequence.feed(ids) for ids in np.split(IDS[:24], [20, 21, 22])])
    whole = logos.load(path, threads=1) if logos.rank() == 0 else None
    if whole:
        require(np.array_equal(logits, whole.start().feed(IDS[:24])), "one process's bits")
        sizes = f"{count_packed(own) / 1e6:.1f} MB of {count_packed(whole) / 1e6:.1f}"
        print(f"  {sizes}; {own.kernel.explain().splitlines()[-1]}", flush=True)
    if chips == 2:
        race(path, whole, own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--format", nargs="+", default=list(FORMATS), choices=FORMATS)
    parser.add_argument("--chips", nargs="+", type=int, default=[2, 3, 4])
    parser.add_argument("--saved", type=Path, help="run this decoder, as one of the ranks")
    flags = parser.parse_args()
    if flags.saved:
        run_rank(flags.saved, flags.chips[0])
        return

    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(flags.model)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "decoder.logos")
        for form in flags.format:
            print(f"{flags.model} in {form}", flush=True)
            logos.from_causal_lm(model, 1024, threads=1, **FORMATS[form]).save(path)
            for chips in flags.chips:
                rank = [sys.executable, __file__, f"--saved={path}", f"--chips={chips}"]
                subprocess.run(["mpiexec", "-n", str(chips), *rank], check=True)


if __name__ == "__main__":
    main()
