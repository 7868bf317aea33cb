"""The text of the function that goes to torch-mlir."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import torch

DType = Any
# An int, or a SymPy expression in the symbols of torch.export.
Size = Any
Shape = tuple[Size, ...]


class Refusal(Exception):
    """Why an op cannot be lowered. The walk over the graph adds the op and its line."""


# torch-mlir extends unsigned integers as if they had a sign, so it only ever sees their bits.
SIGNED = {
    torch.uint8: torch.int8,
    torch.uint16: torch.int16,
    torch.uint32: torch.int32,
    torch.uint64: torch.int64,
}
_ELEMENTS = {
    torch.bool: "i1",
    torch.int8: "i8",
    torch.int16: "i16",
    torch.int32: "i32",
    torch.int64: "i64",
    torch.float8_e4m3fn: "f8E4M3FN",
    torch.float8_e5m2: "f8E5M2",
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
}


def get_stored(dtype: DType) -> DType:
    """The dtype under which torch-mlir sees `dtype`."""
    stored = SIGNED.get(dtype, dtype)
    if stored not in _ELEMENTS:
        raise Refusal(f"Logos has no {dtype}")
    return stored


def is_integer(dtype: DType) -> bool:
    return not dtype.is_floating_point and dtype != torch.bool


def quote(text: str) -> str:
    """An MLIR string that holds `text`."""
    data = text.encode(errors="backslashreplace")
    plain = set(range(32, 127)) - set(b'"\\')
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:02X}" for byte in data) + '"'


@dataclass(frozen=True)
class Type:
    """A tensor's shape and dtype."""

    shape: Shape
    dtype: DType

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_empty(self) -> bool:
        return 0 in self.shape

    @property
    def element(self) -> str:
        return _ELEMENTS[get_stored(self.dtype)]

    def spell(self, element: str | None = None, kind: str = "tensor") -> str:
        """As a builtin type."""
        return f"{kind}<{'x'.join([*self._spell_extents(), element or self.element])}>"

    def spell_torch(self) -> str:
        sign = "s" if is_integer(self.dtype) else ""
        return f"!torch.vtensor<[{','.join(self._spell_extents())}],{sign}{self.element}>"

    def _spell_extents(self) -> list[str]:
        return [str(size) if isinstance(size, int) else "?" for size in self.shape]


@dataclass(frozen=True)
class Tensor(Type):
    """An SSA value of a builtin tensor type."""

    name: str


@dataclass
class Body:
    """A function's body, as far as it is written."""

    lines: list[str] = field(default_factory=list)
    # What ends each line, such as ` loc("model.py":12:1)`.
    location: str = ""
    # The SSA name of each symbol's value: an i64, or an f64 for a real number.
    symbols: dict[Any, str] = field(default_factory=dict)
    count: int = 0


_body: ContextVar[Body] = ContextVar("body")


@contextmanager
def writing(body: Body) -> Iterator[Body]:
    """Makes the functions of this module write to `body`."""
    token = _body.set(body)
    try:
        yield body
    finally:
        _body.reset(token)


def get_body() -> Body:
    return _body.get()


def new_name() -> str:
    body = get_body()
    body.count += 1
    return f"%v{body.count}"


def write(op: str) -> None:
    """Writes an op. A line that opens a region or a block has no location."""
    body = get_body()
    body.lines.append(op if op.endswith(("{", ":")) else op + body.location)


def define(op: str) -> str:
    """Writes an op that has one result, and returns its name."""
    name = new_name()
    write(f"{name} = {op}")
    return name


def spell_all(types: Sequence[Type]) -> str:
    return ", ".join(each.spell() for each in types)
