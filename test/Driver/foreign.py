# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %cc
"""TOSA runs as it is, other formats draw advice, and headers use a model's names."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from runs import call, refusal, write

import logos

rng = np.random.default_rng(0)

TOSA = """
func.func @net(%x: tensor<?x6x6x3xf32>, %k: tensor<4x3x3x3xf32>, %b: tensor<4xf32>,
    %w: tensor<1x16x5xf32>) -> tensor<1x?x5xf32> {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %c = tosa.conv2d %x, %k, %b, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>,
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<?x6x6x3xf32>, tensor<4x3x3x3xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>)
      -> tensor<?x4x4x4xf32>
  %t = tosa.tanh %c : (tensor<?x4x4x4xf32>) -> tensor<?x4x4x4xf32>
  %p = tosa.max_pool2d %t {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 2, 2>} : (tensor<?x4x4x4xf32>) -> tensor<?x2x2x4xf32>
  %shape = tosa.const_shape {values = dense<[1, -1, 16]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %r = tosa.reshape %p, %shape : (tensor<?x2x2x4xf32>, !tosa.shape<3>) -> tensor<1x?x16xf32>
  %m = tosa.matmul %r, %w, %z, %z
      : (tensor<1x?x16xf32>, tensor<1x16x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x?x5xf32>
  return %m : tensor<1x?x5xf32>
}"""
x, k, b, w = (rng.standard_normal(n, "f") for n in ((2, 6, 6, 3), (4, 3, 3, 3), 4, (1, 16, 5)))
convolved = np.einsum("nhwcij,oijc->nhwo", sliding_window_view(x, (3, 3), (1, 2)), k) + b
right = np.tanh(convolved).reshape(2, 2, 2, 2, 2, 4).max((2, 4)).reshape(2, 16) @ w
for text in TOSA, TOSA.replace("?", "2"):
    kernel = logos.compile(text, bind={1: k, 2: b, 3: w})
    np.testing.assert_allclose(kernel(x), right, atol=1e-5)
    assert "contract Mul" in kernel.explain()
program = write("net.mlir", text)
assert "LOGOS_MM_PASS" in call(program, "--check").stdout
call(program, "-o", "out", tool="logos-compile")
assert "tosa" not in call(program, "--logos-tosa-to-linalg", tool="logos-opt").stdout

RESCALE = """
func.func @rescale(%x: tensor<64xi32>, %y: tensor<64xi8>, %which: tensor<i1>) -> tensor<64xi8> {
  %multiplier = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
  %in = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %out = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.rescale %x, %multiplier, %shift, %in, %out {scale32 = true, per_channel = false,
      rounding_mode = SINGLE_ROUND, input_unsigned = false, output_unsigned = false}
      : (tensor<64xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<64xi8>
  %chosen = tosa.cond_if %which : tensor<i1> -> tensor<64xi8> {
    tosa.yield %r : tensor<64xi8>
  } else {
    tosa.yield %y : tensor<64xi8>
  }
  return %chosen : tensor<64xi8>
}"""
sums, other = rng.integers(-2000, 2000, 64, np.int32), np.arange(64, dtype=np.int8)
kernel = logos.compile(RESCALE)
assert (kernel(sums, other, True) == np.clip((sums + 4 >> 3) + 3, -128, 127)).all()
assert (kernel(sums, other, False) == other).all()

DEPTHWISE = """
func.func @scale(%x: tensor<1x2x2x4xi8>, %k: tensor<1x1x4x1xi8>, %b: tensor<4xi32>)
    -> tensor<1x3x2x4xi32> {
  %z = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.depthwise_conv2d %x, %k, %b, %z, %z {acc_type = i32, dilation = array<i64: 1, 1>,
      pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x2x2x4xi8>, tensor<1x1x4x1xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>)
      -> tensor<1x3x2x4xi32>
  return %y : tensor<1x3x2x4xi32>
}"""
image, taps = other[:16].reshape(1, 2, 2, 4), other[20:24]
right = np.pad(image - 3, [(0, 0), (1, 0), (0, 0), (0, 0)]).astype(int) * (taps - 3) + sums[:4]
assert (logos.compile(DEPTHWISE)(image, taps.reshape(1, 1, 4, 1), sums[:4]) == right).all()


def apply(op):
    return f"""func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {{
  %y = {op}
  return %y : tensor<4xf32>
}}"""


custom = 'tosa.custom %x {operator_name = "a", domain_name = "b", implementation_attrs = ""}'
said = refusal(logos.compile, apply(custom + " : (tensor<4xf32>) -> tensor<4xf32>"))
assert "<string>:2:8: error:" in said and "tosa.custom" in said, said

for name, content, advice in (
    ("model.onnx", b"\x08\x07\x12\x07pytorch", "logos.from_onnx"),
    ("model.pt2", b"PK\x03\x04\x00\x00", "logos.from_torch"),
    ("model.logos", b"\x89LOGOS\r\n\x01", "logos.load"),
    ("jax.mlir", apply("stablehlo.add %x, %x : tensor<4xf32>"), "logos.from_jax"),
    ("generic.mlir", apply('"mhlo.abs"(%x) : (tensor<4xf32>) -> tensor<4xf32>'), "logos.from_jax"),
    ("torch.mlir", "func.func private @f(!torch.vtensor<[4],f32>)", "logos.from_torch"),
    ("onnx.mlir", apply('"onnx.Abs"(%x) : (tensor<4xf32>) -> tensor<4xf32>'), "logos.from_onnx"),
    ("other.mlir", apply("flow.copy %x : tensor<4xf32>"), "lower other dialects"),
):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    for said in (
        call(name, status=1).stderr,
        call(name, "-o", "out", tool="logos-compile", status=1).stderr,
        refusal(logos.compile, name),
    ):
        assert name in said and advice in said, said
assert "note: " not in refusal(logos.compile, apply("arith.addf %x : tensor<4xf32>"))

NAMES = {
    "input_ids": "input_ids",
    "input.1": "input_1",
    "input:1": "input_1_2",
    "class": "class_3",
    "EOF": "eof",
    "*/ x); int main(": "x_int_main",
    "17": "input6",
    "output0": "output0_7",
    "input6": "input6_8",
    "int64_t": "int64_t_9",
    "input_ids_dim0": "input_ids_dim0_10",
    "\n": "input11",
}
bounded = "tensor<?xf32> {logos.bounds = array<i64: 8>, "
arguments = ", ".join(
    f"%a{i}: {'tensor<2xf32> {' if i else bounded}logos.name = {json.dumps(name)}}}"
    for i, name in enumerate(NAMES)
)
text = f"func.func @named({arguments}) -> tensor<2xf32> {{ return %a1 : tensor<2xf32> }}"
call(write("named.mlir", text), "--stationary=1", "--tier=scalar", "-o=out", tool="logos-compile")
header = Path("out/named.h").read_text()
assert all(f"const float *{name} /*" in header for name in NAMES.values()), header
assert "int64_t input_ids_dim0 /*" in header, header
for language in ("c", "c++"):
    command = [sys.argv[1], "-fsyntax-only", "-x", language, "-include", "stdio.h", "out/named.h"]
    subprocess.run(command, check=True)
assert "must be a string" in refusal(logos.compile, text.replace('"class"', "3"))
