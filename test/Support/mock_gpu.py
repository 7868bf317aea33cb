"""Python's side of the mock driver, which LD_LIBRARY_PATH must lead to."""

import ctypes
import itertools
import os
from pathlib import Path

os.environ["MOCK_CUDA_KERNELS"] = "."
numbers = itertools.count()


def teach(kernel):
    """Leaves the code of an emulated kernel for the mock, which reads all at its first use."""
    stem = f"kernel{next(numbers)}"
    Path(f"{stem}.ptx").write_text(kernel.assembly())
    Path(f"{stem}.mlir").write_text(kernel.ir("logos-drop-compile-times"))


def call(name, *arguments):
    """Calls the driver in its primary context. Integers have 64 bits."""
    driver, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert driver.cuCtxPushCurrent_v2(context) == 0
    wide = [ctypes.c_uint64(each) if isinstance(each, int) else each for each in arguments]
    assert getattr(driver, name)(*wide) == 0, name
    assert driver.cuCtxPopCurrent_v2(ctypes.byref(context)) == 0
    assert driver.cuDevicePrimaryCtxRelease_v2(0) == 0


def capture(stream, action):
    """Returns what launches the graph of `action`."""
    graph, ready = ctypes.c_void_p(), ctypes.c_void_p()
    call("cuStreamBeginCapture_v2", stream, 0)
    try:
        action()
    finally:
        call("cuStreamEndCapture", stream, ctypes.byref(graph))
    call("cuGraphInstantiateWithFlags", ctypes.byref(ready), graph, 0)
    return lambda: call("cuGraphLaunch", ready, stream)


class Foreign:
    """Another library's array, which notes the streams that it is asked for."""

    def __init__(self, array):
        self.array, self.streams = array, []

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, *, stream=None):
        self.streams.append(stream)
        return self.array.__dlpack__(stream=stream)
