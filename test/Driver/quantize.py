# REQUIRES: slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""The knobs that quantise, through the tools: checking, recording, searching and refusing."""

import ctypes
import re
from pathlib import Path

import numpy as np
import quantizing
from aot import invoke, pipe
from generics import Function
from row_ops import layer_norm
from runs import call, judge, load, read_rows, record, save, write

rng = np.random.default_rng(0)
x, gain, first, second = (
    rng.standard_normal(shape, np.float32) for shape in [(1, 6, 64), (64,), (96, 64), (40, 96)]
)
f = Function()
a, g, w, v = (f.argument(each.shape) for each in (x, gain, first, second))
hidden = f.apply("math.tanh", "bmn->bmn", f.contract("bmk,nk->bmn", layer_norm(f, a, g), w))
text = f.finish(f.contract("bmk,nk->bmn", hidden, v))
STATIONARY = ["--stationary=2", "--stationary=3"]
INPUTS = save(x, gain, first / 8, second)
RUN = [write("mlp.mlir", text), *STATIONARY, *INPUTS]
W4A8 = ["--weights=i4", "--activations=i8"]


def mark(*attributes):
    """The program, with attributes on each of its two contractions."""
    remaining = iter(attributes)
    pattern = r'(?=iterator_types = \["parallel", "reduction", "parallel", "parallel")'
    return re.sub(pattern, lambda _: f"{next(remaining)}, ", text)


def compute(*arguments):
    call(*arguments, "--output=out.npy")
    return load("out.npy")


def checks():
    exact = compute(*RUN)
    for flags in W4A8, ["--weights=i8", "--group=0"]:
        own = compute(*RUN, *flags)
        assert judge([*RUN, *flags], own, own=True) == "PASS"
        assert judge([*RUN, *flags], exact) == judge(RUN, own) == "FAIL"
    assert "weights=i4 activations=i8 group=32" in call(*RUN, *W4A8, "--check").stdout

    # The pass's result is a program like any other, whole, split or as linalg.
    stationary = write("marked.mlir", re.sub(r"(%arg[23]: [^>]*>)", r"\1 {logos.stationary}", text))
    passes = ["--convert-linalg-to-plan", "--logos-fuse"]
    passes += ["--logos-resolve-tiers=weights=i4 activations=i8", "--logos-quantize"]
    own = compute(*RUN, *W4A8)
    for last in [], ["--logos-split-kernels"]:
        call(stationary, *passes, *last, "-o", "nests.mlir", tool="logos-opt")
        assert np.array_equal(compute("nests.mlir", *INPUTS), own), last
    call("nests.mlir", "--convert-plan-to-linalg", "-o", "linalg.mlir", tool="logos-opt")
    assert judge(["linalg.mlir", *INPUTS], own) == "PASS"


def records():
    rows = record(*RUN, *W4A8, "--group=0", "--save-ir=saved.mlir")
    assert [(row["weights"], row["activations"], row["group"]) for row in rows] == [
        ("i4", "i8", 0)
    ] * 2
    call(*RUN, "--replay=last.jsonl")
    assert record("saved.mlir", *INPUTS)[0]["output_sha256"] == rows[0]["output_sha256"]
    assert np.array_equal(compute("saved.mlir", *INPUTS, "--weights=own"), compute(*RUN))

    # A layer's own knobs beat the module's, and a flag beats both.
    marked = mark('logos.weights = "own"', 'logos.activations = "i8", logos.group = 64')
    write("layers.mlir", f'module attributes {{logos.weights = "i4"}} {{{marked}}}')
    for flags, expected in ([], ["own", "i4"]), (["--weights=i8"], ["i8", "i8"]):
        rows = record("layers.mlir", *RUN[1:], *flags)
        assert [row["weights"] for row in rows] == expected
        assert [row.get("activations") for row in rows] == [None, "i8"] and rows[1]["group"] == 64


def changing_weights():
    """They are quantised if their layer asks, or if no others are stationary."""
    done = call(RUN[0], *INPUTS, *W4A8, "--output=each.npy")
    assert done.stderr.count("quantised on every call") == 2
    assert np.array_equal(load("each.npy"), compute(*RUN, *W4A8))
    assert [row["weights"] for row in record(RUN[0], STATIONARY[1], *W4A8)] == ["own", "i4"]
    rows = record(write("own.mlir", mark(*['logos.weights = "i8"'] * 2)), STATIONARY[1])
    assert [row["weights"] for row in rows] == ["i8", "i8"]


