"""Logos's knobs in ttnn's own terms: python -m logos.tensix FILE.mlir

`ttnn_configs` turns a kernel's knobs into the arguments of `ttnn.matmul`, and `predict_matmul`
turns such arguments into the bits of its result. Neither needs ttnn.
"""

import argparse
import json
import numbers
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logos._compile import compile
from logos._core import Error
from logos._kernel import Kernel

__all__ = ["predict_matmul", "ttnn_configs"]

_TILE = 32
# ttnn's name for each of Logos's formats. The host widens f16.
_DTYPES = {
    "f32": "float32",
    "bf16": "bfloat16",
    "bfp8_b": "bfloat8_b",
    "bfp4_b": "bfloat4_b",
    "f16": "float32",
}
_FORMATS = {dtype: name for name, dtype in reversed(_DTYPES.items())}


def _spell(value: object) -> str:
    """Of one of ttnn's enumerations, of a NumPy type, or of a name."""
    return str(getattr(value, "name", getattr(value, "__name__", value))).rpartition(".")[2]


def _find_format(name: str, dtype: object, allowed: Sequence[str]) -> str:
    found = _FORMATS.get(_spell(dtype).lower())
    if found is None or found not in allowed:
        known = ", ".join(_DTYPES[each] for each in allowed)
        raise Error(f"error: invalid {name} '{_spell(dtype)}': expected one of {known}")
    return found


def _read(config: object, name: str) -> Any:
    value = config.get(name) if isinstance(config, Mapping) else getattr(config, name, None)
    if value is None:
        raise Error(f"error: compute_kernel_config has no {name}")
    return value


def _read_flag(config: object, name: str) -> bool:
    value = _read(config, name)
    if value not in (False, True):
        raise Error(f"error: {name} is True or False, but got {value!r}")
    return bool(value)


def _choose_sums(config: object, output: str, blocks: int) -> dict[str, str]:
    """The knobs with which Logos adds K blocks as `ttnn.matmul` does."""
    is_wide = _read_flag(config, "fp32_dest_acc_en")
    adds_in_l1 = _read_flag(config, "packer_l1_acc") and blocks > 1
    return {
        "packer": "InLocalMemory" if adds_in_l1 else "No",
        "dst": "f32" if is_wide else "bf16",
        "partial": "f32" if is_wide else "bf16" if adds_in_l1 else output,
        "reload": "Exact",
    }


def _write_product(a: tuple[int, ...], b: tuple[int, ...], output: str) -> str:
    left, right, total = (
        f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in (a, b, (*a[:-1], b[-1]))
    )
    result = total.replace("f32", output)
    rounding = "" if output == "f32" else f"%c = arith.truncf %sum : {total} to {result}"
    return f"""func.func @matmul(%a: {left}, %b: {right}) -> {result} {{
      %zero = arith.constant dense<0.0> : {total}
      %sum = linalg.batch_matmul ins(%a, %b : {left}, {right}) outs(%zero : {total}) -> {total}
      {rounding}
      return {"%c" if rounding else "%sum"} : {result}
    }}"""


