# RUN: %python %s
"""A call allocates only scratch, and scratch does not grow with the matrices."""

import re
import subprocess

import matmul

CACHE_SIZED = 4 << 20
WIDTHS = {"f32": 4, "i32": 4, "bf16": 2, "i16": 2, "i8": 1}

for element in ("f32", "bf16", "i8"):
    for m, n, k in [(100003, 50021, 30011), (1, 100000, 768), (1 << 20, 3, 1 << 20)]:
        text = matmul.program(m, n, k, element, accumulate=True, stationary=True)
        command = ["logos-opt", "--logos-to-cpu", "--mlir-print-ir-after=logos-free-buffers"]
        bufferized = subprocess.run(command, input=text, text=True, capture_output=True).stderr
        assert "memref.copy" not in bufferized
        buffers = re.findall(r"memref\.alloc\(.*memref<(.*)>", bufferized)
        assert buffers
        for buffer in buffers:
            count, held = buffer.split("x")
            assert int(count) * WIDTHS[held] <= CACHE_SIZED, (m, n, k, buffer)

        packed = int(re.search(r"_packed_bytes : .*dense<(\d+)>", bufferized)[1])
        # A panel of padding, a group of K, and four bytes in each column for its correction.
        assert packed <= (n + 63) * ((k + 7) * WIDTHS[element] + 4) + 64
