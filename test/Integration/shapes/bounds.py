# REQUIRES: avx2, fma, qemu
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""One compilation serves every extent within its bound, with the bits of a static one."""

import itertools
import re
from pathlib import Path

import numpy as np
from aot import build_library, invoke
from dynamic import Dynamic, bound, product
from machines import Machine
from runs import call, refusal, write

import logos

rng = np.random.default_rng(0)


def draw(*shape):
    return rng.standard_normal(shape, np.float32)


def check(text, bounds, calls, oracle, bind=None):
    """`calls` are the shapes of the arguments. The last also runs as a static kernel."""
    bounded = bound(text, **bounds)
    kernels = [logos.compile(bounded, bind=bind, tier="avx2", threads=n) for n in (1, 2)]
    first = kernels[0].specialize(*(draw(*shape) for shape in calls[0]))
    with Machine(bounded, "Avx2") as machine:
        for number, shapes in enumerate(calls):
            arrays = [draw(*shape) for shape in shapes]
            got = kernels[0](*arrays)
            everything = [*arrays, *(bind or {}).values()]
            right = oracle(*(array.astype(np.float64) for array in everything))
            np.testing.assert_allclose(got, right, 1e-4, 1e-4 * np.abs(right).max(initial=1))
            assert got.shape == right.shape and np.array_equal(got, kernels[1](*arrays))
            assert kernels[0].specialize(*arrays) is first
            types = re.findall(r"%arg\d: tensor<([^>]*)>", text)
            spelled = [extent for each in types for extent in each.split("x")[:-1]]
            actual = [extent for array in everything for extent in array.shape]
            extents = [n for n, spelling in zip(actual, spelled, strict=True) if spelling == "?"]
            guarded = machine.call("f", everything, got, number % 2, extents)
            assert np.array_equal(guarded, got), shapes
    static = logos.compile(text, bind=bind, tier="avx2", order="ascending")
    assert np.array_equal(static(*arrays), got)
    return kernels[0]


def products():
    sizes = [0, 1, 2, 5, 6, 7, 17, 133, 300]
    weights = {1: draw(70, 37)}
    text = product("mk,kn->mn", ["?", 70], [70, 37])
    check(text, {"arg0": [300]}, [[(m, 70)] for m in sizes], np.matmul, weights)
    text = product("bmk,kn->bmn", ["?", "?", 70], [70, 37])
    calls = [[(b, m, 70)] for b, m in itertools.product([0, 1, 9], [0, 1, 5, 40])]
    check(text, {"arg0": [9, 40]}, calls, np.matmul, weights)
    for spec, order in ("mk,kn->mn", 1), ("mk,nk->mn", -1):
        text = product(spec, ["?", "?"], ["?", "?"])
        shapes = itertools.product([1, 13], [0, 1, 33, 200], [0, 1, 15, 150])
        calls = [[(m, k), (k, n)[::order]] for m, n, k in shapes]
        bounds = {"arg0": [13, 200], "arg1": [200, 200]}
        check(text, bounds, calls, lambda a, b, spec=spec: np.einsum(spec, a, b))


def reductions():
    add = "%r = arith.addf %a, %out : f32"
    for spec, axis in ("ij->i", 1), ("ij->j", 0):
        f = Dynamic()
        text = f.finish(f.generic(spec, [f.argument(["?", "?"])], "f32", add, "0.0"))
        calls = [[(i, j)] for i in (0, 1, 70) for j in (0, 1, 15, 16, 17, 1024, 1025, 2100)]
        check(text, {"arg0": [70, 3000]}, calls, lambda x, axis=axis: x.sum(axis))

    f = Dynamic()
    x = f.argument(["?", "?"])
    place = "%j = linalg.index 1 : index; %n = arith.index_cast %j : index to i32"
    body = f"{place}; %p = arith.sitofp %n : i32 to f32; %r = arith.addf %a, %p : f32"
    x = f.generic("ij->ij", [x], "f32", body)
    peak = f.generic("ij->i", [x], "f32", "%r = arith.maximumf %a, %out : f32", "0xFF800000")
    body = "%d = arith.subf %a, %b : f32; %r = math.exp %d : f32"
    weights = f.generic("ij,i->ij", [x, peak], "f32", body)
    total = f.generic("ij->i", [weights], "f32", add, "0.0")
    text = f.finish(f.generic("ij,i->ij", [weights, total], "f32", "%r = arith.divf %a, %b : f32"))

    def softmax(x):
        weights = np.exp(x + np.arange(x.shape[1]) - x.shape[1])
        return weights / weights.sum(1, keepdims=True)

    calls = [[(i, j)] for i in (1, 5) for j in (1, 7, 16, 33, 100)]
    check(text, {"arg0": [5, 100]}, calls, softmax)


JOIN = """
func.func @f(%arg0: tensor<?x3xf32>, %arg1: tensor<?x3xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %both = tensor.concat dim(0) %arg0, %arg1 : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %rows = tensor.dim %both, %c0 : tensor<?x3xf32>
  %fewer = arith.subi %rows, %c1 : index
  %rest = tensor.extract_slice %both[1, 0] [%fewer, 3] [1, 1] : tensor<?x3xf32> to tensor<?x3xf32>
  %flat = tensor.collapse_shape %rest [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  %y = arith.negf %flat : tensor<?xf32>
  return %y : tensor<?xf32>
}"""


def movements():
    calls = [[(a, 3), (b, 3)] for a, b in ((0, 1), (1, 0), (3, 9), (8, 9))]
    bounds = {"arg0": [8], "arg1": [9]}
    kernel = check(JOIN, bounds, calls, lambda a, b: -np.concatenate([a, b])[1:].ravel())
    assert "negative" in refusal(kernel, draw(0, 3), draw(0, 3))

    a, b = draw(2, 3), draw(2, 3)
    out = np.zeros(18, np.float32)
    assert np.array_equal(kernel(a, b, out=out[::2]), kernel(a, b)) and not out[1::2].any()
    assert "shape (9,)" in refusal(kernel, a, b, out=out)


def errors():
    text = bound(product("mk,kn->mn", ["?", "?"], ["?", 5]), arg0=[4, 6], arg1=[6])
    for target in ("cpu", "reference"):
        kernel = logos.compile(text, target)
        assert "past its bound of 4" in refusal(kernel, draw(5, 2), draw(2, 5))
        assert refusal(kernel, draw(1, 2), draw(3, 5))
        assert kernel(draw(4, 6), draw(6, 5)).shape == (4, 5)
    write("f.mlir", text)
    assert "past its bound of 4" in call("f.mlir", "--extents=5,2,2", status=1).stderr
    call("f.mlir", "--extents=3,2,2", "--check")

    library = build_library("f.mlir")
    found, (a, b, c) = np.zeros(1, np.int64), (draw(3, 6), draw(6, 5), draw(3, 5))
    assert invoke(library.logos_f_extents, [np.array([3, 6, 6]), found]) == 0 and found == 3
    assert invoke(library.logos_f, [a, b, c], 3, 6, 6) == 0
    np.testing.assert_allclose(c, a @ b, atol=1e-5)
    for extents in (5, 6, 6), (-1, 6, 6), (3, 6, 5):
        assert invoke(library.logos_f, [a, b, c], *extents) >= 2
    assert "#define LOGOS_F_OUTPUT0_DIM1 5" in Path("out/f.h").read_text()


def bounds_that_are_too_large():
    """Python then compiles for each shape, and a library loops over the rows if it can."""
    text = bound(product("mk,kn->mn", ["?", 4], [4, 1000]), arg0=[10**6])
    a, b, c = draw(3, 4), draw(4, 1000), draw(3, 1000)
    np.testing.assert_allclose(logos.compile(text)(a, b), a @ b, atol=1e-5)
    assert invoke(build_library(write("g.mlir", text), "g").logos_g, [a, b, c], 3) == 0
    np.testing.assert_allclose(c, a @ b, atol=1e-5)
    text = bound(product("mk,nk->mn", ["?", "?"], ["?", "?"]), arg0=[40000, 9], arg1=[40000, 9])
    done = call(write("h.mlir", text), "-o", "out", tool="logos-compile", status=1)
    assert "at most 2 GiB" in done.stderr


products()
reductions()
movements()
errors()
bounds_that_are_too_large()
