"""The bytes that a decoder streams, and a loop that does nothing but stream bytes."""

import ctypes
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import logos


def count_packed(decoder: logos.Decoder) -> int:
    hoisted = decoder.kernel.ir("logos-hoist-packing")
    return int(re.findall(r"memref<(\d+)xi8> {logos.packed}", hoisted)[0])


def build_reader() -> Callable[[Any, int], object]:
    """The function of read.c, compiled for this machine. It reads an array in so many streams."""
    with tempfile.TemporaryDirectory() as folder:
        library, source = Path(folder, "read.so"), Path(__file__).with_name("read.c")
        flags = ["-O2", "-march=native", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, source, "-o", library], check=True)
        read = ctypes.CDLL(str(library)).readStreams
    read.argtypes = [ctypes.c_size_t] * 3
    return lambda array, streams: read(array.ctypes.data, array.nbytes, streams)
