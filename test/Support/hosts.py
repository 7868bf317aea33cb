"""Plays a compiler that embeds Logos: it has only upstream's tools."""

import ctypes
import itertools
import subprocess
from pathlib import Path

import numpy as np
from aot import pipe

BUFFERIZE = ["--one-shot-bufferize=bufferize-function-boundaries", "--canonicalize", "--cse"]
FREE = ["--canonicalize", "--buffer-deallocation-pipeline", "--optimize-allocation-liveness"]
LOWER = [
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
numbers = itertools.count()


def lower(text, *logos_flags, passes=(*BUFFERIZE, *FREE, *LOWER)):
    """LLVM IR, after logos-opt has had its turn."""
    mixed = pipe(["logos-opt", *logos_flags], text.encode())
    return pipe(["mlir-translate", "--mlir-to-llvmir"], pipe(["mlir-opt", *passes], mixed))


class Host:
    """A library whose functions take memrefs, and have `llvm.emit_c_interface`."""

    def __init__(self, text, *logos_flags, link=(), **options):
        self.ir = lower(text, *logos_flags, **options)
        path = Path(f"host{next(numbers)}.so").resolve()
        command = ["clang", "-O1", "-shared", "-fPIC", "-Wno-override-module", "-Wl,-z,defs"]
        subprocess.run(
            [*command, "-xir", "-", "-xnone", *link, "-lm", "-o", path], input=self.ir, check=True
        )
        self.library = ctypes.CDLL(path)

    def __call__(self, name, *arrays):
        descriptors = [
            np.array([x.ctypes.data] * 2 + [0, *x.shape] + [s // x.itemsize for s in x.strides])
            for x in arrays
        ]
        self.library[f"_mlir_ciface_{name}"](*(ctypes.c_void_p(x.ctypes.data) for x in descriptors))
