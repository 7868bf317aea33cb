"""Checks and times whole models, and a product with i4 weights, beside ONNX Runtime."""

import argparse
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
from transformers import AutoModelForCausalLM

import logos

sys.path.append(str(Path(__file__).parent.parent / "examples"))
from minilm import Embedder

THREADS = (1, 2)
ROUNDS = 15
rng = np.random.default_rng(0)


def open_session(model: str | bytes, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(model, options)


def race(ours: Callable[[], object], theirs: Callable[[], object]) -> float:
    """Takes turns, and prints the median times. Returns the median speed-up of a round."""

    def take_turn(call: Callable[[], object]) -> float:
        # Long enough for the other side's threads to stop spinning.
        time.sleep(0.1)
        times: list[float] = []
        while sum(times) < 0.1:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        return min(times)

    rounds = [(take_turn(ours), take_turn(theirs)) for _ in range(ROUNDS)]
    ratio = median(peer / own for own, peer in rounds)
    own, peer = (1e3 * median(times) for times in zip(*rounds, strict=True))
    print(f"Logos {own:8.2f} ms, ONNX Runtime {peer:8.2f} ms, {ratio:.2f}x", flush=True)
    return ratio


def draw_tokens(batch: int, length: int) -> tuple[Any, Any]:
    """Token ids, and a mask that pads some of each row."""
    lengths = rng.integers(length // 2, length, (batch, 1))
    return (
        torch.from_numpy(rng.integers(1000, 30000, (batch, length))),
        torch.from_numpy(np.arange(length) < lengths).long(),
    )


def require(condition: object, claim: str) -> None:
    if not condition:
        sys.exit(f"error: it is not true that {claim}")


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
    peer = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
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
            ratios.append(race(partial(kernel, ids, mask), partial(session.run, None, feed)))
    print(f"MiniLM: geometric mean {geometric_mean(ratios):.2f}x, least {min(ratios):.2f}x")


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
            race(partial(kernel, x), peer)


def main() -> None:
    suites: dict[str, Callable[[], None]] = {"minilm": run_minilm, "gpt2": run_gpt2, "i4": run_i4}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=suites)
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    for name in parser.parse_args().suites:
        suites[name]()


if __name__ == "__main__":
    main()
