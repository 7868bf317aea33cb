"""Writes programs in the logos dialect, one method for each op.

A keyword is either a clause of the op or a mapping of its result, spelled as in the IR. Every type
is inferred. Each op is verified as it is added, and a mistake raises `logos.Error` at its line.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from numpy.typing import DTypeLike

from logos import _core
from logos._arrays import name_element
from logos._places import find_caller, make_error
from logos.scalar import Scalar, _trace

__all__ = ["Builder", "Dm", "Stream", "Tensor", "Trf", "Value", "Vrf"]

_V = TypeVar("_V", bound="Value")


def _as_size(value: Any, what: str) -> int:
    if not hasattr(value, "__index__") or not 0 < value < 2**63:
        raise make_error(f"{what} must be a positive integer, but is {value!r}")
    return operator.index(value)


class Builder:
    """One function, over named axes: `Builder("gemm", M=64, N=64, K=128)`."""

    def __init__(self, name: str = "main", /, **axes: int) -> None:
        sizes = [(axis, _as_size(size, f"the size of {axis}")) for axis, size in axes.items()]
        self._name = str(name)
        self._function = _core.Function(sizes, find_caller())

    def argument(
        self,
        layout: str,
        dtype: DTypeLike,
        *,
        shape: Sequence[int] | None = None,
        stationary: bool = False,
    ) -> Tensor:
        """Adds the function's next argument.

        Args:
            layout: Maps its row-major positions to indices, such as "M, K".
            dtype: A NumPy dtype, or MLIR's name for one, such as "bf16" or "i8".
            shape: By default, one dimension for each term of the layout.
            stationary: Marks it `logos.stationary`.
        """
        given = {"layout": layout, "dtype": dtype, "stationary": stationary or None}
        return Tensor(self, self._add("argument", [], given, shape), layout)

    def build(self, *results: Tensor, locations: bool = True) -> str:
        """Returns the MLIR of the function that returns `results`, for `logos.compile`.

        With `locations`, the compiler's diagnostics point at the Python that made each op.
        """
        numbers = [self._check(result, Tensor, "a result")._made.number for result in results]
        return self._function.print(self._name, numbers, bool(locations), find_caller())

    def _check(self, value: object, kind: type[_V], what: str) -> _V:
        if not isinstance(value, kind):
            raise make_error(f"{what} must be a {kind.__name__}, but is a {type(value).__name__}")
        if value._builder is not self:
            raise make_error(f"{what} belongs to another Builder")
        return value

    def _add(
        self,
        op: str,
        operands: Sequence[Value],
        given: dict[str, Any],
        shape: Sequence[int] | None = None,
        region: Sequence[_core.ScalarStep] = (),
    ) -> _core.Made:
        texts = {name: str(value) for name, value in given.items() if value is not None}
        if "dtype" in texts:
            texts["dtype"] = name_element(given["dtype"]) or texts["dtype"]
        extents = None if shape is None else [_as_size(extent, "an extent") for extent in shape]
        numbers = [operand._made.number for operand in operands]
        return self._function.add(
            _core.Step(op, numbers, texts, extents, list(region), find_caller())
        )


def _as_knobs(knobs: dict[str, str | int | None]) -> dict[str, str | int | None]:
    """Tells them from an op's other clauses."""
    return {f"logos.{name}": value for name, value in knobs.items()}


class Value:
    """The result of an op, or an argument."""

    def __init__(self, builder: Builder, made: _core.Made) -> None:
        self._builder, self._made = builder, made

    @property
    def type(self) -> str:
        """The inferred type, as MLIR prints it."""
        return self._made.type

    @property
    def dtype(self) -> str:
        """The element type, as MLIR prints it."""
        return self._made.element_type

    def __repr__(self) -> str:
        return f"<logos.builder.{self.__class__.__name__} {self.type}>"

    def _then(self, kind: Callable[..., _V], op: str, /, *others: Value, **given: object) -> _V:
        return kind(self._builder, self._builder._add(op, [self, *others], given))


class Tensor(Value):
    """A builtin tensor, with the layout that it was given."""

    def __init__(self, builder: Builder, made: _core.Made, layout: str) -> None:
        super().__init__(builder, made)
        self._layout = layout

    def to_dm(
        self,
        *,
        chip: str | None = None,
        cluster: str | None = None,
        slice: str | None = None,
        element: str | None = None,
        layout: str | None = None,
        dtype: DTypeLike | None = None,
    ) -> Dm:
        """Places it in data memory. By default `element` is the rest of the layout.

        `dtype` reads an i8 tensor as "ui8", or as eight "i1" to the byte.
        """
        place = {"chip": chip, "cluster": cluster, "slice": slice, "element": element}
        return self._then(Dm, "to_dm", **place, layout=layout or self._layout, dtype=dtype)


