"""Matrix products as programs, and operands that cannot be overrun unnoticed."""

import ctypes
import math
import mmap

import ml_dtypes
import numpy as np

DTYPES = {
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "i4": ml_dtypes.int4,
    "i8": np.int8,
    "ui8": np.uint8,
    "i16": np.int16,
    "i32": np.int32,
}


def sum_type(element):
    return "i32" if element.startswith(("i", "u")) else "f32"


def program(m, n, k, element="f32", *, accumulate=False, transpose_b=False, stationary=False):
    """`a * b`, plus a third argument if `accumulate`."""
    result = sum_type(element)
    a, c = f"tensor<{m}x{k}x{element}>", f"tensor<{m}x{n}x{result}>"
    b = f"tensor<{n}x{k}x{element}>" if transpose_b else f"tensor<{k}x{n}x{element}>"
    maps = ", ".join(
        f"affine_map<(m, n, k) -> ({loops})>"
        for loops in ("m, k", "n, k" if transpose_b else "k, n", "m, n")
    )
    mark = " {logos.stationary}" if stationary else ""
    start = f"""
      %zero = arith.constant {"0" if result == "i32" else "0.0"} : {result}
      %empty = tensor.empty() : {c}
      %c = linalg.fill ins(%zero : {result}) outs(%empty : {c}) -> {c}"""
    return f"""
    func.func @main(%a: {a}, %b: {b}{mark}{f", %c: {c}" if accumulate else ""}) -> {c} {{
      {"" if accumulate else start}
      %r = linalg.matmul indexing_maps = [{maps}]
          ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
      return %r : {c}
    }}"""


def random(rng, shape, element):
    """Floats in [-1, 1], or integers of which half are the type's extremes."""
    dtype = DTYPES[element]
    if sum_type(element) == "f32":
        return rng.uniform(-1, 1, shape).astype(dtype)
    info = ml_dtypes.iinfo(dtype)
    values = rng.integers(info.min, info.max, shape, endpoint=True)
    extremes = rng.choice([info.min, info.max], shape)
    return np.where(rng.random(shape) < 0.5, extremes, values).astype(dtype)


def guarded(array, *, at_end, writable=False):
    """A copy that touches an inaccessible page at one end, and is read-only unless asked."""
    page = mmap.PAGESIZE
    size = math.ceil(array.nbytes / page) * page
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    start = page + (size - array.nbytes if at_end else 0)
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array

    def protect(offset, length, access):
        address = ctypes.c_void_p(memory.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(length), access) == 0

    protect(0, size + 2 * page, 0)
    protect(page, size, mmap.PROT_READ | (mmap.PROT_WRITE if writable else 0))
    return copy


def check(found, a, b, c=None, label=""):
    """Integers must be exact, with wrap-around; floats within the worst case of any order."""
    exact = np.int64 if found.dtype == np.int32 else np.float64
    a, b = a.astype(exact), b.astype(exact)
    c = np.zeros(found.shape, exact) if c is None else c.astype(exact)
    if exact is np.int64:
        np.testing.assert_array_equal(found, (a @ b + c).astype(np.int32), err_msg=label)
    else:
        bound = (a.shape[-1] + 2) * 2.0**-24 * (np.abs(a) @ np.abs(b) + np.abs(c))
        assert np.all(np.abs(found - (a @ b + c)) <= bound), label
