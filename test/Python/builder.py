# RUN: %python %s %examples
"""logos.Builder infers the types that people write, and blames the right line."""

import inspect
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from ml_dtypes import bfloat16
from numpy.testing import assert_allclose, assert_array_equal

import logos
from logos import scalar

EXAMPLES = Path(sys.argv.pop())
rng = np.random.default_rng(0)


def normalize(text):
    return subprocess.check_output(["logos-opt"], input=text, text=True)


def run(text, *arguments):
    """The CPU's result, which the reference must share."""
    found = logos.compile(text)(*arguments)
    assert_allclose(found.astype(float), logos.compile(text, "reference")(*arguments), 1e-5, 1e-6)
    return found


def run_map(function, x):
    b = logos.Builder(N=len(x))
    lanes = b.argument("N", x.dtype).to_dm().fetch().collect().vector_init()
    return run(b.build(lanes.vector_map(function).vector_final().commit().from_dm("N")), x)


class ProgramTest(unittest.TestCase):
    def test_the_handwritten_gemm(self):
        b = logos.Builder(M=64, N=64, K=128)
        x, w = b.argument("M, K", "bf16"), b.argument("K, N", bfloat16)
        slices = "M / 32, N / 32"
        weights = (
            w.to_dm(slice=slices, element="N % 32, K")
            .fetch(time="N % 8, N / 8 % 4", packet="K")
            .collect()
            .to_trf(row="N % 8", address="Full")
        )
        c = (
            x.to_dm(slice=slices)
            .fetch(time="M % 32, N / 8 % 4", packet="K")
            .collect()
            .align(weights)
            .contract(fidelity="HiFi2", tier="avx2")
            .accumulate(over="K", packer="IntoTheOutput", k_block=64)
            .cast("bf16")
            .commit()
            .from_dm("M, N")
        )
        self.assertEqual(normalize(b.build(c)), normalize((EXAMPLES / "gemm.mlir").read_text()))

    def test_inferred_products(self):
        for m, n, k, dtype in [(3, 16, 64, "f32"), (5, 8, 96, "i8"), (1, 24, 20, "bf16")]:
            b = logos.Builder(M=m, N=n, K=k)
            x, w = b.argument("M, K", dtype), b.argument("K, N", dtype, stationary=True)
            weights = w.to_dm().fetch(time="N % 8, N / 8").collect().to_trf(row="N % 8")
            pairs = x.to_dm().fetch(packet="K").collect().align(weights)
            text = b.build(pairs.contract().accumulate(over="K").commit().from_dm("M, N"))
            self.assertIn("logos.stationary", text)
            lhs, rhs = rng.integers(-9, 9, (m, k)), rng.integers(-9, 9, (k, n))
            numpy = {"f32": np.float32, "i8": np.int8, "bf16": bfloat16}[dtype]
            assert_array_equal(run(text, lhs.astype(numpy), rhs.astype(numpy)), lhs @ rhs)

    def test_k_split_over_slices(self):
        b = logos.Builder(A=8, B=128)
        m, v = (b.argument(layout, "i8").to_dm(slice="B / 32") for layout in ("A, B", "B"))
        sums = (
            m.fetch(time="A")
            .collect()
            .align(v.fetch().collect().to_trf(), packet="A % 2, B % 32")
            .contract(packet="A % 2")
            .accumulate("Sequential", time="A / 2")
        )
        totals = sums.vector_init().vector_reduce("Add", over="B").vector_final()
        x, y = rng.integers(-128, 128, (8, 128), np.int8), rng.integers(-128, 128, 128, np.int8)
        assert_array_equal(run(b.build(totals.commit().from_dm("A")), x, y), x.astype(int) @ y)

    def test_hamming_distance(self):
        b = logos.Builder(N=4, K=512)
        rows = b.argument("N, K", "i8", shape=(4, 64)).to_dm(dtype="i1")
        query = b.argument("K", "i8", shape=[64]).to_dm(dtype=bool).fetch().collect().to_trf()
        counts = rows.fetch(time="N").collect().align(query).contract(product="Xor")
        x, y = rng.integers(0, 256, (4, 64), np.uint8), rng.integers(0, 256, 64, np.uint8)
        found = run(b.build(counts.accumulate(time="N").commit().from_dm("N")), x, y)
        assert_array_equal(found, np.unpackbits(x ^ y, 1).sum(1))

    def test_softmax(self):
        b = logos.Builder("softmax", S=6, T=21)
        dm = b.argument("S, T", "f32").to_dm(slice="S / 2")

        def rows():
            return dm.fetch(packet="T").collect().vector_init()

        top = rows().vector_reduce("Max", over="T").vector_final().to_vrf()
        powers = rows().vector_map(lambda x, top: scalar.exp(x - top), top)
        total = powers.vector_reduce("Add", over="T").vector_final().to_vrf()
        y = rows().vector_map(lambda x, top, total: scalar.exp(x - top) / total, top, total)
        x = rng.standard_normal((6, 21), np.float32)
        found = run(b.build(y.vector_final().commit().from_dm("S, T")), x)
        assert_allclose(found, np.exp(x) / np.exp(x).sum(1, keepdims=True), 1e-5)

    def test_moves(self):
        b = logos.Builder(A=4, B=2, C=8, K=8)
        dm = b.argument("A, B, C, K", "ui8").to_dm(slice="A, B")
        results = []
        for route in ({"config": "Transpose", "s1": 4, "s0": 2}, {"slice": "B, A"}):
            flits = dm.fetch(time="C", dtype="i32", zero_point=128).switch(**route).collect()
            results.append(flits.transpose("C").commit().from_dm("K, [C, B], A"))
        x = rng.integers(0, 256, (4, 2, 8, 8), np.uint8)
        for found in logos.compile(b.build(*results))(x):
            assert_array_equal(found, x.T.reshape(8, 16, 4).astype(np.int32) - 128, strict=True)

    def test_scalars(self):
        def on_integers(x, lib):
            mixed = (7 - x) * 3 // 4 + (x << 2) + (-x >> 1) + (abs(x) & 5 | ~x ^ 9)
            flags = (x > 2).astype("int32") + ((x <= 0) == (x != -3)).astype("int32")
            return lib.where((x >= -4) & ~(x == 1), lib.maximum(mixed, -9), lib.minimum(x, flags))

        def on_floats(x, lib):
            y = abs(x) + np.float32(0.5)
            whole = lib.floor(x) + lib.ceil(-x) * lib.rint(x) + x.astype("int32").astype("float32")
            smooth = lib.tanh(x) - lib.sin(x) * lib.cos(x) + lib.log(y) / lib.sqrt(y) + 2**x
            return lib.where(x < 0, lib.minimum(whole, 1), lib.maximum(smooth, 1 / y))

        x = np.arange(-8, 8, dtype=np.int32)
        assert_array_equal(run_map(lambda x: on_integers(x, scalar), x), on_integers(x, np))
        x = np.float32(x / 4)
        assert_allclose(run_map(lambda x: on_floats(x, scalar), x), on_floats(x, np), 1e-5)
        found = run_map(lambda x: scalar.erf(x * 0 + 1) * scalar.rsqrt(x * 0 + 4), x)
        assert_allclose(found, 0.8427008 / 2, 1e-5)
        assert_array_equal(run_map(lambda x: 7, x), np.full(16, 7, np.int32), strict=True)

    def test_a_packet_beyond_32_bits(self):
        flits = logos.Builder(K=2**40).argument("K", "f32").to_dm().fetch()
        self.assertRaisesRegex(logos.Error, "common_c2", flits.accumulate, "Sequential", time="1")

    def test_a_name_stays_text(self):
        b = logos.Builder('a "b"\n{', N=8)
        text = b.build(b.argument("N", "f32"), locations=False)
        self.assertNotIn("loc(", text)
        self.assertEqual(normalize(text).count("func.func"), 1)


