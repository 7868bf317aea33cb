# RUN: %python %s reference cpu
"""Programs that the random chains do not write: parted groups, trims in the
switch, and values that cross a call."""

import sys

import numpy as np
from ml_dtypes import float8_e4m3fn

import logos

rng = np.random.default_rng(0)


def check(program, arguments, expected):
    for target in sys.argv[1:]:
        found = logos.compile(program, target, entry="main")(*arguments)
        np.testing.assert_array_equal(found.view(expected.dtype), expected, f"{target}{program}")


def dot_products(axes, layout, time, lanes, kept, result_layout, outlined=()):
    """Sums each flit of `time | lanes` alone, and then the steps not in `kept`."""
    count, results = (logos.Mapping(text, **axes).size for text in (layout, result_layout))
    steps, sums = f"{time}, {lanes} / 32", f"{kept}, {lanes} / 32"
    types = {
        "dm": f'dm<ui8, #ax, element = "{layout}"',
        "fetched": f'stream<fetch, ui8, #ax, time = "{time}", packet = "{lanes}"',
        "flits": f'stream<collect, ui8, #ax, time = "{steps}", packet = "{lanes} % 32"',
        "trf": f'trf<ui8, #ax, element = "{time}, {lanes}"',
        "pairs": f'stream<align, i8, #ax, time = "{time}", packet = "{lanes}"',
        "partials": f'stream<contract, i32, #ax, time = "{time}", packet = "{lanes} / 32"',
        "sums": f'stream<accumulate, i32, #ax, time = "{sums}", packet = "1 # 8"',
        "result": f'dm<i32, #ax, element = "{sums}"',
    }
    types |= {f"s{name}": types[name].replace("ui8", "i8") for name in ("dm", "fetched", "flits")}

    def through(value):
        callee = f"func.call @keep_{value}(%{value}) : (!{value}) -> !{value}"
        return (
            (f"%kept_{value} = {callee}", f"%kept_{value}")
            if value in outlined
            else ("", f"%{value}")
        )

    (call_pairs, pairs), (call_partials, partials) = through("pairs"), through("partials")
    declarations = [f"#ax = #logos.axes<{', '.join(f'{a} = {n}' for a, n in axes.items())}>"]
    declarations += [f"!{name} = !logos.{text}>" for name, text in types.items()]
    declarations += [
        f"func.func private @keep_{t}(%x: !{t}) -> !{t} {{ return %x : !{t} }}" for t in outlined
    ]
    return (
        "\n".join(declarations)
        + f"""
    func.func @main(%x: tensor<{count}xi8>, %w: tensor<{count}xi8>) -> tensor<{results}xi32> {{
      %w0 = logos.to_dm %w layout("{layout}") : tensor<{count}xi8> -> !dm
      %w1 = logos.fetch %w0 : !dm -> !fetched
      %w2 = logos.collect %w1 : !fetched -> !flits
      %w3 = logos.to_trf %w2 : !flits -> !trf
      %x0 = logos.to_dm %x layout("{layout}") : tensor<{count}xi8> -> !sdm
      %x1 = logos.fetch %x0 : !sdm -> !sfetched
      %x2 = logos.collect %x1 : !sfetched -> !sflits
      %pairs = logos.align %x2, %w3 : !sflits, !trf -> !pairs
      {call_pairs}
      %partials = logos.contract {pairs} : !pairs -> !partials
      {call_partials}
      %sums = logos.accumulate {partials} kind(Interleaved) : !partials -> !sums
      %r0 = logos.commit %sums : !sums -> !result
      %r = logos.from_dm %r0 layout("{result_layout}") : !result -> tensor<{results}xi32>
      return %r : tensor<{results}xi32>
    }}"""
    )


def flit_sums(x, w, blocks):
    """For each block, the sums of the first 32 products and of the rest."""
    products = (x.astype("i4") * w).reshape(blocks, -1)
    return np.stack([products[:, :32].sum(1), products[:, 32:].sum(1)], 1).astype("i4")


for outlined in [(), ("pairs",), ("partials",)]:
    x, w = rng.integers(-128, 128, 96, "i1"), rng.integers(0, 256, 96, "u1")
    block = "K % 48 # 64"
    check(
        dot_products({"K": 96}, "K", "K / 48", block, "1", f"{block} / 32", outlined),
        (x, w),
        flit_sums(x, w, 2).sum(0, "i4"),
    )
    x, w, group = x[:90], w[:90], "[B, C] # 64"
    axes = {"A": 2, "B": 5, "C": 9}
    check(
        dot_products(axes, "A, B, C", "A", group, "A", f"{group} / 32, A", outlined),
        (x, w),
        flit_sums(x, w, 2).T.ravel(),
    )

