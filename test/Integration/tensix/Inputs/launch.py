"""Runs under ttnn's Python. Prints its chip, or runs the launcher in each of the given folders.

It also calls ttnn.matmul with each list of arguments in matmuls.json.
"""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
import ttnn

if not sys.argv[1:]:
    print(f"chip: {ttnn.get_arch_name()}")
    sys.exit()

device = ttnn.open_device(device_id=0)
for folder in map(Path, sys.argv[1:]):
    print(f"running {folder}", flush=True)
    (launcher,) = folder.glob("*_launcher.py")
    module = runpy.run_path(str(launcher))
    model = module["MODEL"]
    arguments = [
        module["read_npy"](folder / f"in{index}.npy", *kind)
        for index, kind in enumerate(model.arguments)
    ]
    for index, result in enumerate(model.run(device, *arguments)):
        np.save(folder / f"out{index}.npy", result.view("u2") if result.itemsize == 2 else result)

operands = [np.load(f"operand{index}.npy") for index in range(2)]
for index, call in enumerate(json.loads(Path("matmuls.json").read_text())):
    config = call["compute_kernel_config"]
    config["math_fidelity"] = getattr(ttnn.MathFidelity, config["math_fidelity"])
    tensors = [
        ttnn.to_device(ttnn.Tensor(x, getattr(ttnn, call[name]), layout=ttnn.TILE_LAYOUT), device)
        for x, name in zip(operands, ("a_dtype", "b_dtype"), strict=True)
    ]
    product = ttnn.matmul(
        *tensors,
        dtype=getattr(ttnn, call["dtype"]),
        compute_kernel_config=ttnn.init_device_compute_kernel_config(device.arch(), **config),
        program_config=ttnn.MatmulMultiCoreReuseMultiCastProgramConfig(
            compute_with_storage_grid_size=(2, 1),
            in0_block_w=call["in0_block_w"],
            **dict.fromkeys(("out_subblock_h", "out_subblock_w", "per_core_M", "per_core_N"), 1),
            transpose_mcast=False,
        ),
    )
    np.save(f"matmul{index}.npy", ttnn.to_dtype(ttnn.from_device(product), ttnn.float32).to_numpy())
ttnn.close_device(device)
