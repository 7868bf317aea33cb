# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""logos-run reads what NumPy writes, and the reverse."""

import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
from numpy.testing import assert_array_equal


def run(mlir_type, output="out.npy"):
    """Passes in.npy through an identity function."""
    program = f"!t = tensor<{mlir_type}>\nfunc.func @f(%x: !t) -> !t {{ return %x : !t }}"
    command = ["logos-run", "-", "--input=in.npy", f"--output={output}"]
    return subprocess.run(command, input=program, capture_output=True, text=True)


def accepts(mlir_type, array, expected=None, version=None):
    with Path("in.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)
    result = run(mlir_type)
    assert result.returncode == 0, result.stderr
    assert_array_equal(np.load("out.npy"), array if expected is None else expected, strict=True)
    return result.stderr


def refuses(mlir_type, content, message):
    if isinstance(content, bytes):
        Path("in.npy").write_bytes(content)
    else:
        np.save("in.npy", content)
    Path("out.npy").write_text("untouched")
    result = run(mlir_type)
    assert result.returncode == 1 and message in result.stderr, result
    assert Path("out.npy").read_text() == "untouched"


x = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
for version in (1, 2, 3):
    accepts("2x3x4xf32", x, version=(version, 0))
accepts("2x3x4xf32", np.asfortranarray(x.astype(">f4")), x)
large = np.arange(30000, dtype=np.int16).reshape(100, 300)
accepts("100x300xi16", np.asfortranarray(large))
accepts("f32", np.array(2.5, np.float32))
accepts("3x0xf32", np.zeros((3, 0), np.float32))
accepts("3xi1", np.array([True, False, True]))
accepts("2x3xi4", np.uint8([[0x21, 0x0F], [0x87, 0x03]]))
accepts("2x3x4xf16", x.astype(np.float16))

bf16 = x.astype(ml_dtypes.bfloat16)
accepts("2x3x4xbf16", bf16, bf16.view("u2"))
accepts("2x3x4xbf16", bf16.view("u2"))
for name, dtype in (("f8E4M3FN", ml_dtypes.float8_e4m3fn), ("f8E5M2", ml_dtypes.float8_e5m2)):
    accepts(f"2x3x4x{name}", x.astype(dtype), x.astype(dtype).view("u1"))

accepts("2xi8", np.uint8([255, 1]), np.int8([-1, 1]))
accepts("2xui8", np.uint8([255, 1]))
refuses("2xui8", np.int8([-1, 1]), "holds '|i1' of shape (2,), but 2xui8 needs '|u1'")
refuses("2xsi8", np.uint8([255, 1]), "needs '|i1'")

assert accepts("2xf32", np.array([0.5, np.nan]), np.float32([0.5, np.nan])) == ""
assert "rounded float64 to f32" in accepts("1xf32", np.array([0.1]), np.float32([0.1]))
accepts("2xbf16", np.array([1.0, 1 + 3 / 256]), np.uint16([0x3F80, 0x3F82]))
accepts("2xi8", np.array([-128, 127]), np.int8([-128, 127]))
refuses("2xi8", np.array([0, 128]), "the value 128 does not fit i8")
refuses("2xui8", np.array([0, -1]), "the value -1 does not fit ui8")

refuses("4x3x2xf32", x, "of shape (2, 3, 4), but 4x3x2xf32 needs")
refuses("2x3x4xi32", x, "holds '<f4'")
refuses("1xf32", np.zeros(1, [("a", "f4")]), "does not describe a plain array")
refuses("1xf32", b"not an array at all", "not a .npy file")
refuses("1xf32", b"\x93NUMPY\x04\x00", "unknown .npy version 4")
np.save("in.npy", x)
whole = Path("in.npy").read_bytes()
for length in (0, 9, 40, len(whole) - 1):
    refuses("2x3x4xf32", whole[:length], "the file is truncated")

np.save("in.npy", x)
result = run("2x3x4xf32", output="missing/out.npy")
assert result.returncode == 1 and "cannot write" in result.stderr, result
