# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""The SFPU's rounding and special values, and the bits that the host hands to the card."""

from pathlib import Path

import matmul
import ml_dtypes
import numpy as np
from generics import Function
from numpy.testing import assert_allclose, assert_array_equal
from runs import call, write
from tensix_programs import BIAS, GELU, layer, reduction, refusal

import logos

rng = np.random.default_rng(11)
BF16 = ml_dtypes.bfloat16


def run(text, *arguments, **knobs):
    return logos.compile(text, "tensix", **knobs)(*arguments)


def emit(text, *flags):
    call(write("p.mlir", text), "--target=tensix", "-o", ".", *flags, tool="logos-compile")
    return Path("main_compute.cpp").read_text()


def a_bf16_dst_rounds_only_where_the_kernel_does():
    a, b = matmul.random(rng, (40, 32), "bf16"), matmul.random(rng, (32, 40), "bf16")
    bias = matmul.random(rng, (40,), "bf16")
    sums = run(matmul.program(40, 40, 32, "bf16"), a, b, dst="bf16")
    tenth = "%k = arith.constant 0.1 : f32\n"

    def nearest(x):
        return x.astype("f4").astype(BF16).astype("f4")

    def cut(x):
        return (x.astype("f4").view("u4") & 0xFFFF0000).view("f4")

    for body, wanted, made in [
        (BIAS, nearest(sums + bias), "add_binary_tile<ckernel::DstRoundingMode::NearestEven>("),
        (BIAS.replace("addf", "subf"), nearest(sums - bias), "sub_binary_tile<ckernel::Dst"),
        (BIAS.replace("addf", "mulf"), nearest(sums * bias), "mul_binary_tile("),
        (tenth + "%y = arith.mulf %s, %k : f32", cut(sums * np.float32(0.1)), "mul_unary_tile("),
        (tenth + "%y = arith.addf %s, %k : f32", cut(sums + np.float32(0.1)), "add_unary_tile("),
        (tenth + "%y = arith.minimumf %s, %k : f32", np.minimum(sums, 0.10009765625), "0x3DCD0000"),
    ]:
        operands = [bias.astype("f4")] * ("%x0" in body)
        text = layer(40, 40, 32, body, [("n", "f32")] * len(operands))
        assert_array_equal(run(text, a, b, *operands, dst="bf16"), wanted, body)
        assert made in emit(text, "--dst=bf16"), body
    assert "#define INP_FLOAT32" in emit(layer(40, 40, 32, GELU))


def rows_fold_with_all_their_bits():
    x = rng.standard_normal((70, 100)).astype("f4")
    for dimension in (0, 1):
        for fold, identity, wanted in [
            ("maximumf", "0xFF800000", x.max(dimension)),
            ("minimumf", "0x7F800000", x.min(dimension)),
        ]:
            assert_array_equal(run(reduction(70, 100, fold, identity, "", dimension), x), wanted)
    counts = rng.integers(2**17, size=(70, 100)).astype("f4")
    assert_array_equal(run(reduction(70, 100, "addf", "0.0"), counts), counts.sum(1, "f8"))

    # Each subtracts a fold from terms that are large and alike.
    rows = np.float32([[-1e9], [3e5], [-3.4e38], [12345.678]]) + np.arange(7, dtype="f4")
    f = Function()
    x = f.argument(rows.shape)
    softmax = "linalg.softmax dimension(1) ins(%arg0 : $type) outs(%arg0 : $type) -> $type"
    powers = np.exp(rows - rows.max(1, keepdims=True))
    found = run(f.finish(f.emit(softmax, x.shape, "f32")), rows)
    assert_allclose(found, powers / powers.sum(1, keepdims=True), 1e-6)


def special_values():
    nan, tiny = np.float32("nan"), np.float32(1e-39)
    for op, x, y, wanted in [
        ("addf", tiny, tiny, 0.0),
        ("mulf", 1e-20, 1e-20, 0.0),
        ("mulf", -1, 0, 0.0),
        ("subf", np.inf, np.inf, nan),
        ("maximumf", -0.0, 0.0, 0.0),
        ("minimumf", -0.0, 0.0, -0.0),
        ("maximumf", nan, 1, nan),
        ("maximumf", -nan, 1, 1),
        ("minimumf", nan, 1, 1),
    ]:
        f = Function()
        text = f.finish(f.apply(f"arith.{op}", "i,i->i", f.argument([1]), f.argument([1])))
        found = run(text, np.float32([x]), np.float32([y]))
        assert found.tobytes() == np.float32(wanted).tobytes(), (op, x, y, found)


def operands_keep_their_bits():
    every = np.arange(2**16, dtype="u2").reshape(256, 256)
    for element, dtype in (("bf16", BF16), ("f16", np.float16)):
        f = Function()
        x = f.argument(every.shape, element)
        text = "linalg.transpose ins(%arg0 : $type) outs(%arg0 : $type) permutation = [1, 0]"
        found = run(f.finish(f.emit(text, x.shape, element)), every.view(dtype))
        assert_array_equal(found.view("u2"), every.T)

    # To the matrix unit, the exponent of a NaN is 128.
    a, b = np.zeros((2, 32, 32), "u2")
    a[0, 0], b[0, :3] = 0x3080, [0x7F81, 0xFFA0, 0x7FC0]
    found = run(matmul.program(32, 32, 32, "bf16"), a.view(BF16), b.view(BF16))
    assert_array_equal(found[0, :3], np.array([1 + 2**-7, -1.25, 1.5]) * 2.0 ** (128 - 30))


def l1_holds_what_ttnn_leaves():
    for arch, size in (("wormhole", 1393312), ("blackhole", 1461120)):
        found = refusal(matmul.program(32, 32, 16384, "bf16"), arch=arch, k_block=16384)
        assert f"{arch} has {size}" in found, found


a_bf16_dst_rounds_only_where_the_kernel_does()
rows_fold_with_all_their_bits()
special_values()
operands_keep_their_bits()
l1_holds_what_ttnn_leaves()