def refusals():
    own = "own.mlir"
    for arguments, message in [
        ([*RUN, "--activations=i8"], "activations=i8 needs weights=i8 or weights=i4 too"),
        ([*RUN, "--group=-1"], "invalid group '-1': expected an integer that is not negative"),
        ([*RUN, "--target=tensix", "--weights=i4"], "Tensix cannot run weights=i4"),
        ([*RUN, "--target=cuda-emulated", "--activations=i8"], "GPU cannot run activations=i8"),
        ([*RUN, "--target=reference", "--weights=i8"], "reference target cannot run weights=i8"),
        ([own, "--stationary=0", "--stationary=1", *STATIONARY], "with something that changes"),
    ]:
        assert message in call(*arguments, status=1).stderr, arguments
    # Tensix's own formats are another target's, as before.
    assert np.array_equal(compute(*RUN, "--weights=bfp8_b"), compute(*RUN))


def libraries():
    """With a `?` that has no bound, all sizes of block share one copy of the codes."""
    weights, rows = (rng.standard_normal(shape, np.float32) for shape in [(64, 96), (45, 96)])
    source = """func.func @f(%x: tensor<?x96xf32>, %w: tensor<96x64xf32> {logos.stationary},
                             %c: tensor<?x64xf32>) -> tensor<?x64xf32> {
      %y = linalg.matmul ins(%x, %w : tensor<?x96xf32>, tensor<96x64xf32>)
                         outs(%c : tensor<?x64xf32>) -> tensor<?x64xf32>
      return %y : tensor<?x64xf32>
    }"""
    call(write("f.mlir", source), *W4A8, "--tier=scalar,avx2", "-o", "out", tool="logos-compile")
    pipe(["clang", "-shared", "-Wl,-u,logos_f,-z,defs", "out/libf.a", "-o", "f.so"], b"")
    size = int(re.search(r"LOGOS_F_PACKED_BYTES \(?\D*(\d+)", Path("out/f.h").read_text())[1])
    assert size < 64 * 96 * 0.6
    library, packed = ctypes.CDLL("./f.so"), np.empty(size, np.uint8)
    out = np.empty((45, 64), np.float32)
    assert invoke(library.logos_f_prepare, [weights.T.copy(), packed]) == 0
    assert invoke(library.logos_f, [rows, packed, np.zeros_like(out), out], 45, 45) == 0
    assert np.array_equal(out, quantizing.multiply(rows, weights, 4, integers=True))


def searches():
    """Two large layers, one of which hardly counts. Any quantised layer is far faster."""
    f = Function()
    a, w, v = (f.argument(shape) for shape in [(1, 1024), (4096, 1024), (4096, 1024)])
    both = (f.contract("mk,nk->mn", a, each) for each in (w, v))
    source = write("two.mlir", f.finish(f.apply("arith.addf", "mn,mn->mn", *both)))
    arrays = [rng.standard_normal(each.shape, np.float32) for each in (a, w, v)]
    arrays[2] /= 1000
    run = [source, "--stationary=1", "--stationary=2", *save(*arrays, stem="two")]

    def choose(budget, *flags):
        out = call(*run, f"--max-error={budget}", *flags, "--save-ir=chosen.mlir").stdout
        assert float(re.search(r"rel_err=(\S+)", out)[1]) <= budget
        return ["weights=i" in line for line in out.splitlines() if line.startswith("chosen")]

    assert choose(3e-6) == choose(0.5, "--weights=own") == [False, False]
    assert choose(0.5) == [True, True]
    assert sorted(choose(1e-3)) == [False, True]
    chosen = compute("chosen.mlir", *run[3:]).astype(float)
    exact = arrays[0].astype(float) @ (arrays[1].astype(float) + arrays[2]).T
    assert 3e-6 < np.linalg.norm(chosen - exact) / np.linalg.norm(exact) < 1e-3
    assert "no knobs meet" in call(*run, "--weights=i4", "--max-error=1e-3", status=1).stderr

    call(*RUN, "--sweep", "--check", "--threads=1", "--ledger=sweep.jsonl")
    swept = {(row.get("weights"), row.get("activations")) for row in read_rows("sweep.jsonl")}
    assert swept == {(None, None), *[(w, a) for w in ("i8", "i4") for a in (None, "i8")]}


checks()
records()
changing_weights()
refusals()
libraries()
searches()
