"""Compiles ahead of time with the stock tools, and calls the result through C."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np

AVX2 = 'logos.target_cpu = "x86-64-v3", logos.target_features = "+avx2,+fma,+f16c"'


def pipe(command, data):
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


class Library:
    """A program linked against libc and libm alone."""

    def __init__(self, text, pipeline="--logos-to-reference"):
        lowered = pipe(["logos-opt", pipeline], text.encode())
        ir = pipe(["mlir-translate", "--mlir-to-llvmir"], lowered)
        with tempfile.TemporaryDirectory() as folder:
            code, library = Path(folder, "code.o"), Path(folder, "code.so")
            pipe(["llc", "-relocation-model=pic", "-filetype=obj", "-o", code], ir)
            link = ["clang", "-shared", "-nodefaultlibs", "-Wl,-z,defs"]
            pipe([*link, code, "-lm", "-lc", "-o", library], b"")
            self.handle = ctypes.CDLL(str(library))

    def status(self, name, *arrays):
        """Calls `logos_NAME` on the arrays' memory."""
        assert all(array.flags.c_contiguous for array in arrays)
        pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]
        return self.handle[f"logos_{name}"](*pointers)

    def __call__(self, name, *inputs, like):
        """Returns the one result, which has the shape and type of `like`."""
        result = np.empty_like(like)
        assert self.status(name, *inputs, result) == 0
        return result


def build_library(path, name="f"):
    """Loads what logos-compile makes of a file, from the folder `out`."""
    pipe(["logos-compile", path, f"--name={name}", "--tier=avx2", "-o", "out"], b"")
    archive = [f"-Wl,-u,logos_{name},-z,defs", f"out/lib{name}.a", "-lm"]
    pipe(["clang", "-shared", *archive, "-o", f"out/{name}.so"], b"")
    return ctypes.CDLL(Path(f"out/{name}.so").resolve())


def invoke(function, arrays, *extents):
    """Returns the status of a library's function."""
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]
    return function(*pointers, *map(ctypes.c_int64, extents))
