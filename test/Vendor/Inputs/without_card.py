"""Runs a launcher on the real ttnn, except for the calls that need a card.

Tensors stay on the host, and NumPy stands in for a product's kernels. Every descriptor is ttnn's.
"""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import ttnn


class OnDevice:
    def __init__(self, tensor):
        self.tensor = tensor

    def buffer_address(self):
        return 4096

    def values(self):
        if self.tensor.dtype != ttnn.int8:
            return ttnn.to_dtype(self.tensor, ttnn.float32).to_numpy()
        raw = self.tensor.to_numpy().astype(np.int64)
        return np.where(raw < 0, -(raw & 127), raw)


def generic_op(tensors, program):
    reader, compute, writer = program.kernels
    assert all(Path(kernel.kernel_source).exists() for kernel in program.kernels)
    assert list(reader.common_runtime_args) == list(writer.common_runtime_args)
    config = compute.config
    regions = [[f.buffer_index for f in cb.format_descriptors] for cb in program.cbs]
    dst = "fp32" if config.fp32_dest_acc_en else "bf16"
    print(f"generic_op: {config.math_fidelity}, {dst} Dst, regions of {regions}")

    a, b, *starts, c = tensors
    transposed = "matmul_block_init(cb_in0, cb_in1, 1," in Path(compute.kernel_source).read_text()
    sums = a.values() @ (b.values().swapaxes(1, 2) if transposed else b.values())
    assert list(sums.shape) == list(c.shape)
    if starts:
        # The SFPU adds an i32 accumulator in two's complement.
        sums = sums.astype(np.int32) + starts[0].tensor.to_numpy()
    elif c.format == ttnn.int32:
        sums = np.where(sums < 0, -sums - 2**31, sums).astype(np.int32)
    c.tensor = ttnn.Tensor(sums, c.format, layout=ttnn.TILE_LAYOUT)


def allocate_tensor_on_device(shape, dtype, layout, mesh_device):
    tensor = OnDevice(None)
    tensor.shape, tensor.format = shape, dtype
    return tensor


DEVICE = {
    "arch": lambda: ttnn.device.Arch.WORMHOLE_B0,
    "compute_with_storage_grid_size": lambda: ttnn.CoreCoord(8, 8),
    "worker_core_from_logical_core": lambda core: ttnn.CoreCoord(core.x + 18, core.y + 18),
}
STAND_INS = {
    "open_device": lambda device_id: SimpleNamespace(**DEVICE),
    "close_device": lambda device: None,
    "to_device": lambda tensor, device: OnDevice(tensor),
    "from_device": lambda tensor: tensor.tensor,
    "allocate_tensor_on_device": allocate_tensor_on_device,
    "generic_op": generic_op,
    "TensorAccessorArgs": lambda tensor: SimpleNamespace(get_compile_time_args=lambda: [2, 2048]),
}

# What is replaced must exist, with the parameters that the stand-in has.
assert all(hasattr(ttnn.MeshDevice, name) for name in DEVICE)
assert ttnn.Tensor.buffer_address and ttnn.TensorAccessorArgs.get_compile_time_args
for name, stand_in in STAND_INS.items():
    real = getattr(ttnn, name)
    if name in ("open_device", "allocate_tensor_on_device"):
        code = stand_in.__code__
        assert all(f"{x}:" in real.__doc__ for x in code.co_varnames[: code.co_argcount]), name
    setattr(ttnn, name, stand_in)

sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