class Dm(Value):
    """A value in data memory, which may be fetched any number of times."""

    def fetch(
        self,
        *,
        time: str | None = None,
        packet: str | None = None,
        dtype: DTypeLike | None = None,
        zero_point: int | None = None,
    ) -> Stream:
        """Streams it, widened to `dtype` and less the zero point.

        If `packet` is left out, it is the rest of the element; otherwise `time` may be.
        """
        return self._then(
            Stream, "fetch", time=time, packet=packet, dtype=dtype, zero_point=zero_point
        )

    def from_dm(
        self, layout: str, *, shape: Sequence[int] | None = None, dtype: DTypeLike | None = None
    ) -> Tensor:
        """Reads it as a tensor, by default with one dimension for each term of the layout."""
        made = self._builder._add("from_dm", [self], {"layout": layout, "dtype": dtype}, shape)
        return Tensor(self._builder, made, layout)


class Trf(Value):
    """Weights in the tensor register file, for `Stream.align`."""


class Vrf(Value):
    """An operand in the vector register file, for `Stream.vector_map`."""


class Stream(Value):
    """A packet of lanes for each step of time. It may be used once."""

    def switch(
        self,
        config: str | None = None,
        *,
        s1: int | None = None,
        s0: int | None = None,
        t0: int | None = None,
        ring: int | None = None,
        slice: str | None = None,
        time: str | None = None,
    ) -> Stream:
        """Exchanges packets between slices.

        Give `config`, `s1` and `s0`, or the result's `slice` and `time`, or both.
        """
        sizes = {"s1": s1, "s0": s0, "t0": t0, "ring": ring}
        return self._then(Stream, "switch", config=config, **sizes, slice=slice, time=time)

    def collect(self) -> Stream:
        """Cuts each packet into flits of 32 bytes."""
        return self._then(Stream, "collect")

    def to_trf(self, *, row: str | None = None, address: str | None = None) -> Trf:
        """Loads it as weights. `row` is the slowest part of time, and by default "1"."""
        return self._then(Trf, "to_trf", row=row, address=address)

    def to_vrf(self, *, element: str | None = None, address: int | None = None) -> Vrf:
        """Loads it as an operand of `vector_map`, by default in the stream's order."""
        return self._then(Vrf, "to_vrf", element=element, address=address)

    def align(self, weights: Trf, *, time: str | None = None, packet: str | None = None) -> Stream:
        """Pairs it with weights, repeating it over their other digits.

        By default two flits are joined where the second continues the lanes' axis.
        """
        self._builder._check(weights, Trf, "the operand of align")
        return self._then(Stream, "align", weights, time=time, packet=packet)

    def contract(
        self,
        *,
        packet: str | None = None,
        product: str | None = None,
        **knobs: str | int | None,
    ) -> Stream:
        """Multiplies the pairs, and sums all the lanes but those that `packet` keeps."""
        return self._then(Stream, "contract", packet=packet, product=product, **_as_knobs(knobs))

    def accumulate(
        self,
        kind: str = "Interleaved",
        *,
        over: str | None = None,
        time: str | None = None,
        packet: str | None = None,
        **knobs: str | int | None,
    ) -> Stream:
        """Sums the steps of the axes `over`, such as "K", or those that `time` lacks."""
        folded = {"over": over, "time": time, "packet": packet}
        return self._then(Stream, "accumulate", kind=kind, **folded, **_as_knobs(knobs))

    def vector_init(self) -> Stream:
        """Enters the vector engine."""
        return self._then(Stream, "vector_init")

    def vector_map(self, function: Callable[..., Scalar | float], *operands: Vrf) -> Stream:
        """Computes `function(element, *operands' elements)` with `logos.scalar`."""
        for operand in operands:
            self._builder._check(operand, Vrf, "an operand of vector_map")
        if self.dtype not in ("f32", "i32"):
            raise make_error(f"the vector engine takes i32 or f32, not {self.dtype}")
        values = [self, *operands]
        region = _trace(function, [value.dtype for value in values])
        return Stream(self._builder, self._builder._add("vector_map", values, {}, None, region))

    def vector_reduce(
        self,
        kind: str,
        *,
        over: str | None = None,
        slice: str | None = None,
        time: str | None = None,
        packet: str | None = None,
        **knobs: str | int | None,
    ) -> Stream:
        """Folds the axes `over` by "Add", "Max", "Min" or "Mul", in lanes, time and slices.

        It also folds the digits that the given mappings lack.
        """
        folded = {"over": over, "slice": slice, "time": time, "packet": packet}
        return self._then(Stream, "vector_reduce", kind=kind, **folded, **_as_knobs(knobs))

    def vector_final(self) -> Stream:
        """Leaves the vector engine."""
        return self._then(Stream, "vector_final")

    def cast(self, dtype: DTypeLike) -> Stream:
        """Narrows i32 or f32."""
        return self._then(Stream, "cast", dtype=dtype)

    def transpose(self, packet: str, *, time: str | None = None) -> Stream:
        """Swaps the lanes with `packet`, a run of time, which is padded to a flit."""
        return self._then(Stream, "transpose", lanes=packet, time=time)

    def commit(self, element: str | None = None) -> Dm:
        """Writes it to data memory, by default in the stream's order."""
        return self._then(Dm, "commit", element=element)
