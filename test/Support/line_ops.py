"""Programs of one sort, cumulate or scatter, and what NumPy says that each computes."""

from dataclasses import dataclass, replace

import generics
import ml_dtypes
import numpy as np

DTYPES = {
    "i1": np.bool_,
    **{f"i{bits}": np.dtype(f"int{bits}").type for bits in (8, 16, 32, 64)},
    **{f"f{bits}": np.dtype(f"float{bits}").type for bits in (16, 32, 64)},
    "bf16": ml_dtypes.bfloat16,
}
FOLDS = {"Add": np.add, "Mul": np.multiply, "Max": np.maximum, "Min": np.minimum}


def spell(shape, element, dynamic=False):
    """With `dynamic`, every extent but 1 is a `?`."""
    return generics.tensor(["?" if dynamic and n != 1 else n for n in shape], element)


def declare(name, shape, element, dynamic):
    """`dynamic` is False, True or "bounded"."""
    bounds = ", ".join(str(n + 3) for n in shape if n != 1)
    has_bounds = dynamic == "bounded" and bounds
    attribute = f" {{logos.bounds = array<i64: {bounds}>}}" if has_bounds else ""
    return f"%{name}: {spell(shape, element, dynamic)}{attribute}"


def resize(shape, dim, extent):
    return (*shape[:dim], extent, *shape[dim + 1 :])


def is_float(element):
    return "f" in element


def draw_awkward(rng, shape, element):
    """Half of them are edge values, so there are many ties."""
    dtype = DTYPES[element]
    if is_float(element):
        tiny = float(ml_dtypes.finfo(dtype).smallest_subnormal)
        edges = np.array([0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, tiny, -tiny, 1], dtype)
        plain = rng.standard_normal(shape).astype(dtype)
    else:
        limits = np.iinfo(dtype)
        edges = np.array([0, -1, 1, limits.min, limits.max], dtype)
        plain = rng.integers(limits.min, limits.max, shape, dtype)
    return np.where(rng.random(shape) < 0.5, rng.choice(edges, shape), plain)


def sort(x, dim, descending, kept):
    is_nan = x != x
    keys = np.where(is_nan, 0, x).astype(np.int64 if x.dtype.kind == "i" else np.float64)
    if descending:
        keys, is_nan = ~keys if x.dtype.kind == "i" else -keys, ~is_nan
    positions = np.lexsort((keys, is_nan), dim).take(range(x.shape[dim])[:kept], dim)
    values = np.take_along_axis(x, positions, dim)
    if x.dtype.kind != "i":
        values[values != values] = np.nan
    return values, positions


@dataclass
class Sort:
    shape: tuple
    element: str
    dim: int
    descending: bool = False
    kept: int | None = None

    def text(self, dynamic=False, name="f"):
        def spell_result(element):
            extents = spell(self.shape, element, dynamic)[7:].split("x")
            extents[self.dim] = extents[self.dim] if self.kept is None else str(self.kept)
            return "tensor<" + "x".join(extents)

        results = f"{spell_result(self.element)}, {spell_result('i64')}"
        given = declare("x", self.shape, self.element, dynamic)
        return f"""func.func @{name}({given}) -> ({results}) {{
          %v, %p = logos.sort %x dimension({self.dim}) {"descending" * self.descending}
              : {spell(self.shape, self.element, dynamic)} -> {results}
          return %v, %p : {results}
        }}"""

    def draw(self, rng):
        return [draw_awkward(rng, self.shape, self.element)]

    def expect(self, x):
        return sort(x, self.dim, self.descending, self.kept)


