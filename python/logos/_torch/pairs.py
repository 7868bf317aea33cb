"""Complex tensors, each as two real ones. They exist only inside a program."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from logos._torch import layout
from logos._torch.values import Value, cast, get_working
from logos._torch.writer import DType, Shape, Type


@dataclass(frozen=True)
class Complex:
    """The parts have one shape and one dtype. An operand of an operator may be real."""

    real: Value
    imag: Value

    @property
    def shape(self) -> Shape:
        return self.real.shape

    def map(self, function: Callable[[Value], Value]) -> "Complex":
        return Complex(function(self.real), function(self.imag))

    def __add__(self, other: "Complex") -> "Complex":
        return Complex(self.real + other.real, self.imag + other.imag)

    def __sub__(self, other: "Complex") -> "Complex":
        return Complex(self.real - other.real, self.imag - other.imag)

    def __mul__(self, other: Any) -> "Complex":
        return self.multiply(Value.__mul__, other)

    def multiply(self, product: Callable[[Value, Any], Value], other: Any) -> "Complex":
        """`product` is any that is linear in each of two real tensors."""
        if not isinstance(other, Complex):
            return self.map(lambda part: product(part, other))
        return Complex(
            product(self.real, other.real) - product(self.imag, other.imag),
            product(self.real, other.imag) + product(self.imag, other.real),
        )

    def conjugate(self) -> "Complex":
        return Complex(self.real, -self.imag)


def is_complex(x: Any) -> bool:
    return isinstance(x, Complex | complex)


def get_part_type(like: Type) -> Type:
    return Type(like.shape, like.dtype.to_real()) if like.dtype.is_complex else like


def convert(x: Any, dtype: DType) -> Complex:
    """Any tensor or number, with parts of the real `dtype`."""
    if is_complex(x):
        return Complex(cast(x.real, dtype), cast(x.imag, dtype))
    real = cast(x, dtype)
    return Complex(real, layout.full(real.shape, 0, dtype))


def promote(out: Type, *operands: Any) -> list[Complex]:
    """In the dtype in which an op with that result computes."""
    return [convert(each, get_working(get_part_type(out).dtype)) for each in operands]


def rotate(angle: Value) -> Complex:
    """The number of size 1 that has this angle."""
    return Complex(angle.map("cos"), angle.map("sin"))
