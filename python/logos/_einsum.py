"""NumPy's einsum for two operands, on compiled kernels."""

import os
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import DTypeLike

from logos import _core, _generic, _subscripts
from logos._arrays import Array, get_dtype, name_element, view_memory
from logos._compile import compile
from logos._core import Error
from logos._kernel import Kernel

_VARIABLES = [variable for variable in _core.knobs.values() if variable]

_CACHED_KERNELS = 256

# An operand's shape, strides and dtype.
_Layout = tuple[tuple[int, ...], tuple[int, ...], np.dtype[Any]]
# The shape and strides under which a kernel reads an operand, unless they are its own.
_View = tuple[list[int], list[int]] | None


@dataclass(frozen=True)
class _Contraction:
    program: str
    views: tuple[_View, _View]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


def _arrange(labels: list[str], layout: _Layout, sizes: dict[str, int]) -> tuple[list[str], _View]:
    """Gives an operand one dimension for each label, in the order of its memory.

    A transposed array is then dense. A diagonal becomes a stride, and a broadcast disappears.
    """
    steps: dict[str, int] = {}
    for label, extent, stride in zip(labels, *layout[:2], strict=True):
        if extent == sizes[label]:
            steps[label] = steps.get(label, 0) + stride
    # Where a dimension of 1 stands does not matter, so it keeps its place.
    moving = [label for label in steps if sizes[label] > 1]
    by_stride = iter(sorted(moving, key=lambda label: -abs(steps[label])))
    order = [next(by_stride) if label in moving else label for label in steps]
    if order == labels:
        return order, None
    return order, ([sizes[label] for label in order], [steps[label] for label in order])


def _name(dtype: Any, what: str) -> str:
    element = name_element(dtype)
    dtype = element and get_dtype(element)
    # A packed i4 has no dtype of its own.
    if element is None or element.endswith("i4"):
        raise Error(f"error: einsum takes booleans, integers and real floats, unlike {what}")
    return name_element(dtype) or element


def _promote(a: np.dtype[Any], b: np.dtype[Any]) -> np.dtype[Any]:
    try:
        return np.result_type(a, b)
    except TypeError:
        # NumPy knows no type that holds both bf16 and f16, for one.
        return np.result_type(np.result_type(a, np.float32), np.result_type(b, np.float32))


@lru_cache(4 * _CACHED_KERNELS)
def _plan(subscripts: str, a: _Layout, b: _Layout, out_dtype: Any) -> _Contraction:
    parsed = _subscripts.parse(subscripts, [a[0], b[0]])
    tensors, views = [], []
    for labels, layout in zip(parsed.operands, (a, b), strict=True):
        order, view = _arrange(labels, layout, parsed.sizes)
        tensors.append(_generic.Tensor(order, _name(layout[2], f"an operand of {layout[2]}")))
        views.append(view)
    dtype = _promote(a[2], b[2]) if out_dtype is None else out_dtype
    element = _name(dtype, f"the out_dtype {dtype!r}")
    result = _generic.Tensor(parsed.result, element)
    return _Contraction(
        _generic.write_program(tensors[0], tensors[1], result, parsed.sizes),
        (views[0], views[1]),
        tuple(parsed.sizes[label] for label in parsed.result),
        np.dtype(get_dtype(element)),
    )


@lru_cache(_CACHED_KERNELS)
def _compile(program: str, target: str, *environment: str | None, **knobs: Any) -> Kernel:
    """`environment` only tells apart the kernels that it affects."""
    return compile(program, target, **knobs)


def _as_array(value: object, name: str) -> Array:
    array = view_memory(value, name)
    try:
        return np.asarray(value if array is None else array)
    except ValueError as error:
        raise Error(f"error: {name} is not an array: {error}") from error


def _restride(array: Array, view: _View) -> Array:
    if view is None:
        return array
    # `as_strided` knows only NumPy's own dtypes.
    return as_strided(array.view(f"u{array.itemsize}"), *view).view(array.dtype)


def _check_out(out: object, contraction: _Contraction) -> Array:
    array = view_memory(out, "out")
    if array is None:
        raise Error(f"error: out needs an array, but got {type(out).__name__}")
    if (array.shape, array.dtype.newbyteorder("=")) != (contraction.shape, contraction.dtype):
        raise Error(
            f"error: out needs {contraction.dtype} of shape {contraction.shape}, "
            f"but got {array.dtype} of shape {array.shape}"
        )
    return array


def einsum(
    subscripts: str,
    /,
    *operands: object,
    out: Any = None,
    out_dtype: DTypeLike | None = None,
    target: str = "cpu",
    max_error: float | None = None,
    min_pcc: float | None = None,
    **knobs: str | int | None,
) -> Any:
    """Computes `numpy.einsum(subscripts, a, b)` with a kernel that is compiled once, and cached.

    Args:
        subscripts: As in NumPy, with an implicit output, "..." and repeated letters.
        operands: Two arrays, with any strides. The second takes the place of the weights.
        out: Receives the result and is returned. It needs the result's shape and type.
        out_dtype: The result's type, as a dtype or as MLIR's name, such as "f32" or "i8".
            By default it is NumPy's, so that products of int8 wrap unless it is "i32".
        target: As for `compile`.
        max_error: As for `compile`, on these operands. Each such call searches anew.
        min_pcc: Likewise.
        knobs: As for `compile`.

    Raises:
        Error: With the diagnostic, if anything is wrong.
    """
    if not isinstance(subscripts, str) or len(operands) != 2:
        raise Error("error: einsum takes a string of subscripts and two operands")
    a, b = _as_array(operands[0], "operand 0"), _as_array(operands[1], "operand 1")
    try:
        hash((out_dtype, target, *knobs.values()))
    except TypeError as error:
        raise Error(f"error: invalid out_dtype, target or knob: {error}") from error
    layouts = (a.shape, a.strides, a.dtype), (b.shape, b.strides, b.dtype)
    contraction = _plan(subscripts, *layouts, cast(Hashable, out_dtype))
    destination = None if out is None else _check_out(out, contraction)
    a, b = _restride(a, contraction.views[0]), _restride(b, contraction.views[1])

    if max_error is None and min_pcc is None:
        environment = map(os.environ.get, _VARIABLES)
        kernel = _compile(contraction.program, target, *environment, **knobs)
    else:
        options: dict[str, Any] = {**knobs, "max_error": max_error, "min_pcc": min_pcc}
        kernel = compile(contraction.program, target, samples={0: a, 1: b}, **options)
    result = kernel(a, b, out=destination)
    if out is not None:
        return out
    # The kernel's integers are signless, and NumPy gives a scalar for no dimensions.
    result = result if result.dtype == contraction.dtype else result.view(contraction.dtype)
    return result if result.ndim else result[()]
