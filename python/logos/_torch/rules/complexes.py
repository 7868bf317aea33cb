"""Ops that take or give complex tensors, as ops on their parts."""

from functools import partial
from typing import Any

import torch

from logos._torch import layout, pairs
from logos._torch.pairs import Complex, convert, get_part_type, is_complex, promote
from logos._torch.rules.arithmetic import copy_sign, hypot
from logos._torch.rules.products import multiply
from logos._torch.rules.registry import complex_rule, find_rule, rule
from logos._torch.values import Value, absolute, cast, elementwise, is_nan, where, widen
from logos._torch.writer import Refusal, Type

# The ops that treat both parts alike, by the positions of the arguments that hold elements.
_LINEAR = {
    (): ("empty", "empty_strided", "empty_permuted"),
    (0,): (
        *("alias", "clone", "detach", "lift_fresh_copy", "_to_copy", "view.default"),
        *("view_copy.default", "_unsafe_view", "unsqueeze", "squeeze", "expand", "permute"),
        *("permute_copy", "slice.Tensor", "select.int", "split_with_sizes", "cat", "repeat"),
        *("flip", "unfold", "diagonal", "index.Tensor", "index_select.default", "gather.default"),
        *("embedding", "sum", "mean", "cumsum.default", "neg", "_neg_view", "scalar_tensor"),
        *("prims.convert_element_type", "prims.broadcast_in_dim", "prims.view_of"),
    ),
    (1,): ("full", "full_like", "copy"),
    (0, 1): ("slice_scatter", "select_scatter", "diagonal_scatter"),
    (0, 2): ("constant_pad_nd", "index_put"),
    (0, 3): ("scatter.src", "scatter.value", "scatter_add.default", "index_copy.default"),
    (1, 2): ("where.self",),
}


def _take_part(name: str, x: Any) -> Any:
    if isinstance(x, list):
        return [_take_part(name, each) for each in x]
    if is_complex(x):
        return getattr(x, name)
    if name == "real":
        return x
    return layout.full(x.shape, 0, x.dtype) if isinstance(x, Value) else 0


def _apply_to_parts(op: str, holders: tuple[int, ...], out: Any, *arguments: Any) -> Any:
    real_rule = find_rule(op if op.startswith("prims.") else f"aten.{op}")
    assert real_rule, op

    def apply(name: str, like: Any) -> Any:
        given = (_take_part(name, x) if i in holders else x for i, x in enumerate(arguments))
        return real_rule(like, *given)

    if isinstance(out, list):
        types = list(map(get_part_type, out))
        return list(map(Complex, apply("real", types), apply("imag", types)))
    like = get_part_type(out)
    if out.dtype == torch.bool:
        return cast(apply("real", like), torch.bool) | cast(apply("imag", like), torch.bool)
    real = apply("real", like)
    return Complex(real, apply("imag", like)) if out.dtype.is_complex else real


for _holders, _names in _LINEAR.items():
    for _name in _names:
        complex_rule(_name)(partial(_apply_to_parts, _name, _holders))


@complex_rule("view_as_complex")
def _view_as_complex(out: Type, x: Value) -> Complex:
    return Complex(*(layout.take_slice(x, x.rank - 1, part, 1) for part in (0, 1)))


@complex_rule("view_as_real")
def _view_as_real(out: Type, z: Complex) -> Value:
    last = out.rank - 1
    return layout.concatenate([layout.unsqueeze(part, last) for part in (z.real, z.imag)], last)


@rule("complex")
@complex_rule("complex")
def _complex(out: Type, real: Value, imag: Value) -> Complex:
    return Complex(real, imag).map(lambda part: layout.expand(part, out.shape))


@rule("polar")
@complex_rule("polar")
def _polar(out: Type, size: Value, angle: Value) -> Complex:
    return pairs.rotate(widen(angle)) * widen(size)


@complex_rule("add")
def _add(out: Type, a: Any, b: Any, alpha: Any = 1) -> Complex:
    x, y = promote(out, a, b)
    return x + (y if alpha == 1 else _mul(out, y, alpha))


@complex_rule("sub")
def _sub(out: Type, a: Any, b: Any, alpha: Any = 1) -> Complex:
    x, y = promote(out, a, b)
    return x - (y if alpha == 1 else _mul(out, y, alpha))


@complex_rule("mul")
def _mul(out: Type, a: Any, b: Any) -> Complex:
    a, b = (a, b) if is_complex(a) else (b, a)
    x, y = promote(out, a, b)
    return x * (y if is_complex(b) else y.real)


