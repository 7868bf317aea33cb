# RUN: %python %s reference cpu cuda-emulated
"""Tiles, commits into views, gathers, scatters and windows give NumPy's results, as kernels."""

import subprocess
import sys

import numpy as np
from ml_dtypes import bfloat16, float8_e4m3fn
from numpy.lib.stride_tricks import sliding_window_view
from runs import refusal

import logos

TARGETS = sys.argv[1:]
rng = np.random.default_rng(0)


def draw(dtype, *shape):
    return rng.integers(-7, 8, shape).astype(dtype)


def compile_all(text, targets=TARGETS):
    for target in targets:
        pipeline = "--logos-to-" + target.removesuffix("-emulated")
        done = subprocess.run(["logos-opt", pipeline], input=text, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        yield logos.compile(text, target)


def check(text, *cases, targets=TARGETS):
    """Each case is the arguments, and then the result or a part of the error."""
    for kernel in compile_all(text, targets):
        for *arguments, right in cases:
            arguments = [np.int64(x) if isinstance(x, int) else x for x in arguments]
            if isinstance(right, str):
                assert right in (said := refusal(kernel, *arguments)), said
            else:
                np.testing.assert_array_equal(kernel(*arguments).astype("f8"), right.astype("f8"))


def tiles(dtype):
    b = logos.Builder(H=3, T=10, D=64)
    whole, t = b.argument("H, T, D", dtype).to_dm(slice="H"), b.index()
    rows = whole.tile("T, D", [t, 5], [4, 32]).from_dm("T = 4, H, D = 32")
    x = draw(dtype, 3, 10, 64)
    cases = [(x, t, x[:, t : t + 4, 5:37].swapaxes(0, 1)) for t in (0, 6)]
    check(b.build(rows), *cases, *[(x, t, "bounds") for t in (-1, 7, 2**62)])


def commits(dtype):
    b = logos.Builder(T=10, D=64)
    old = b.argument("T, D", dtype).to_dm()
    stream = b.argument("T = 2, D = 32", dtype).to_dm().fetch(packet="D = 32").collect()
    new = stream.commit_view(old, "T, D", [b.index(), 32])
    x, part = draw(dtype, 10, 64), draw(dtype, 2, 32)
    right = x.copy()
    right[8:, 32:] = part
    check(b.build(new.from_dm("D, T")), (x, part, 8, right.T), (x, part, 9, "bounds"))
    # The destination keeps its value.
    for kernel in compile_all(b.build(new.from_dm("T, D"), old.from_dm("T, D"))):
        assert np.array_equal(kernel(x, part, np.int64(8)), [right, x])


def gathers(dtype):
    b = logos.Builder(B=2, V=9, T=5, D=7)
    table = b.argument("B, V, D", dtype).to_dm()
    ids = b.argument("B, T", "i32").to_dm()
    rows = table.dma_gather("V", ids)
    x, at = draw(dtype, 2, 9, 7), np.array([[8, 0, 3, 3, 1], [2, 2, 2, 7, 0]], "i4")
    wrong = [(x, at + shift, "bounds") for shift in (-1, 1)]
    check(
        b.build(rows.from_dm("B, T, D")), (x, at, np.take_along_axis(x, at[..., None], 1)), *wrong
    )

    new = b.argument("T, B, D", dtype).to_dm().dma_scatter(table, "V", ids)
    updates, right = draw(dtype, 5, 2, 7), x.copy()
    for batch, step in np.ndindex(2, 5):
        right[batch, at[batch, step]] = updates[step, batch]
    wrong = [(x, at + shift, updates, "bounds") for shift in (-1, 1)]
    check(b.build(new.from_dm("B, V, D")), (x, at, updates, right), *wrong)


def windows(stride, dilation):
    b = logos.Builder(W=5, F=3, C=8)
    window = f"$(W:{stride}, F:{dilation})"
    x = draw("f4", 4 * stride + 2 * dilation + 1, 8)
    lanes = b.argument(f"{window}, C", "f32").to_dm().fetch(time="W, F").collect().vector_init()
    pooled = lanes.vector_reduce("Max", over="F").vector_final().commit().from_dm("W, C")
    right = sliding_window_view(x, 2 * dilation + 1, 0)[::stride, :, ::dilation].max(2)
    check(b.build(pooled), (x, right))


def chips():
    b = logos.Builder(K=4, N=8, X=4)
    parts = b.argument("K, N", "f32").to_dm(chip="K")
    x = np.repeat(np.array([[1e8], [3], [-1e8], [1]], "f4"), 8, 1) + np.arange(8, dtype="f4")
    shares = parts.chip_reduce("Add", chip="N / 2")
    again = shares.chip_gather(chip="X").chip_scatter("N % 4")
    for dm in parts.chip_reduce("Add"), shares, again:
        check(b.build(dm.from_dm("N")), (x, x[0] + x[1] + x[2] + x[3]))
    check(b.build(parts.chip_reduce("Max").from_dm("N")), (x, x.max(0)))
    check(b.build(parts.chip_gather(chip="N / 2").from_dm("K, N")), (x, x))
    lanes = parts.fetch().collect().vector_init()
    assert "chip_reduce" in refusal(lanes.vector_reduce, "Add", over="K")


LOOP = """
#ax = #logos.axes<M = 8, N = 8, K = 8>
!x = !logos.dm<f32, #ax, element = "M, K">
!fetched = !logos.stream<fetch, f32, #ax, time = "M", packet = "K">
!flits = !logos.stream<collect, f32, #ax, time = "M", packet = "K">
!row = !logos.dm<f32, #ax, element = "K">
!row_fetched = !logos.stream<fetch, f32, #ax, packet = "K">
!row_flits = !logos.stream<collect, f32, #ax, packet = "K">
!lanes = !logos.stream<vector, f32, #ax, packet = "K">
!final = !logos.stream<vector_final, f32, #ax, packet = "K">
!vrf = !logos.vrf<f32, #ax, element = "K">
func.func @running_sums(%x: tensor<8x8xf32>, %n: i64) -> tensor<8x8xf32> {
  %one = arith.constant 1 : index
  %end = arith.index_cast %n : i64 to index
  %first = logos.to_dm %x layout("M, K") : tensor<8x8xf32> -> !x
  %last = scf.for %i = %one to %end step %one iter_args(%dm = %first) -> !x {
    %before = arith.subi %i, %one : index
    %a0 = logos.tile %dm along("M") at [%before] : !x -> !row
    %a1 = logos.fetch %a0 : !row -> !row_fetched
    %a2 = logos.collect %a1 : !row_fetched -> !row_flits
    %a = logos.to_vrf %a2 : !row_flits -> !vrf
    %b0 = logos.tile %dm along("M") at [%i] : !x -> !row
    %b1 = logos.fetch %b0 : !row -> !row_fetched
    %b2 = logos.collect %b1 : !row_fetched -> !row_flits
    %b3 = logos.vector_init %b2 : !row_flits -> !lanes
    %b4 = logos.vector_map %b3, %a : !lanes, !vrf -> !lanes {
    ^bb0(%p: f32, %q: f32):
      %sum = arith.addf %p, %q : f32
      logos.yield %sum : f32
    }
    %b5 = logos.vector_final %b4 : !lanes -> !final
    %next = logos.commit_view %b5 into %dm along("M") at [%i] : !final -> !x
    scf.yield %next : !x
  }
  %y = logos.from_dm %last layout("K, M") : !x -> tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}"""

for dtype in np.float32, bfloat16, np.int8, float8_e4m3fn:
    tiles(dtype)
    commits(dtype)
    gathers(dtype)
for stride, dilation in (1, 1), (2, 1), (4, 3):
    windows(stride, dilation)
chips()
x = draw("f4", 8, 8)
cases = (x, 8, x.cumsum(0).T), (x, 0, x.T), (x, 9, "bounds")
check(LOOP, *cases, targets={"reference", "cpu"} & set(TARGETS))
