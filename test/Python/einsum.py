# RUN: %python %s
"""logos.einsum against NumPy's, over random subscripts, shapes, strides and types."""

import os
import tracemalloc
import unittest
from unittest import mock

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ml_dtypes import bfloat16, float8_e4m3fn, float8_e5m2
from numpy.testing import assert_array_equal

import logos
from logos import _einsum

NUMPY = [np.dtype(code) for code in [*"fbBehidlHIL?", ">f"]]
NARROW = [np.dtype(dtype) for dtype in (bfloat16, float8_e4m3fn, float8_e5m2)]
LETTERS = "kmAnb"


def fill(rng, shape, dtype, small):
    """Floats are small integers, so that every order of summing gives the same bits."""
    if dtype.kind in "iu" and not small:
        limits = np.iinfo(dtype)
        return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    return rng.integers(0 if dtype.kind in "bu" else -3, 4 - 2 * (dtype.kind == "b"), shape)


@st.composite
def strided(draw, values, dtype):
    """The same values in any order of dimensions, spaced out, reversed, or repeated."""
    order = draw(st.permutations(range(values.ndim)))
    steps = [draw(st.sampled_from([1, 1, 1, 2, -1, -3])) for _ in order]
    shape = [values.shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    spaced = np.zeros(shape, dtype)[(*(slice(None, None, step) for step in steps), ...)]
    array = spaced.transpose(np.argsort(order))
    array[...] = values
    return array


@st.composite
def cases(draw):
    extents = st.sampled_from([3, 2, 5, 8, 17, 1, 4, 7, 2, 3, 0])
    sizes = {letter: draw(extents) for letter in LETTERS}
    batch = draw(st.lists(st.integers(1, 3), max_size=2))
    dtypes = [draw(st.sampled_from(NUMPY + NARROW))] * 2
    if draw(st.booleans()):
        dtypes[1] = draw(st.sampled_from(NUMPY))
    out_dtype = draw(st.sampled_from([None, None, np.float32, np.int32]))
    integers = all(dtype.kind in "biu" for dtype in dtypes)
    if out_dtype is np.int32 and not integers:
        out_dtype = None
    wraps = integers and np.dtype(out_dtype or np.result_type(*dtypes)).kind != "f"
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))

    terms, operands, broadcasts = [], [], False
    for dtype in dtypes:
        letters = draw(st.permutations(LETTERS))[: draw(st.sampled_from([2, 3, 1, 3, 0]))]
        if letters and draw(st.integers(0, 5)) == 5:
            letters.append(letters[0])
        thin = draw(st.sampled_from([None] * 10 + list(LETTERS)))
        shape = [1 if letter == thin else sizes[letter] for letter in letters]
        if draw(st.booleans()):
            at = draw(st.integers(0, len(letters)))
            own = batch[draw(st.integers(0, len(batch))) :]
            shape[at:at] = [draw(st.sampled_from([extent, 1])) for extent in own]
            letters.insert(at, "...")
            broadcasts = True
        array = draw(strided(np.asarray(fill(rng, shape, dtype, not wraps)), dtype))
        if array.size and array.ndim and draw(st.integers(0, 7)) == 7:
            array = np.broadcast_to(array[:1], array.shape)
        terms.append("".join(letters))
        operands.append(array)

    text = draw(st.sampled_from([",", " , "])).join(terms)
    if draw(st.booleans()):
        used = [letter for letter in LETTERS if letter in text and draw(st.booleans())]
        text += "->" + "".join(draw(st.permutations(used + ["..."] * broadcasts)))
    return text, *operands, out_dtype


def expect(text, a, b, out_dtype):
    try:
        dtype = np.dtype(out_dtype or np.result_type(a, b))
    except TypeError:
        dtype = np.result_type(np.float32, b)
    # NumPy has no loop for ml_dtypes's floats, and Logos rounds a sum only once.
    exact = dtype if dtype.kind in "biu" else np.float64
    with np.errstate(over="ignore"):
        return np.einsum(text, a.astype(exact), b.astype(exact)).astype(dtype)


a, b = np.random.default_rng(0).integers(-9, 9, (2, 32, 32)).astype(np.float32)


