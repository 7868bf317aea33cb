# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""--min-pcc, each layer's share of the error, and the choice in ttnn's terms."""

import json
import os
import pickle
import pty
import subprocess
import sys
from pathlib import Path

import matmul
import numpy as np
from encoder_stack import Stack
from generics import Function
from runs import call, load, record, refusal, save, wide, write
from tensix_cases import draw

import logos
from logos.tensix import predict_matmul, ttnn_configs

TENSIX = "--target=tensix"


def correlate(x, y):
    return np.corrcoef(x.ravel(), y.ravel())[0, 1]


def a_model_meets_its_budget():
    stack = Stack(2, tokens=32)
    arrays = stack.draw(np.random.default_rng(1), realistic=True)
    flags = [write("stack.mlir", stack.text()), TENSIX, *save(*arrays)]
    flags.append("--stationary=" + ",".join(map(str, range(1, len(arrays)))))
    screen, terminal = pty.openpty()
    command = ["logos-run", *flags, "--min-pcc=0.999", "--ledger=runs.jsonl", "--output=y.npy"]
    command.append("--save-ir=chosen.mlir")
    printed = subprocess.check_output(command, stderr=terminal, text=True)
    assert b"/100" in os.read(screen, 4096)

    rows = [json.loads(line) for line in Path("runs.jsonl").read_text().splitlines()]
    pcc = correlate(load("y.npy"), stack.evaluate(arrays))
    assert 0.999 <= pcc < 0.9999 and np.isclose(rows[0]["pcc"], pcc, rtol=1e-8), pcc
    assert rows[0]["min_pcc"] == 0.999 and np.isclose(sum(row["error_share"] for row in rows), 1)
    table = printed.split("(estimated)\n")[1].splitlines()[:-1]
    shares = [float(line.split()[5].rstrip("%")) / 100 for line in table[: len(rows)]]
    np.testing.assert_allclose(shares, [row["error_share"] for row in rows], atol=6e-4)
    assert rows[0]["run_seconds"] < record(*flags, "--weights=bfp8_b")[0]["run_seconds"]
    assert "LOGOS_REPLAY_MATCH" in call(*flags, "--replay=runs.jsonl").stdout

    subprocess.run([sys.executable, "-m", "logos.report", "runs.jsonl", "-o", "p.svg"], check=True)
    assert "Share of the squared error" in Path("p.svg").read_text()
    configs = subprocess.check_output([sys.executable, "-m", "logos.tensix", "chosen.mlir"])
    for row, config in zip(rows, json.loads(configs), strict=True):
        assert config["matmul"]["compute_kernel_config"]["math_fidelity"] == row["fidelity"]


def the_layer_that_matters_keeps_its_bits():
    f = Function()
    x, *weights = (f.argument(shape) for shape in [(64, 256), *[(256, 256)] * 3])
    parts = [f.contract("ij,jk->ik", x, w) for w in weights]
    total = f.apply("arith.addf", "ik,ik->ik", *parts[:2])
    text = f.finish(f.apply("arith.addf", "ik,ik->ik", total, parts[2]))
    bound = {i: draw(i, 256, 256) * scale for i, scale in enumerate((1e-3, 1, 1e-3), 1)}
    options = {"bind": bound, "samples": {0: draw(0, 64, 256)}}
    kernel = logos.compile(text, "tensix", min_pcc=0.9999, **options)
    small, other, large = sorted(kernel.contractions, key=lambda each: each["error_share"])
    assert small["weights"] == other["weights"] == "bfp4_b" != large["weights"], kernel.contractions
    assert large["error_share"] > 0.6

    exact = wide(draw(0, 64, 256)) @ wide(sum(bound.values()))
    assert np.isclose(kernel.measured_pcc, correlate(kernel(draw(0, 64, 256)), exact), rtol=1e-8)
    copy = pickle.loads(pickle.dumps(kernel))
    assert (copy.measured_pcc, copy.contractions) == (kernel.measured_pcc, kernel.contractions)

    both = logos.compile(text, "tensix", min_pcc=0.9, max_error=2e-3, **options)
    assert both.measured_error <= 2e-3
    assert "no knobs reach a correlation of 1:" in refusal(
        logos.compile, text, "tensix", min_pcc=1, **options
    )


def other_targets_and_bad_values():
    a, b = draw(1, 8, 64), draw(2, 64, 32)
    found = logos.einsum("ij,jk->ik", a, b, min_pcc=0.9999)
    assert correlate(found, wide(a) @ wide(b)) >= 0.9999
    product = write("product.mlir", matmul.program(8, 32, 64))
    for value in ("1.5", "-0.1", "nan", "high"):
        assert f"invalid min-pcc '{value}'" in call(product, f"--min-pcc={value}", status=1).stderr
    a[0, 0] = np.nan
    options = {"target": "tensix", "min_pcc": 0.9}
    assert "or a NaN" in refusal(logos.einsum, "ij,jk->ik", a, b, **options)
    assert "takes a number" in refusal(logos.compile, Path(product), min_pcc="0.9")


def a_choice_is_a_call_of_ttnn():
    a, b = draw(3, 40, 128), draw(4, 128, 50)
    text = matmul.program(40, 50, 128)
    for knobs, differences in [
        ({"weights": "bfp4_b", "activations": "bfp8_b", "fidelity": "LoFi"}, []),
        ({"k_block": 32, "packer": "InLocalMemory", "dst": "bf16", "partial": "bf16"}, []),
        ({"k_block": 32, "packer": "No"}, []),
        ({"k_block": 32}, ["packer"]),
        ({"k_block": 96, "packer": "No", "reload": "Tf32"}, ["reload", "k_block"]),
    ]:
        kernel = logos.compile(text, "tensix", **knobs)
        (config,) = ttnn_configs(kernel)
        assert config["differences"] == differences, config
        is_same = np.array_equal(predict_matmul(a, b, **config["matmul"]), kernel(a, b))
        assert is_same != bool(differences), knobs

    arguments = config["matmul"]
    stacked = predict_matmul(np.stack([a, -a]), b, **arguments)
    np.testing.assert_array_equal(stacked[0], predict_matmul(a, b, **arguments))
    for other in (logos.compile(text), text):
        assert "target='tensix'" in refusal(ttnn_configs, other)
    assert "no complex numbers" in refusal(predict_matmul, a * 1j, b, **arguments)
    spelled = arguments["compute_kernel_config"] | {"packer_l1_acc": "False"}
    assert "cannot multiply" in refusal(predict_matmul, a, a, **arguments)
    for changes, message in [
        ({"in0_block_w": 3}, "must divide K's 4 tile(s)"),
        ({"dtype": "bfloat8_b"}, "invalid dtype 'bfloat8_b'"),
        ({"compute_kernel_config": {}}, "has no math_fidelity"),
        ({"compute_kernel_config": spelled}, "is True or False"),
        ({"b_dtype": np.float16}, "invalid b_dtype 'float16'"),
    ]:
        assert message in refusal(predict_matmul, a, b, **arguments | changes)


a_model_meets_its_budget()
the_layer_that_matters_keeps_its_bits()
other_targets_and_bad_values()
a_choice_is_a_call_of_ttnn()
