# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""logos-run reads what NumPy writes, and the reverse."""

import io
import itertools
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

accepts("3xi1", np.array([1, 0, 1]), np.array([True, False, True]))
refuses("2xi1", np.array([0, 2]), "the value 2 does not fit i1")
refuses("2xi1", np.array([0, -1]), "the value -1 does not fit i1")
nibbles, packed = np.array([[1, 2, -1], [7, -8, 3]]), np.uint8([[0x21, 0x0F], [0x87, 0x03]])
for shape in ("2x3", "2x?", "?x3"):
    accepts(f"{shape}xi4", nibbles, packed)
accepts("2x3xi4", np.asfortranarray(nibbles.astype(">i8")), packed)
accepts("3x2xi4", nibbles.T, np.uint8([[0x71], [0x82], [0x3F]]))
refuses("2xi4", np.array([0, 8]), "the value 8 does not fit i4")
refuses("2xui4", np.array([15, -1]), "the value -1 does not fit ui4")

# Each width, with every version, order and byte order, and from NumPy's default types.
rng = np.random.default_rng(0)
forms = itertools.cycle(itertools.product([(1, 0), (2, 0), (3, 0)], "CF", "<>"))
for name, dtype in [("f16", "f2"), ("f32", "f4"), ("f64", "f8"), ("i16", "i2"), ("ui32", "u4")]:
    default = rng.random((2, 3, 4)) if dtype[0] == "f" else rng.integers(0, 1 << 15, (2, 3, 4))
    for saved in (default, default, default, default.astype(dtype), default.astype(dtype)):
        version, order, ending = next(forms)
        saved = saved.astype(saved.dtype.newbyteorder(ending), order)
        accepts(f"2x3x4x{name}", saved, default.astype(dtype), version)
# Rounding through f32 would tie, and then go down.
accepts("2xf16", np.array([1 + 2**-11 + 2**-40, 1e6]), np.float16([1 + 2**-10, np.inf]))

refuses("4x3x2xf32", x, "of shape (2, 3, 4), but 4x3x2xf32 needs")
refuses("2x3x4xi32", x, "holds '<f4'")
refuses("1xf32", np.zeros(1, [("a", "f4")]), "does not describe a plain array")
refuses("1xf32", b"not an array at all", "not a .npy file")
refuses("1xf32", b"\x93NUMPY\x04\x00", "unknown .npy version 4")
np.save("in.npy", x)
whole = Path("in.npy").read_bytes()
for length in (0, 9, 40, len(whole) - 1):
    refuses("2x3x4xf32", whole[:length], "the file is truncated")
np.savez("in.npz", x)
refuses("2x3x4xf32", Path("in.npz").read_bytes(), "an archive such as .npz")
refuses("1xf32", b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "at most 1048576 bytes, not 4294967295")


def claim(*shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f4", "fortran_order": False, "shape": shape}
    )
    return file.getvalue() + bytes(8)


# Nothing is compiled or allocated for a shape that the file does not hold.
refuses("?xf32", claim(1 << 40), "takes 4398046511104 bytes, but 8 follow the header")
refuses("?x?xf32", claim(1 << 62, 1 << 62), "takes over 18446744073709551615 bytes")
for extent in (-1, -(1 << 63), 1 << 64):
    refuses("?xf32", claim(extent), "does not describe a plain array")

np.save("in.npy", x)
result = run("2x3x4xf32", output="missing/out.npy")
assert result.returncode == 1 and "cannot write" in result.stderr, result