class EinsumTest(unittest.TestCase):
    @settings(
        max_examples=int(os.environ.get("EXAMPLES", 300)),
        derandomize="EXAMPLES" not in os.environ,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases(), st.data())
    def test_follows_numpy(self, case, data):
        text, x, y, out_dtype = case
        expected = expect(*case)
        found = logos.einsum(text, x, y, out_dtype=out_dtype)
        self.assertEqual((type(found), found.dtype), (type(expected), expected.dtype))
        out = data.draw(strided(np.ones(expected.shape), expected.dtype))
        self.assertIs(logos.einsum(text, x, y, out=out, out_dtype=out_dtype), out)
        exact = np.float64 if expected.dtype in NARROW else expected.dtype
        for result in (found, out):
            assert_array_equal(result.astype(exact), expected.astype(exact), strict=True)

    def test_targets_and_knobs(self):
        x, y = a.astype(bfloat16), b.astype(bfloat16)
        for target in ("reference", "tensix", "cuda-emulated"):
            found = logos.einsum("mk,nk->mn", x, y, target=target, out_dtype="f32")
            assert_array_equal(found, a @ b.T, strict=True)
        # One pass of the multiplier drops the low bits of 255.
        x = np.full((32, 32), 255, bfloat16)
        rough, full = (
            logos.einsum("mk,kn", x, x, target="tensix", fidelity=fidelity, out_dtype="f32")
            for fidelity in ("LoFi", "HiFi4")
        )
        self.assertLess(rough.max(), full.min())
        with mock.patch.dict(os.environ, LOGOS_TT_FIDELITY="LoFi"):
            assert_array_equal(logos.einsum("mk,kn", x, x, target="tensix", out_dtype="f32"), rough)
        assert_array_equal(logos.einsum("mk,kn", x, x, target="tensix", out_dtype="f32"), full)

    def test_other_operands(self):
        self.assertEqual(logos.einsum("i,i", [1, 2], memoryview(np.int8([3, 4]))), 11)
        assert_array_equal(logos.einsum(",i", 2.0, np.float32([1, 2])), [2.0, 4.0], strict=True)

    def test_kernels_are_cached(self):
        with mock.patch.object(_einsum, "compile", wraps=logos.compile) as compiler:
            for text in ("ij,jk->ik", "ab,bc", "ab,bc"):
                assert_array_equal(logos.einsum(text, a[:3], b), a[:3] @ b)
            self.assertEqual(compiler.call_count, 1)
            logos.einsum("ab,bc", a[:3], b, tier="scalar")
            self.assertEqual(compiler.call_count, 2)

    def test_a_transposed_operand_is_not_copied(self):
        matrix, vector = np.ones((512, 1024), np.float32).T, np.ones(512, np.float32)
        logos.einsum("ij,j", matrix, vector)
        tracemalloc.start()
        assert_array_equal(logos.einsum("ij,j", matrix, vector), 512)
        self.assertLess(tracemalloc.get_traced_memory()[1], matrix.nbytes / 10)
        tracemalloc.stop()

    def test_errors(self):
        for message, text, operands, options in [
            ("extents 32 and 5", "ij,jk", (a, b[:5]), {}),
            ("extents 1 and 32", "ii,j", (a[:1], b[0]), {}),
            (r"'\.\.\.' has the extents", "...i,...i", (a, b[:5]), {}),
            ("do not fit", "ijk,jk", (a, b), {}),
            ("do not fit", "i,jk", (a, b), {}),
            ("letters and one", "i1,jk", (a, b), {}),
            ("letters and one", "i......,jk", (a, b), {}),
            ("letters and one", "ij,jk->i->k", (a, b), {}),
            (r"need a '\.\.\.'", "...j,jk->k", (a, b), {}),
            ("'z' is in no operand", "ij,jk->z", (a, b), {}),
            ("'i' is repeated", "ij,jk->ii", (a, b), {}),
            ("for 1 operand", "ij", (a, b), {}),
            ("two operands", "ij,jk,kl", (a, b, b), {}),
            ("complex64", "ij,jk", (a, b.astype("c8")), {}),
            ("operand 1 is not an array", "ij,jk", (a, [[1], []]), {}),
            ("out_dtype 'f31'", "ij,jk", (a, b), {"out_dtype": "f31"}),
            ("cannot give an out_dtype", "ij,jk", (a, b), {"out_dtype": "i32"}),
            ("unknown knob", "ij,jk", (a, b), {"optimize": True}),
            (r"shape \(32, 32\), but got .* \(5, 32\)", "ij,jk", (a, b), {"out": a[:5].copy()}),
            ("out needs float32 .* got float64", "ij,jk", (a, b), {"out": a.astype(float)}),
            ("out needs an array", "ij,jk", (a, b), {"out": a.tolist()}),
            ("read-only", "ij,jk", (a, b), {"out": np.broadcast_to(a.copy(), a.shape)}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(logos.Error, message):
                logos.einsum(text, *operands, **options)


unittest.main()