# A layout may hold the parts of a group apart, and a commit may keep its start.
x = rng.integers(100, size=(2, 3), dtype="i4")
check(
    """
    #ax = #logos.axes<B = 2, C = 3>
    !dm = !logos.dm<i32, #ax, element = "B, C">
    !fetched = !logos.stream<fetch, i32, #ax, packet = "B, C">
    !flit = !logos.stream<collect, i32, #ax, packet = "[B, C] # 8">
    !start = !logos.dm<i32, #ax, element = "[B, C] = 4">
    func.func @main(%x: tensor<2x3xi32>) -> tensor<4xi32> {
      %0 = logos.to_dm %x layout("[B, C] % 2, [B, C] / 2") : tensor<2x3xi32> -> !dm
      %1 = logos.fetch %0 : !dm -> !fetched
      %2 = logos.collect %1 : !fetched -> !flit
      %3 = logos.commit %2 : !flit -> !start
      %4 = logos.from_dm %3 layout("[B, C] = 4") : !start -> tensor<4xi32>
      return %4 : tensor<4xi32>
    }""",
    [x],
    x.T.ravel()[:4],
)

# Padding inside the part of a group is padding still.
check(
    """
    !dm = !logos.dm<i32, #logos.axes<B = 2, C = 3>, element = "[B, C # 4] = 6">
    func.func @main(%x: tensor<6xi32>) -> tensor<6xi32> {
      %0 = logos.to_dm %x layout("[B, C # 4] = 6") : tensor<6xi32> -> !dm
      %1 = logos.from_dm %0 layout("[B, C # 4] = 6") : !dm -> tensor<6xi32>
      return %1 : tensor<6xi32>
    }""",
    [np.arange(1, 7, dtype="i4")],
    np.array([1, 2, 3, 0, 5, 6], "i4"),
)

# Custom keeps a prefix of A and only coordinate 0 of B. The reduce then moves
# A back to the slices, in place of X, whose four copies it adds.
x = rng.integers(100, size=(4, 2, 8), dtype="i4")
check(
    """
    #ax = #logos.axes<A = 4, B = 2, N = 8, X = 4, Y = 2>
    !dm = !logos.dm<i32, #ax, slice = "A, B", element = "N">
    !fetched = !logos.stream<fetch, i32, #ax, slice = "A, B", packet = "N">
    !switched = !logos.stream<switch, i32, #ax, slice = "Y, X", time = "A = 3", packet = "N">
    !flits = !logos.stream<collect, i32, #ax, slice = "Y, X", time = "A = 3", packet = "N">
    !lanes = !logos.stream<vector, i32, #ax, slice = "Y, X", time = "A = 3", packet = "N">
    !folded = !logos.stream<vector, i32, #ax, slice = "Y, A = 3 # 4", packet = "N">
    !final = !logos.stream<vector_final, i32, #ax, slice = "Y, A = 3 # 4", packet = "N">
    !result = !logos.dm<i32, #ax, slice = "Y, A = 3 # 4", element = "N">
    func.func @main(%x: tensor<4x2x8xi32>) -> tensor<3x8xi32> {
      %0 = logos.to_dm %x layout("A, B, N") : tensor<4x2x8xi32> -> !dm
      %1 = logos.fetch %0 : !dm -> !fetched
      %2 = logos.switch %1 config(Custom) : !fetched -> !switched
      %3 = logos.collect %2 : !switched -> !flits
      %4 = logos.vector_init %3 : !flits -> !lanes
      %5 = logos.vector_reduce %4 kind(Add) : !lanes -> !folded
      %6 = logos.vector_final %5 : !folded -> !final
      %7 = logos.commit %6 : !final -> !result
      %8 = logos.from_dm %7 layout("A = 3, N") : !result -> tensor<3x8xi32>
      return %8 : tensor<3x8xi32>
    }""",
    [x],
    4 * x[:3, 0],
)

x = np.array([np.inf, -1e9, 465, np.nan, -np.nan, -0.0, 2**-9, 17], "f4")
saturated = np.clip(x, -448, 448).astype(float8_e4m3fn).view("u1")
check(
    """
    #ax = #logos.axes<N = 8>
    !dm = !logos.dm<f32, #ax, element = "N">
    !fetched = !logos.stream<fetch, f32, #ax, packet = "N">
    !flit = !logos.stream<collect, f32, #ax, packet = "N">
    !narrow = !logos.stream<cast, f8E4M3FN, #ax, packet = "N # 32">
    !result = !logos.dm<f8E4M3FN, #ax, element = "N">
    func.func @main(%x: tensor<8xf32>) -> tensor<8xf8E4M3FN> {
      %0 = logos.to_dm %x layout("N") : tensor<8xf32> -> !dm
      %1 = logos.fetch %0 : !dm -> !fetched
      %2 = logos.collect %1 : !fetched -> !flit
      %3 = logos.cast %2 : !flit -> !narrow
      %4 = logos.commit %3 : !narrow -> !result
      %5 = logos.from_dm %4 layout("N") : !result -> tensor<8xf8E4M3FN>
      return %5 : tensor<8xf8E4M3FN>
    }""",
    [x],
    np.where(np.isnan(x), np.uint8(0x7F), saturated),
)
