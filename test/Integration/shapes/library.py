# REQUIRES: avx2, fma
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %S/Inputs
"""One library of logos-compile serves every extent, and touches nothing outside its arrays."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

import matmul
import numpy as np
from dynamic import Dynamic, integers, product
from runs import call, write

import logos

inputs = Path(sys.argv[1])
rng = np.random.default_rng(0)


class Library:
    count = 0

    def __init__(self, text, *flags, entry="f"):
        Library.count += 1
        folder, self.entry = Path(f"library{Library.count}"), entry
        flags = [f"--entry={entry}", "--tier=avx2", "-o", folder, *flags]
        call(write("program.mlir", text), *flags, tool="logos-compile")
        self.header, self.path = (folder / f"{entry}.h").read_text(), folder / "code.so"
        archive = [f"-Wl,-u,logos_{entry},-z,defs", folder / f"lib{entry}.a", "-lm"]
        subprocess.run(["clang", "-shared", *archive, "-o", self.path], check=True)
        self.handle = ctypes.CDLL(self.path.resolve())

    def status(self, arrays, extents, suffix=""):
        arguments = [ctypes.c_void_p(array.ctypes.data) for array in arrays]
        return self.handle[f"logos_{self.entry}{suffix}"](*arguments, *map(ctypes.c_int64, extents))

    def prepare(self, *weights):
        packed = np.zeros(int(re.search(r"PACKED_BYTES (\d+)", self.header)[1]), np.uint8)
        assert self.status([*weights, packed], [], "_prepare") == 0
        return packed

    def run(self, arguments, like, extents):
        """Returns results of the shapes and types of `like`, the same against either guard page."""
        found = []
        for at_end in (False, True):
            arrays = [matmul.guarded(x, at_end=at_end) for x in arguments]
            arrays += [
                matmul.guarded(np.full_like(x, 99), at_end=at_end, writable=True) for x in like
            ]
            assert self.status(arrays, extents) == 0
            found.append(arrays[len(arguments) :])
        assert all(map(np.array_equal, *found))
        return found[0]

    def check(self, arguments, wanted, extents):
        for found, own in zip(self.run(arguments, wanted, extents), wanted, strict=True):
            np.testing.assert_array_equal(found, own, str(extents))


# A row has the bits of the static kernel, and the weights are packed once.
text, w = product("mk,kn->mn", ["?", 200], [200, 144]), matmul.random(rng, (200, 144), "f32")
a = matmul.random(rng, (1000, 200), "f32")
c = logos.compile(text, tier="avx2", bind={1: w})(a)
matmul.check(c, a, w)
library = Library(text, "--stationary=1", "--threads=2")
packed = library.prepare(w)
assert packed.nbytes == w.nbytes
for m in (*range(35), 127, 128, 129, 255, 256, 257, 1000):
    library.check([a[:m], packed], [c[:m]], [m])

# Blocks of few rows take wider strips, which must not change how threads share the packing.
library = Library(product("mk,kn->mn", ["?", 768], [768, 50]), "--stationary=1", "--threads=2")
assert library.prepare(integers(rng, 768, 50)).nbytes == 768 * 64 * 4

f = Dynamic()
library = Library(f.finish(f.contract("mk,kn->mn", f.argument(["?", 200]), f.constant(w, "f32"))))
library.check([a[:45]], [c[:45]], [45])
COUNTER = """#include <stdio.h>
const char *logos_f_tier(void);
void *__real_calloc(size_t, size_t);
void *__wrap_calloc(size_t count, size_t size) {
  printf("%zu", count * size);
  return __real_calloc(count, size);
}
int main(void) { return !logos_f_tier(); }"""
counted = [write("counter.c", COUNTER), library.path.with_name("libf.a"), "-Wl,--wrap=calloc"]
subprocess.run(["clang", *counted, "-o", "counter"], check=True)
reserved = int(subprocess.check_output(["./counter"]))
assert w.nbytes <= reserved < 1.5 * w.nbytes, "the packed weights are not there once"

# A `?` may be any axis, and there may be several.
for spec, left, right, sizes in (
    ("mk,kn->mn", "3 5", "5 n", [(0,), (1,), (7,), (300,), (9000,)]),
    ("km,nk->mn", "5 m", "3 5", [(3,), (141,)]),
    ("mk,kn->mn", "m 5", "5 n", [(0, 3), (3, 0), (1, 1), (7, 13), (131, 140)]),
    ("bmk,bkn->bmn", "b m 4", "b 4 3", [(2, 7, 2), (11, 9, 11)]),
):
    shapes = [[int(x) if x.isdigit() else "?" for x in side.split()] for side in (left, right)]
    library = Library(product(spec, *shapes))
    for extents in sizes:
        given = iter(extents)
        x, y = (integers(rng, *(next(given) if n == "?" else n for n in s)) for s in shapes)
        library.check([x, y], [np.einsum(spec, x, y)], extents)
for extents in ((2, 7, 3), (-1, 7, -1), (2, -7, 2), (2**40, 2**40, 2**40)):
    assert library.status([x, y, x], extents) == -2
assert "int64_t input1_dim0 /* equal to input0_dim0 */" in library.header

# A result without rows is computed even if there are none.
f = Dynamic()
x, y = f.argument(["?", 3]), f.argument([3])
library = Library(
    f.finish(f.apply("arith.addf", "ij,j->ij", x, y), f.apply("arith.negf", "j->j", y))
)
for m in (0, 5):
    x, y = integers(rng, m, 3), integers(rng, 3)
    library.check([x, y], [x + y, -y], [m])

library = Library((inputs / "idioms.mlir").read_text(), entry="loop")
library.check([x[:, 0].copy()], [x[:, 0] * 8], [5])

text, arrays = (inputs / "encoder-batch.mlir").read_text(), np.load(inputs / "encoder.npz")
ids, mask, tokens = (arrays[f"{name}23x12"] for name in ("ids", "mask", "tokens"))
static = logos.compile(text, tier="avx2")(ids, mask)
np.testing.assert_allclose(static, tokens, atol=2e-5)
library = Library(text, entry="main")
for m in (0, 1, 3, 7, 23):
    library.check([ids[:m], mask[:m]], [static[:m]], [m, m])
ids[22, 0] = 13
assert library.status([ids, mask, static], [23, 23]) >= 2
