"""A module's tensors, as arguments or as resources. torch-mlir never sees their elements."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import torch

from logos._torch.pairs import Complex
from logos._torch.values import Value, cast, define_value, nothing, write_element
from logos._torch.writer import Refusal, Type

# The first four bytes of a resource.
_ALIGNMENT = "40000000"


def view_bytes(tensor: Any) -> memoryview:
    """The elements in row-major order."""
    dense = tensor.detach().cpu().resolve_neg().contiguous()
    return memoryview(dense.view(-1).view(torch.uint8).numpy())


class Weights:
    def __init__(self, take: Callable[[str, Any, list[str]], Value] | None) -> None:
        """`take` makes a tensor an argument with attributes. Without it, each is a constant."""
        self._take = take
        self._tensors: dict[str, Any] = {}
        self._values: dict[Any, Value] = {}

    def write_complex(self, name: str, tensor: Any) -> Complex:
        parts = {f"{name}.real": tensor.real, f"{name}.imag": tensor.imag}
        return Complex(*(self.write(*part, is_learned=False) for part in parts.items()))

    def write(self, name: str, tensor: Any, *, is_learned: bool) -> Value:
        """A value that holds `tensor`. Tied weights share one."""
        if tensor.is_meta:
            raise Refusal("it is on the meta device, and has no values")
        key = tensor.data_ptr(), tensor.shape, tensor.stride(), tensor.dtype, tensor.is_neg()
        if key not in self._values:
            # A table that was computed, such as a mask or angles, is no embedding to quantise.
            is_computed = not is_learned and tensor.ndim == 2 and tensor.dtype.is_floating_point
            attributes = ['logos.weights = "own"'] * is_computed
            self._values[key] = self._write(name, tensor.detach().cpu().resolve_neg(), attributes)
        return self._values[key]

    def _write(self, name: str, tensor: Any, attributes: list[str]) -> Value:
        like = Type(tuple(tensor.shape), tensor.dtype)
        if tensor.numel() < 2:
            return write_element(tensor) if tensor.numel() else nothing(like)
        if self._take:
            return self._take(name, tensor, attributes)
        if like.dtype == torch.bool:
            return cast(self._write(name, tensor.to(torch.int8), attributes), torch.bool)
        name = f"w{len(self._tensors)}_{re.sub('[^A-Za-z0-9]', '_', name)}"
        self._tensors[name] = tensor
        marks = "".join(f"{{{each}}} " for each in attributes)
        return define_value(f"arith.constant {marks}dense_resource<{name}> : {like.spell()}", like)

    def attach(self, program: str) -> str:
        """Appends the bytes of the resources that `program` uses."""
        used = set(re.findall(r"arith\.constant (?:{.*} )?dense_resource<(\w+)>", program))
        return "".join([program, *self._spell([name for name in self._tensors if name in used])])

    def _spell(self, names: list[str]) -> Iterator[str]:
        for name in names:
            yield ",\n" if name != names[0] else "{-#\n  dialect_resources: {\n    builtin: {\n"
            yield f'      {name}: "0x{_ALIGNMENT}'
            yield view_bytes(self._tensors[name]).hex()
            yield '"'
        if names:
            yield "\n    }\n  }\n#-}\n"