def predict_matmul(
    a: ArrayLike,
    b: ArrayLike,
    *,
    compute_kernel_config: object,
    in0_block_w: int,
    a_dtype: object = "bfloat16",
    b_dtype: object = "bfloat16",
    dtype: object = None,
    arch: object = "blackhole",
) -> NDArray[np.float32]:
    """Returns the values of `ttnn.matmul(a, b)`, bit for bit, without a card.

    Args:
        a: Floats whose last two extents are M and K.
        b: Floats of K by N, alone or with the batch of `a`.
        compute_kernel_config: ttnn's object, or a dict, with `math_fidelity`, `fp32_dest_acc_en`
            and `packer_l1_acc`.
        in0_block_w: That of the program config. Its other fields change no bit.
        a_dtype: The type to which `ttnn.from_torch` converts `a`, as ttnn's value or its name.
        b_dtype: Likewise.
        dtype: The result's, which is float32 or bfloat16. By default it is that of `a`.
        arch: "wormhole" or "blackhole", or what `device.arch()` returns.

    Raises:
        Error: If a value is not one of those.
    """
    try:
        if np.iscomplexobj(a) or np.iscomplexobj(b):
            raise TypeError("ttnn has no complex numbers")
        x, y = np.asarray(a, np.float32), np.asarray(b, np.float32)
    except (TypeError, ValueError, RuntimeError) as error:
        raise Error(f"error: a and b are arrays of floats: {error}") from error
    is_shared = y.ndim >= 2 and y.size == y.shape[-2] * y.shape[-1] and y.ndim <= x.ndim
    if (
        min(x.ndim, y.ndim) < 2
        or 0 in x.shape + y.shape
        or x.shape[-1] != y.shape[-2]
        or not (is_shared or x.shape[:-2] == y.shape[:-2])
    ):
        raise Error(f"error: ttnn.matmul cannot multiply {x.shape} by {y.shape}")
    tiles = -(-x.shape[-1] // _TILE)
    if not isinstance(in0_block_w, numbers.Integral) or in0_block_w < 1 or tiles % in0_block_w:
        raise Error(f"error: in0_block_w must divide K's {tiles} tile(s), but is {in0_block_w!r}")
    left = _find_format("a_dtype", a_dtype, ("f32", "bf16", "bfp8_b"))
    output = _find_format("dtype", a_dtype if dtype is None else dtype, ("f32", "bf16"))
    knobs: dict[str, Any] = {
        "arch": _spell(arch).lower().removesuffix("_b0"),
        "fidelity": _spell(_read(compute_kernel_config, "math_fidelity")),
        "activations": None if left == "f32" else left,
        "weights": _find_format("b_dtype", b_dtype, ("f32", "bf16", "bfp8_b", "bfp4_b")),
        "k_block": in0_block_w * _TILE,
        **_choose_sums(compute_kernel_config, output, tiles // in0_block_w),
    }

    shape = (*x.shape[:-1], y.shape[-1])
    y = y.reshape(-1, *y.shape[-2:])
    x = x.reshape(len(y), -1, x.shape[-1])
    kernel = compile(_write_product(x.shape, y.shape, output), "tensix", **knobs)
    result: NDArray[np.float32] = kernel(x, y).astype(np.float32).reshape(shape)
    return result


def _describe(layer: Mapping[str, Any]) -> dict[str, Any]:
    if layer["lhs_type"] not in _DTYPES:
        raise Error(
            f"error: contraction {layer['contraction']} is of {layer['lhs_type']}, "
            "but ttnn.matmul takes floats"
        )
    tiles = -(-layer["k"] // _TILE)
    wanted = min(layer["k_block"] // _TILE, tiles)
    width = max(each for each in range(1, wanted + 1) if tiles % each == 0)
    output = "bf16" if layer["result_type"] == "bf16" else "f32"
    config = {
        "math_fidelity": layer["fidelity"],
        "math_approx_mode": False,
        "fp32_dest_acc_en": layer["dst"] == "f32",
        "packer_l1_acc": layer["packer"] != "No",
    }
    sums = _choose_sums(config, output, tiles // width) if wanted < tiles else {}
    differences = [name for name, value in sums.items() if layer[name] != value]
    return {
        **{name: layer[name] for name in ("contraction", "batch", "m", "n", "k")},
        "matmul": {
            "a_dtype": _DTYPES[layer.get("activations") or layer["lhs_type"]],
            "b_dtype": _DTYPES[layer["weights"]],
            "dtype": _DTYPES[output],
            "in0_block_w": width,
            "compute_kernel_config": config,
        },
        "differences": differences + ["k_block"] * (width != wanted),
    }


def ttnn_configs(kernel: Kernel) -> list[dict[str, Any]]:
    """Describes each contraction of a Tensix kernel as a call of `ttnn.matmul`.

    Each entry has the contraction's position and extents, and under "matmul" the arguments of
    `predict_matmul`, with ttnn's names as text. "differences" lists the knobs whose values
    `ttnn.matmul` lacks. If there are none, its sums have the same bits.

    Raises:
        Error: If the kernel is for another target, or multiplies integers.
    """
    if not isinstance(kernel, Kernel) or any("packer" not in each for each in kernel.contractions):
        raise Error("error: ttnn_configs takes a Kernel that was compiled for target='tensix'")
    return [_describe(layer) for layer in kernel.contractions]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m logos.tensix", description="Prints a program's knobs as ttnn's, in JSON."
    )
    parser.add_argument("program", type=Path, help="as written by --save-ir")
    try:
        configs = ttnn_configs(compile(parser.parse_args(arguments).program, "tensix"))
    except Error as error:
        print(error, file=sys.stderr)
        return 1
    print(json.dumps(configs, indent=2))
    return 0


if __name__ == "__main__":
    sys.exit(main())
