"""Simulates and searches whole models on Tensix: tensix_models.py [models] [search] [shared]"""

import itertools
import re
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numpy as np
import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

import logos

ENCODER, DECODER = "sentence-transformers/all-MiniLM-L6-v2", "HuggingFaceTB/SmolLM2-135M"
CHIPS = ("blackhole", "wormhole")
MIN_PCC = 0.999
TEXT = (
    "A compiler turns a model into programs for a chip. Each product of matrices may use fewer "
    "bits than the model was trained with, which saves time and costs accuracy. Some layers "
    "hardly notice, and others spoil the result. The usual way to find out is to try one setting "
    "after another on a card. A simulator that gives the same bits can answer sooner, and it "
    "can say how much of the error each layer makes. Nothing has to be guessed, and the choice "
    "is written down with the program, so that the next person gets the same numbers."
)
T = TypeVar("T")


class FirstResult(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any, **options: object) -> None:
        super().__init__()
        self.model, self.options = model.eval(), options

    def forward(self, ids: Any, mask: Any) -> Any:
        return self.model(input_ids=ids, attention_mask=mask, **self.options)[0]


@cache
def export(name: str) -> tuple[str, list[Any], Any]:
    """The program, its arguments, and PyTorch's result."""
    if name == ENCODER:
        module, length = FirstResult(AutoModel.from_pretrained(name)), 128
    else:
        decoder = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        module, length = FirstResult(decoder, use_cache=False), 64
    ids = torch.tensor([AutoTokenizer.from_pretrained(name)(TEXT)["input_ids"][:length]])
    mask = torch.arange(length)[None] < ids.shape[1]
    inputs = torch.nn.functional.pad(ids, (0, length - ids.shape[1])), mask.long()
    with torch.no_grad():
        wanted = module(*inputs).numpy()
    return logos.export_torch(module, inputs), [each.numpy() for each in inputs], wanted


def timed(work: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T, float]:
    start = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - start


def correlate(found: Any, wanted: Any) -> float:
    return float(np.corrcoef(found.ravel(), wanted.ravel())[0, 1])


def get_microseconds(kernel: logos.Kernel) -> float:
    return 1e6 * (kernel.modelled_seconds or 0)


def run_models() -> None:
    print(
        "| Model | Chip | Correlation | Launches | Transfers | Modelled | Compiling | Simulating |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for name, chip in itertools.product((ENCODER, DECODER), CHIPS):
        text, inputs, wanted = export(name)
        kernel, compiling = timed(logos.compile, text, "tensix", arch=chip)
        found, simulating = timed(kernel, *inputs)
        (counts,) = re.findall(r"(\d+) launch\(es\), and (\d+) transfer", kernel.explain())
        print(
            f"| {name.partition('/')[2]} | {chip} | {correlate(found, wanted):.7f} | "
            f"{' | '.join(counts)} | {get_microseconds(kernel):.0f} µs | {compiling:.1f} s | "
            f"{simulating:.1f} s |"
        )


def run_search() -> None:
    text, inputs, wanted = export(ENCODER)
    for chip in CHIPS:
        options: dict[str, Any] = {"min_pcc": MIN_PCC, "samples": dict(enumerate(inputs))}
        kernel, seconds = timed(logos.compile, text, "tensix", arch=chip, **options)
        print(
            f"{chip}: a correlation of {correlate(kernel(*inputs), wanted):.5f} in "
            f"{get_microseconds(kernel):.0f} µs (modelled), found in {seconds:.0f} s"
        )


def run_shared() -> None:
    """The fastest setting that every layer shares. Formats narrow for as long as one is met."""
    text, inputs, wanted = export(ENCODER)
    best: tuple[float, dict[str, Any]] = (np.inf, {})
    for fidelity, dst in itertools.product(("HiFi4", "HiFi3", "HiFi2", "LoFi"), ("f32", "bf16")):
        for activations in (None, "bf16", "bfp8_b"):
            for weights in ("f32", "bf16", "bfp8_b", "bfp4_b"):
                knobs: dict[str, Any] = {"fidelity": fidelity, "dst": dst, "weights": weights}
                knobs["activations"] = activations
                kernel = logos.compile(text, "tensix", **knobs)
                if correlate(kernel(*inputs), wanted) < MIN_PCC:
                    break
                best = min(best, (get_microseconds(kernel), knobs), key=lambda each: each[0])
            if weights == "f32":
                break
    for k_block, partial in itertools.product((64, 96, 128, 192, 384, 512), ("f32", "bf16")):
        knobs = best[1] | {"k_block": k_block, "partial": partial}
        kernel = logos.compile(text, "tensix", **knobs)
        if get_microseconds(kernel) < best[0] and correlate(kernel(*inputs), wanted) >= MIN_PCC:
            best = get_microseconds(kernel), knobs
    print(f"blackhole: the best shared setting takes {best[0]:.0f} µs (modelled): {best[1]}")


if __name__ == "__main__":
    PARTS = {"models": run_models, "search": run_search, "shared": run_shared}
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
