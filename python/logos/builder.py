"""Writes programs in the logos dialect, one method for each op.

A keyword is either a clause of the op or a mapping of its result, spelled as in the IR. Every type
is inferred. Each op is verified as it is added, and a mistake raises `logos.Error` at its line.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from numpy.typing import DTypeLike

from logos import _core
from logos._arrays import name_element
from logos._places import find_caller, make_error
from logos.scalar import Scalar, _trace

__all__ = ["Builder", "Dm", "Index", "Stream", "Tensor", "Trf", "Value", "Vrf"]

_V = TypeVar("_V", bound="Value")


def _as_size(value: Any, what: str) -> int:
    if not hasattr(value, "__index__") or not 0 < value < 2**63:
        raise make_error(f"{what} must be a positive integer, but is {value!r}")
    return operator.index(value)


def _as_start(value: Any) -> int:
    if not hasattr(value, "__index__") or not 0 <= value < 2**63:
        raise make_error(f"a start must be an Index or an integer from 0 on, but is {value!r}")
    return operator.index(value)


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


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

    def index(self) -> Index:
        """Adds an i64 as the function's next argument, for the start of a view."""
        return Index(self, self._add("index", [], {}))

    def zeros(self, layout: str, dtype: DTypeLike) -> Tensor:
        """A constant tensor, such as a view is committed into."""
        return Tensor(self, self._add("zeros", [], {"layout": layout, "dtype": dtype}), layout)

    def build(
        self, *results: Tensor, state: Mapping[Tensor, Tensor] | None = None, locations: bool = True
    ) -> str:
        """Returns the MLIR of the function that returns `results`, for `logos.compile`.

        `state` gives some arguments the tensors that replace them for the next call. With
        `locations`, the compiler's diagnostics point at the Python that made each op.
        """
        numbers = [self._check(result, Tensor, "a result")._made.number for result in results]
        pairs = [
            (
                self._check(old, Tensor, "state")._made.number,
                self._check(new, Tensor, "state")._made.number,
            )
            for old, new in (state or {}).items()
        ]
        return self._function.print(self._name, numbers, pairs, bool(locations), find_caller())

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
        at: Starts = (),
    ) -> _core.Made:
        texts = {name: str(value) for name, value in given.items() if value is not None}
        if "dtype" in texts:
            texts["dtype"] = name_element(given["dtype"]) or texts["dtype"]
        extents = None if shape is None else [_as_size(extent, "an extent") for extent in shape]
        starts = [None if isinstance(start, Index) else _as_start(start) for start in _as_list(at)]
        indices = [self._check(i, Index, "a start") for i in _as_list(at) if isinstance(i, Index)]
        numbers = [operand._made.number for operand in [*operands, *indices]]
        return self._function.add(
            _core.Step(op, numbers, texts, extents, starts, list(region), find_caller())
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


class Index(Value):
    """A number that is known only when the kernel is called."""


# One for each digit of a view, or just one.
Starts = int | Index | Sequence[int | Index]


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

    def tile(self, along: str, at: Starts, length: int | Sequence[int] | None = None) -> Dm:
        """Views `length` coordinates of each digit of `along`, by default one, from `at` on."""
        lengths = None if length is None else _as_list(length)
        made = self._builder._add("tile", [self], {"along": str(along)}, lengths, at=at)
        return Dm(self._builder, made)

    def dma_gather(self, along: str, index: Dm, *, element: str | None = None) -> Dm:
        """Reads the coordinates of `along` that `index` lists. Its digits take that one's place."""
        self._builder._check(index, Dm, "an index")
        return self._then(Dm, "dma_gather", index, along=str(along), element=element)

    def dma_scatter(self, into: Dm, along: str, index: Dm) -> Dm:
        """Returns `into`, with this value at the coordinates of `along` that `index` lists."""
        self._builder._check(into, Dm, "a destination")
        self._builder._check(index, Dm, "an index")
        return self._then(Dm, "dma_scatter", into, index, along=str(along))

    def chip_reduce(self, kind: str, *, chip: str | None = None, element: str | None = None) -> Dm:
        """Folds the chip digits that `chip` lacks, by default all, in the order of the chips.

        Digits of the element that `chip` has are shared out, which is a reduce-scatter.
        """
        return self._then(Dm, "chip_reduce", kind=kind, chip=chip, element=element)

    def chip_gather(self, *, chip: str | None = None, element: str | None = None) -> Dm:
        """Moves the chip digits that `chip` lacks, by default all, to the front of the element."""
        return self._then(Dm, "chip_gather", chip=chip, element=element)

    def chip_scatter(self, chip: str, *, element: str | None = None) -> Dm:
        """Shares out digits of the element, as `chip`, among chips that all have the value."""
        return self._then(Dm, "chip_scatter", chip=chip, element=element)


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

        It also folds the digits that the given mappings lack. `over` must leave out the digits that
        are in the chip or the cluster, as "K % 32" does.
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

    def commit_view(self, into: Dm, along: str, at: Starts) -> Dm:
        """Returns `into`, with the stream in the place of its tile `along` from `at` on."""
        self._builder._check(into, Dm, "a destination")
        made = self._builder._add("commit_view", [self, into], {"along": str(along)}, at=at)
        return Dm(self._builder, made)
