"""Checks and times whole models, attention, and a product with i4 weights, beside peers."""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from racing import report, require
from transformers import AutoModelForCausalLM, AutoTokenizer

import logos

sys.path.append(str(Path(__file__).parent.parent / "examples"))
from minilm import MODEL, Embedder

PEER = "Xenova/all-MiniLM-L6-v2"
THREADS = (1, 2)
rng = np.random.default_rng(0)


def open_session(model: str | bytes, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(model, options)


def draw_tokens(batch: int, length: int) -> tuple[Any, Any]:
    """Token ids, and a mask that pads some of each row."""
    lengths = rng.integers(length // 2, length, (batch, 1))
    return (
        torch.from_numpy(rng.integers(1000, 30000, (batch, length))),
        torch.from_numpy(np.arange(length) < lengths).long(),
    )


def measure_memory(text: str, inputs: tuple[Any, Any]) -> int:
    """The most that a new process holds during calls, beyond what it held before compiling."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.mlir").write_text(text)
        np.savez(Path(folder, "inputs.npz"), *inputs)
        script = Path(__file__).with_name("resident.py")
        return int(subprocess.check_output([sys.executable, script, folder]))


def run_minilm() -> None:
    embedder = Embedder()
    weights = sum(parameter.nbytes for parameter in embedder.parameters())
    peer = hf_hub_download(PEER, "onnx/model.onnx")
    ratios = []
    alone: dict[int, logos.Kernel] = {}
    for batch, length in [(1, 32), (1, 128), (16, 128)]:
        inputs = draw_tokens(batch, length)
        ids, mask = (tensor.numpy() for tensor in inputs)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        text = logos.export_torch(embedder, inputs)
        start = time.perf_counter()
        kernels = [logos.compile(text, threads=threads) for threads in THREADS]
        seconds = (time.perf_counter() - start) / len(kernels)

        got = kernels[0](ids, mask)
        error = np.abs(got - embedder(*inputs).numpy()).max()
        require(error < 1e-4, "the embeddings are within 1e-4 of PyTorch's")
        require(np.array_equal(got, kernels[1](ids, mask)), "threads leave the bits alone")
        single = alone.setdefault(length, kernels[0])
        rows = [single(ids[row : row + 1], mask[row : row + 1]) for row in range(batch)]
        require(np.array_equal(got, np.concatenate(rows)), "a batch leaves the bits alone")
        memory = measure_memory(text, inputs)
        print(
            f"MiniLM {batch}x{length}: {error:.1e} from PyTorch, compiled in {seconds:.1f} s,",
            f"{memory / 1e6:.0f} MB at run time ({memory / weights:.2f}x the weights)",
        )
        for threads, kernel in zip(THREADS, kernels, strict=True):
            session = open_session(peer, threads)
            print(f"  {threads} thread(s): ", end="")
            theirs = partial(session.run, None, feed)
            ratios.append(report(partial(kernel, ids, mask), theirs, "ONNX Runtime"))
    print(f"MiniLM: geometric mean {geometric_mean(ratios):.2f}x, least {min(ratios):.2f}x")


def run_int8() -> None:
    """MiniLM in 8 bits, beside ONNX Runtime's dynamic quantisation by channel."""
    embedder, tokenizer = Embedder(), AutoTokenizer.from_pretrained(MODEL)
    words = (Path(__file__).parent.parent / "LICENSE").read_text().split()
    passages = [" ".join(words[90 * i :][:120]) for i in range(16)]
    tokens = tokenizer(passages, padding="max_length", truncation=True, max_length=128)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        quantize_dynamic(hf_hub_download(PEER, "onnx/model.onnx"), path, per_channel=True)
        peer = path.read_bytes()
    for batch, threads in itertools.product((16, 1), THREADS):
        ids, mask = (np.array(tokens[key][:batch]) for key in ("input_ids", "attention_mask"))
        inputs = torch.from_numpy(ids), torch.from_numpy(mask)
        kernel = logos.from_torch(embedder, inputs, weights="i8", activations="i8", threads=threads)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        theirs = partial(open_session(peer, threads).run, None, feed)
        exact, pooled = embedder(*inputs).numpy(), (theirs()[0] * mask[..., None]).sum(1)
        own, other = (
            ((each * exact).sum(1) / np.linalg.norm(each, axis=1)).mean()
            for each in (kernel(ids, mask), pooled)
        )
        print(
            f"MiniLM in i8, {batch:2}x128, {threads} thread(s),",
            f"cosine {own:.5f} against {other:.5f}:",
            end=" ",
        )
        report(partial(kernel, ids, mask), theirs, "ONNX Runtime")


def run_lengths() -> None:
    """One compilation of MiniLM for every batch and length, beside one for each."""
    embedder = Embedder()
    extents = {0: torch.export.Dim("batch", max=16), 1: torch.export.Dim("length", max=512)}
    kernel = logos.from_torch(
        embedder, draw_tokens(2, 8), dynamic_shapes=(extents, extents), threads=1
    )
    kernel(*draw_tokens(1, 4))
    for batch, length in [(1, 8), (1, 32), (1, 77), (1, 128), (1, 512), (4, 32), (16, 128)]:
        inputs = draw_tokens(batch, length)
        ids, mask = (tensor.numpy() for tensor in inputs)
        times = []
        for _ in range(4):
            start = time.perf_counter()
            got = kernel(ids, mask)
            times.append(time.perf_counter() - start)
        static = logos.from_torch(embedder, inputs, threads=1)
        require(np.array_equal(got, static(ids, mask)), "a bound leaves the bits alone")
        for row, count in enumerate(mask.sum(1)):
            alone = kernel(ids[row : row + 1, :count], mask[row : row + 1, :count])
            require(np.array_equal(got[row], alone[0]), "padding leaves the bits alone")
        extra = 1e3 * (times[0] - median(times[1:]))
        print(f"MiniLM {batch:2}x{length:<3} first call {extra:+5.1f} ms, ", end="")
        report(partial(kernel, ids, mask), partial(static, ids, mask), "static")


class Attention(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, is_causal: bool) -> None:
        super().__init__()
        self.is_causal = is_causal

    def forward(self, *sides: Any) -> Any:
        return torch.nn.functional.scaled_dot_product_attention(*sides, is_causal=self.is_causal)


def run_attention(heads: int = 12, depth: int = 64) -> None:
    for is_causal, length in itertools.product((True, False), (128, 512, 2048)):
        module: Any = Attention(is_causal)
        sides = list(torch.randn(3, 1, heads, length, depth))
        kernel = logos.from_torch(module, sides, threads=1)
        arrays = [side.numpy() for side in sides]
        require(np.allclose(kernel(*arrays), module(*sides), atol=1e-5), "attention is PyTorch's")
        print(f"{'causal' if is_causal else 'full':6} {heads}x{length:<4}x{depth}: ", end="")
        report(partial(kernel, *arrays), partial(module, *sides), "PyTorch")


def run_gpt2() -> None:
    model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2", use_cache=False).eval()
    inputs = dict(zip(["input_ids", "attention_mask"], draw_tokens(2, 24), strict=True))
    kernel = logos.from_torch(model, inputs, threads=2)
    got, want = kernel(*inputs.values()), model(**inputs).logits.numpy()
    error = np.abs(got - want).max() / np.abs(want).max()
    require(error < 1e-5, "the logits are PyTorch's")
    print(f"distilgpt2 2x24: the logits differ from PyTorch's by {error:.1e} of the largest")


NIBBLES = """
func.func @product(%x: tensor<{m}x{k}xf32>, %q: tensor<{n}x{k}xi4>, %scales: tensor<{n}x{g}xf32>,
                   %zeros: tensor<{n}x{g}xi4>) -> tensor<{m}x{n}xf32> {{
  %empty = tensor.empty() : tensor<{n}x{k}xf32>
  %w = linalg.generic {{
      indexing_maps = [affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (n, k floordiv {run})>,
                       affine_map<(n, k) -> (n, k floordiv {run})>, affine_map<(n, k) -> (n, k)>],
      iterator_types = ["parallel", "parallel"]}}
      ins(%q, %scales, %zeros : tensor<{n}x{k}xi4>, tensor<{n}x{g}xf32>, tensor<{n}x{g}xi4>)
      outs(%empty : tensor<{n}x{k}xf32>) {{
  ^bb0(%code: i4, %scale: f32, %zero: i4, %unused: f32):
    %a = arith.uitofp %code : i4 to f32
    %b = arith.uitofp %zero : i4 to f32
    %centred = arith.subf %a, %b : f32
    %weight = arith.mulf %centred, %scale : f32
    linalg.yield %weight : f32
  }} -> tensor<{n}x{k}xf32>
  %none = arith.constant dense<0.0> : tensor<{m}x{n}xf32>
  %y = linalg.matmul
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                       affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %w : tensor<{m}x{k}xf32>, tensor<{n}x{k}xf32>)
      outs(%none : tensor<{m}x{n}xf32>) -> tensor<{m}x{n}xf32>
  return %y : tensor<{m}x{n}xf32>
}}
"""


def run_i4(n: int = 4096, k: int = 4096, run: int = 32) -> None:
    groups = k // run
    codes = rng.integers(0, 256, (n, groups, run // 2), np.uint8)
    scales = rng.uniform(0.01, 0.02, (n, groups)).astype(np.float32)
    zeros = rng.integers(0, 256, (n, groups // 2), np.uint8)
    weights = {"q": codes, "scales": scales, "zeros": zeros}
    # Level 1 keeps the activations and the sums in f32, as Logos does.
    node = onnx.helper.make_node(
        "MatMulNBits",
        ["x", *weights],
        ["y"],
        domain="com.microsoft",
        K=k,
        N=n,
        bits=4,
        block_size=run,
        accuracy_level=1,
    )
    x_info, y_info = (
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in "xy"
    )
    constants = [onnx.numpy_helper.from_array(array, name) for name, array in weights.items()]
    model = onnx.helper.make_model(
        onnx.helper.make_graph([node], "product", [x_info], [y_info], constants),
        opset_imports=[onnx.helper.make_opsetid("", 21), onnx.helper.make_opsetid(node.domain, 1)],
        ir_version=10,
    )
    for m in (1, 4, 64):
        x = rng.standard_normal((m, k), np.float32)
        text = NIBBLES.format(m=m, n=n, k=k, g=groups, run=run)
        for threads in THREADS:
            bind = {1: codes.reshape(n, -1), 2: scales, 3: zeros}
            kernel = logos.compile(text, bind=bind, threads=threads)
            peer = partial(open_session(model.SerializeToString(), threads).run, None, {"x": x})
            require(np.allclose(kernel(x), peer()[0], atol=1e-3), "the two products agree")
            print(f"i4 {m}x{n}x{k}, {threads} thread(s): ", end="")
            report(partial(kernel, x), peer, "ONNX Runtime")


def main() -> None:
    suites: dict[str, Callable[[], None]] = {
        "minilm": run_minilm,
        "int8": run_int8,
        "lengths": run_lengths,
        "attention": run_attention,
        "gpt2": run_gpt2,
        "i4": run_i4,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=suites)
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    for name in parser.parse_args().suites:
        suites[name]()


if __name__ == "__main__":
    main()