@complex_rule("div", "true_divide")
def _div(out: Type, a: Any, b: Any, mode: None = None) -> Complex:
    x, y = promote(out, a, b)
    if not is_complex(b):
        return x.map(lambda part: part / y.real)
    # Dividing by the greater part first keeps the squares from overflowing.
    scale = where(absolute(y.real) < absolute(y.imag), y.imag, y.real)
    unit = y.map(lambda part: part / scale)
    size = unit.real * y.real + unit.imag * y.imag
    quotient = (x * unit.conjugate()).map(lambda part: part / size)
    return Complex(
        where(scale.eq(0), x.real / absolute(scale), quotient.real),
        where(scale.eq(0), x.imag / absolute(scale), quotient.imag),
    )


def _get_size(z: Complex) -> Value:
    return hypot(z.real, z.imag)


def _get_angle(z: Complex) -> Value:
    return elementwise("atan2", z.imag, z.real)


def _exp(z: Complex) -> Complex:
    return pairs.rotate(z.imag) * z.real.map("exp")


def _log(z: Complex) -> Complex:
    return Complex(_get_size(z).map("log"), _get_angle(z))


def _sqrt(z: Complex) -> Complex:
    large = (_get_size(z) * 0.5 + absolute(z.real) * 0.5).map("sqrt")
    small = where(large.eq(0), 0, absolute(z.imag) / large * 0.5)
    is_left = z.real < 0
    return Complex(where(is_left, small, large), copy_sign(where(is_left, large, small), z.imag))


def _sin(z: Complex) -> Complex:
    return Complex(z.real.map("sin") * z.imag.map("cosh"), z.real.map("cos") * z.imag.map("sinh"))


def _cos(z: Complex) -> Complex:
    return Complex(z.real.map("cos") * z.imag.map("cosh"), -z.real.map("sin") * z.imag.map("sinh"))


def _get_sign(z: Complex) -> Complex:
    size = _get_size(z)
    return z.map(lambda part: where(size.eq(0), 0, part / size))


def _apply_function(function: Any, out: Type, z: Complex) -> Any:
    return function(z.map(widen))


for _name, _function in {
    "abs": _get_size,
    "angle": _get_angle,
    "exp": _exp,
    "log": _log,
    "sqrt": _sqrt,
    "sin": _sin,
    "cos": _cos,
    "sgn": _get_sign,
    "isnan": lambda z: is_nan(z.real) | is_nan(z.imag),
    **dict.fromkeys(("_conj", "conj_physical", "_conj_physical"), Complex.conjugate),
}.items():
    complex_rule(_name)(partial(_apply_function, _function))
complex_rule("reciprocal")(lambda out, z: _div(out, 1, z))


@complex_rule("pow")
def _pow(out: Type, base: Any, exponent: Any) -> Complex:
    x, y = promote(out, base, exponent)
    if exponent == 0.5:
        return _sqrt(x)
    if exponent in (1, 2, 3):
        return x if exponent == 1 else _pow(out, x, exponent - 1) * x
    power = _exp(_log(x) * y)
    is_zero, is_one = x.real.eq(0) & x.imag.eq(0), y.real.eq(0) & y.imag.eq(0)
    power = power.map(lambda part: where((is_zero & (y.real > 0)) | is_one, 0, part))
    return Complex(where(is_one, 1, power.real), power.imag)


@complex_rule("eq")
def _eq(out: Type, a: Any, b: Any) -> Value:
    parts = [each.real if isinstance(each, Complex) else each for each in (a, b)]
    is_wide = any(isinstance(each, Value) and each.dtype == torch.float64 for each in parts)
    x, y = (convert(each, torch.float64 if is_wide else torch.float32) for each in (a, b))
    return x.real.eq(y.real) & x.imag.eq(y.imag)


complex_rule("ne")(lambda out, a, b: ~_eq(out, a, b))


@complex_rule("mm", "bmm", "matmul.default", "mv.default", "dot.default")
def _multiply(out: Type, a: Complex, b: Complex) -> Complex:
    return a.multiply(multiply, b)


@complex_rule("addmm.default")
def _addmm(out: Type, bias: Complex, a: Complex, b: Complex, beta: Any, alpha: Any) -> Complex:
    product = _mul(out, _multiply(out, a, b), alpha)
    return product if beta == 0 else _add(out, product, bias, beta)


@complex_rule("linear.default")
def _linear(out: Type, x: Complex, weight: Complex, bias: Complex | None) -> Complex:
    if len(weight.shape) != 2:
        raise Refusal("its complex weights are not a matrix")
    product = _multiply(out, x, weight.map(lambda part: layout.permute(part, [1, 0])))
    return product if bias is None else _add(out, product, bias)