class ErrorTest(unittest.TestCase):
    def test_each_mistake_names_its_line(self):
        b, other = logos.Builder(M=4, K=64), logos.Builder(N=8, K=64)
        dm = b.argument("M, K", "f32").to_dm()
        used = dm.fetch()
        used.collect()
        flits = dm.fetch().collect()
        v = dm.fetch().collect().vector_init()
        rows = other.argument("N, K", "f32").to_dm().fetch().collect().to_trf(row="N")
        pairs = other.argument("K", "f32").to_dm().fetch().collect().align(rows)
        for message, action in {
            "vector_init cannot follow align": lambda: pairs.vector_init(),
            "fetch_c2": lambda: dm.fetch(time="M", packet="K % 8"),
            "invalid time: unknown axis 'N'": lambda: dm.fetch(time="N"),
            "invalid dtype 'f64'": lambda: b.argument("M", float),
            "invalid layout": lambda: b.argument('M") }', "f32"),
            "an extent must be": lambda: b.argument("M", "f32", shape=[-4]),
            "the size of M": lambda: logos.Builder(M=0),
            "axis name": lambda: logos.Builder(**{"a b": 1}),
            "common_c1": lambda: used.collect(),
            "common_c2": lambda: flits.contract(),
            "to_trf_c1": lambda: flits.to_trf(row="1 # 7"),
            "cast_c1": lambda: flits.cast("i8"),
            "expected one of Full": lambda: flits.to_trf(address="Top"),
            "must be a Trf": lambda: flits.align(dm),
            "another Builder": lambda: flits.align(rows),
            "must be a Tensor": lambda: b.build(dm),
            "invalid s1 '0'": lambda: dm.fetch().switch("Transpose", s1=0, s0=1),
            "needs the axes to fold": lambda: v.vector_reduce("Add"),
            "over takes whole axes": lambda: v.vector_reduce("Add", over="K % 8"),
            "has no value yet": lambda: v.vector_map(lambda x: max(x, 0)),
            "<< takes i32": lambda: v.vector_map(lambda x: x << 1),
            "cannot combine f32 with i32": lambda: v.vector_map(lambda x: x + x.astype("i32")),
            "0.5 is not a value of i32": lambda: v.vector_map(lambda x: x.astype("i32") * 0.5),
            "yields f32 or i32": lambda: v.vector_map(lambda x: x > 0),
            "None is not a value": lambda: v.vector_map(lambda x: None),
        }.items():
            place = f"builder.py:{action.__code__.co_firstlineno}:13"
            with (
                self.subTest(message),
                self.assertRaisesRegex(logos.Error, f"{place}: error: .*{message}"),
            ):
                action()
        # None of that has changed the function.
        x = rng.standard_normal((4, 64), np.float32)
        assert_array_equal(run(b.build(flits.commit().from_dm("K, M")), x), x.T)

    def test_the_compiler_names_the_line_of_a_chain(self):
        b = logos.Builder(M=4, K=8)
        line = inspect.currentframe().f_lineno
        result = (
            b.argument("M, K", "f32")
            .to_dm(slice="M")  # The layout below drops this.
            .from_dm("K")
        )
        with self.assertRaisesRegex(logos.Error, rf'py:{line + 4}:13: error: .*\n *\.from_dm\("K"'):
            logos.compile(b.build(result))


unittest.main()
