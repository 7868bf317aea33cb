# REQUIRES: avx2, fma
# RUN: %python %s
"""The innermost loops hold the tier's instruction, keep their sums in registers, and no more."""

import re

import matmul
from aot import pipe


def assembly(text, tier):
    lowered = pipe(["logos-opt", f"--logos-to-cpu=tier={tier}"], text.encode())
    return pipe(["llc"], pipe(["mlir-translate", "--mlir-to-llvmir"], lowered)).decode()


def single_block_loops(text):
    """The bodies of the loops that jump back to their own label."""
    return re.findall(r"^(\.LBB\w+):((?:(?!^\.LBB).)*?\sj\w+\s+\1)$", text, re.M | re.S)


SHAPES = [
    *[(1024, 1024, 1024), (128, 3072, 768), (128, 768, 3072), (16, 4096, 4096), (64, 64, 64)],
    *[(197, 1000, 333), (1, 4096, 4096), (2, 100, 64), (3, 100, 64), (50, 7, 99), (131, 77, 4099)],
]

for element, instruction in [("f32", "vfmadd"), ("bf16", "vfmadd"), ("i8", "vpmaddwd")]:
    for shape in SHAPES:
        text = assembly(matmul.program(*shape, element, stationary=True), "avx2")
        loops = [body for _, body in single_block_loops(text) if instruction in body]
        assert loops, (element, shape)
        for body in loops:
            assert not re.search(r"Spill|Reload|\(%rsp\)", body), body
        assert not re.search(r"zmm|vpdp", text)

    assert not re.search(r"ymm|vfmadd", assembly(matmul.program(9, 9, 9, element), "scalar"))
