"""Checks and times models that have convolutions, beside ONNX Runtime."""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from models import THREADS, open_session
from racing import report, require

import logos

IMAGE = (3, 224, 224)


def build_mobilenet() -> Any:
    """With random weights, and the statistics that those give."""
    model = transformers.MobileNetV2ForImageClassification(transformers.MobileNetV2Config())
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1
    model.train()(torch.randn(8, *IMAGE))
    return model


def load_classifier(name: str) -> Any:
    return transformers.AutoModelForImageClassification.from_pretrained(name)


def load_whisper() -> Any:
    return transformers.WhisperModel.from_pretrained("openai/whisper-tiny").encoder


# How to get each, and the shape of one input.
MODELS: dict[str, tuple[Callable[[], Any], tuple[int, ...]]] = {
    "resnet": (partial(load_classifier, "microsoft/resnet-50"), IMAGE),
    "vit": (partial(load_classifier, "google/vit-base-patch16-224"), IMAGE),
    "whisper": (load_whisper, (80, 3000)),
    "mobilenet": (build_mobilenet, IMAGE),
}


class FirstResult(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: Any) -> Any:
        return self.model(x)[0]


def run(name: str) -> None:
    load, shape = MODELS[name]
    model, x = FirstResult(load().float()).eval(), torch.randn(1, *shape)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        torch.onnx.export(model, (x,), path, input_names=["x"], dynamo=False)
        peer = path.read_bytes()
    start = time.perf_counter()
    kernels = [logos.from_torch(model, (x,), threads=threads) for threads in THREADS]
    seconds = (time.perf_counter() - start) / len(kernels)

    array = x.numpy()
    got, right = kernels[0](array), model(x).numpy()
    require("plain loops" not in kernels[0].explain(), "every op has a kernel")
    require(np.array_equal(got, kernels[1](array)), "threads leave the bits alone")
    print(
        f"{name}: {np.abs(got - right).max():.1e} from PyTorch, whose results reach",
        f"{np.abs(right).max():.1f}; compiled in {seconds:.1f} s",
    )
    for threads, kernel in zip(THREADS, kernels, strict=True):
        theirs = partial(open_session(peer, threads).run, None, {"x": array})
        print(f"  {threads} thread(s): ", end="")
        report(partial(kernel, array), theirs, "ONNX Runtime")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", choices=MODELS)
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    for name in parser.parse_args().models:
        run(name)


if __name__ == "__main__":
    main()