@dataclass
class Cumulate:
    shape: tuple
    element: str
    dim: int
    kind: str
    logarithmic: bool = False

    def text(self, dynamic=False, name="f"):
        tensor = spell(self.shape, self.element, dynamic)
        given = declare("x", self.shape, self.element, dynamic)
        return f"""func.func @{name}({given}) -> {tensor} {{
          %y = logos.cumulate %x dimension({self.dim}) kind({self.kind})
              {"logarithmic" * self.logarithmic} : {tensor}
          return %y : {tensor}
        }}"""

    def draw(self, rng):
        if not is_float(self.element):
            return [draw_awkward(rng, self.shape, self.element)]
        x = rng.standard_normal(self.shape)
        x[rng.random(self.shape) < 0.05] *= np.inf if self.logarithmic else 1
        x.flat[x.size // 2 :][:1] = np.nan
        return [x.astype(DTYPES[self.element])]

    def expect(self, x):
        fold = np.logaddexp if self.logarithmic else FOLDS[self.kind]
        wide = np.float64 if is_float(self.element) else x.dtype
        return (fold.accumulate(x.astype(wide), self.dim, wide).astype(x.dtype),)


@dataclass
class Scatter:
    shape: tuple
    element: str
    dim: int
    # That of the positions.
    placed: tuple
    kind: str | None = None
    index: str = "i64"

    @property
    def operands(self):
        given = resize(self.shape, self.dim, self.placed[self.dim])
        return [(self.shape, self.element), (self.placed, self.index), (given, self.element)]

    def text(self, dynamic=False, name="f"):
        whole, placed, given = (spell(*each, dynamic) for each in self.operands)
        arguments = [
            declare(n, *each, dynamic) for n, each in zip("xpu", self.operands, strict=True)
        ]
        kind = f"kind({self.kind})" if self.kind else ""
        return f"""func.func @{name}({", ".join(arguments)}) -> {whole} {{
          %y = logos.scatter %x[%p], %u dimension({self.dim}) {kind} : {whole}[{placed}], {given}
          return %y : {whole}
        }}"""

    def draw(self, rng):
        x, _, updates = (
            (rng.standard_normal(shape) * 3).round(2 * is_float(element)).astype(DTYPES[element])
            for shape, element in self.operands
        )
        return [x, rng.integers(0, self.shape[self.dim], self.placed, DTYPES[self.index]), updates]

    def expect(self, x, positions, updates):
        result, places = x.copy(), list(np.indices(updates.shape))
        places[self.dim] = np.broadcast_to(positions, updates.shape)
        places = tuple(each.ravel() for each in places)
        if self.kind:
            FOLDS[self.kind].at(result, places, updates.ravel())
        else:
            result[places] = updates.ravel()
        return (result,)


def check(case, arguments, results):
    """Every bit must agree, but those of a NaN that arithmetic made."""
    results = results if isinstance(results, tuple) else (results,)
    with np.errstate(all="ignore"):
        expected = case.expect(*arguments)
    for got, right in zip(results, expected, strict=True):
        assert (got.shape, got.dtype) == (right.shape, right.dtype), case
        same = got.view(f"u{got.itemsize}") == right.view(f"u{got.itemsize}")
        if not isinstance(case, Sort):
            same |= (got != got) & (right != right)
        assert same.all(), (case, np.argwhere(~same)[0], got[~same][:5], right[~same][:5])


def shrink(case):
    """The same op on smaller extents, where those are `?`."""

    def cut(shape):
        return tuple(max(2, extent * 2 // 3) if extent > 1 else extent for extent in shape)

    case = replace(case, shape=cut(case.shape))
    return replace(case, placed=cut(case.placed)) if isinstance(case, Scatter) else case


SMALL = [
    Sort((1,), "f32", 0),
    Sort((3, 17), "f32", 1, True),
    Sort((2, 3, 9, 2, 2), "bf16", 2, kept=4),
    Sort((5, 77), "f16", 1, True, 3),
    Sort((300, 3), "i8", 0),
    Sort((2, 1000), "i16", 1, True, 1),
    Sort((700,), "f64", 0, True),
    Sort((2, 333), "i64", 1, kept=7),
    Sort((4, 0), "f32", 1),
    Sort((4, 5), "i32", 1, kept=0),
    Cumulate((7, 33), "f32", 1, "Add"),
    Cumulate((2, 9, 5, 7), "f32", 1, "Mul"),
    Cumulate((19, 3), "f16", 0, "Max"),
    Cumulate((1, 50), "f64", 1, "Min"),
    Cumulate((6, 21), "f32", 1, "Add", logarithmic=True),
    Cumulate((9, 70), "i8", 0, "Add"),
    Cumulate((5, 2, 9), "i64", 2, "Max"),
    Cumulate((0, 3), "i32", 0, "Mul"),
    Scatter((9,), "f32", 0, (40,), "Add"),
    Scatter((4, 6), "i1", 1, (4, 3)),
    Scatter((5, 37), "f16", 0, (12, 1), "Add", "i32"),
    Scatter((3, 5, 2, 4), "i16", 1, (1, 8, 2, 1), "Max"),
    Scatter((2, 7, 3), "f64", 1, (2, 7, 3), "Mul"),
    Scatter((1, 1), "i64", 0, (1, 1), "Min"),
    Scatter((4, 3), "f32", 0, (0, 3)),
]
