# RUN: %python %s %examples/matmul.mlir
"""logos.compile and the calls of its kernels."""

import array
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
from numpy.testing import assert_array_equal

import logos

EXAMPLE = Path(sys.argv.pop())
MATMUL = """
!t = tensor<8x8xf32>
func.func @main(%a: !t, %b: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %c = linalg.matmul ins(%a, %b : !t, !t) outs(%zero : !t) -> !t
  return %c : !t
}"""
MIXED = """
func.func @main(%x: tensor<4xbf16>, %n: i8, %seen: memref<i8>) -> (tensor<4xf32>, i8) {
  %wide = arith.extf %x : tensor<4xbf16> to tensor<4xf32>
  %hundred = arith.constant 100 : i8
  %quotient = arith.divsi %hundred, %n : i8
  memref.store %n, %seen[] : memref<i8>
  return %wide, %quotient : tensor<4xf32>, i8
}"""
WAIT = """
func.func @main(%flags: memref<2xi32>) {
  %first = arith.constant 0 : index
  %second = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  memref.atomic_rmw addi %one, %flags[%first] : (i32, memref<2xi32>) -> i32
  scf.while : () -> () {
    %seen = memref.atomic_rmw addi %zero, %flags[%second] : (i32, memref<2xi32>) -> i32
    %again = arith.cmpi eq, %seen, %zero : i32
    scf.condition(%again)
  } do {
    scf.yield
  }
  return
}"""

# Small integers, so that every order of summing gives the same bits.
a, b = np.random.default_rng(0).integers(-9, 9, (2, 8, 8)).astype(np.float32)
matmul = logos.compile(MATMUL)


class Foreign:
    """An array that offers DLPack and nothing else."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class KernelTest(unittest.TestCase):
    def test_sources(self):
        bytecode = subprocess.check_output(["logos-opt", "--emit-bytecode"], input=MATMUL.encode())
        assert_array_equal(logos.compile(bytecode)(a, b), a @ b, strict=True)
        x, w = np.ones((128, 512), np.float32), np.ones((512, 512), np.float32)
        for path in (EXAMPLE, str(EXAMPLE)):
            assert_array_equal(logos.compile(path, entry="matmul")(x, w), 512)

    def test_any_layout(self):
        unaligned = np.ndarray(a.shape, a.dtype, bytearray(a.nbytes + 1), 1)
        unaligned[:] = a
        for view in (a.T, a[::-1], np.broadcast_to(a[0], a.shape), a.astype(">f4"), unaligned):
            assert_array_equal(matmul(view, b), view @ b)

    def test_out(self):
        for out in (np.empty_like(a), np.empty((8, 16), np.float32)[:, ::2]):
            self.assertIs(matmul(a, b, out=out), out)
            assert_array_equal(out, a @ b)

    def test_out_overlaps_an_argument(self):
        memory = np.concatenate([a, b])
        assert_array_equal(matmul(memory[:8], memory[8:], out=memory[4:12]), a @ b)

    def test_dlpack(self):
        out = np.empty_like(a)
        frozen = b.copy()
        frozen.flags.writeable = False
        matmul(Foreign(a.T), Foreign(frozen), out=Foreign(out))
        assert_array_equal(out, a.T @ b)

    def test_buffer_protocol(self):
        memory = array.array("f", bytes(a.nbytes))
        out = memoryview(memory).cast("B").cast("f", a.shape)
        self.assertIs(matmul(memoryview(a.T), memoryview(b).toreadonly(), out=out), out)
        assert_array_equal(np.reshape(memory, a.shape), a.T @ b)
        self.assertRaisesRegex(logos.Error, "read-only", matmul, a, b, out=out.toreadonly())

    def test_no_copy_and_no_gil(self):
        # The kernel ends only once it sees what another thread stores while it runs.
        wait = logos.compile(WAIT)
        for wrap in (np.asarray, memoryview, Foreign):
            flags = np.zeros(2, np.int32)
            waiter = threading.Thread(target=wait, args=[wrap(flags)], daemon=True)
            waiter.start()
            while not flags[0] and waiter.is_alive():
                waiter.join(0.001)
            flags[1] = 1
            waiter.join()
            self.assertEqual(flags[0], 1)

    def test_large_results_start_on_a_cache_line(self):
        kernel = logos.compile(EXAMPLE, bind={1: np.ones((512, 512), np.float32)})
        for result in [kernel(np.ones((128, 512), np.float32)) for _ in range(4)]:
            self.assertEqual((result.ctypes.data % 64, result.flags.writeable), (0, True))
            assert_array_equal(result, 512)

    def test_bound_arrays_are_snapshots(self):
        for target in ("cpu", "reference"):
            for index in (0, 1):
                operands = [a.copy(), b.copy()]
                kernel = logos.compile(MATMUL, target, bind={index: operands[index]})
                operands[index][:] = 0
                assert_array_equal(kernel(operands[1 - index]), a @ b)

    def test_several_results_and_a_buffer(self):
        kernel = logos.compile(MIXED)
        x, seen = np.array([1, 2, 3, -4], ml_dtypes.bfloat16), np.zeros((), np.int8)
        wide, quotient = kernel(x, 7, seen)
        assert_array_equal(wide, np.float32([1, 2, 3, -4]), strict=True)
        self.assertEqual((quotient, seen), (14, 7))
        kernel(x, np.int8(-50), seen, out=(wide, quotient))
        self.assertEqual(quotient, -2)
        with self.assertRaisesRegex(logos.Error, "integer division by zero"):
            kernel(x, 0, seen)
        with self.assertRaisesRegex(logos.Error, "cannot hold 300"):
            kernel(x, 300, seen)

    def test_a_number_must_fit_half_a_byte(self):
        for element, low, high in (("i4", -8, 7), ("si4", -8, 7), ("ui4", 0, 15)):
            kernel = logos.compile(f"!t = {element} func.func @f(%x: !t) -> !t {{ return %x: !t }}")
            self.assertEqual((kernel(low), kernel(high)), (low & 0xF, high))
            for value in (low - 1, high + 1):
                self.assertRaisesRegex(logos.Error, "cannot hold", kernel, value)

    def test_a_number_must_fit_a_float(self):
        for element in ("f32", "bf16"):
            kernel = logos.compile(f"!t = {element} func.func @f(%x: !t) -> !t {{ return %x: !t }}")
            self.assertRaisesRegex(logos.Error, "too large", kernel, 10**400)

    def test_eight_threads_compile_and_call(self):
        start = threading.Barrier(8)

        def work(scale):
            start.wait()
            for target in ("cpu", "reference", "tensix", "cuda-emulated"):
                own = logos.compile(MATMUL, target, bind={1: b})
                assert_array_equal(own(a * scale), scale * a @ b)
            for _ in range(200):
                assert_array_equal(matmul(a * scale, b), scale * a @ b)
                assert_array_equal(logos.einsum("ij,kj", a * scale, b), scale * a @ b.T)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(8)))

    def test_explain(self):
        self.assertIn("Scalar", logos.compile(MATMUL, tier="scalar", k_block=64).explain())

    def test_errors(self):
        for message, action in {
            r"expected 2 argument": lambda: matmul(a),
            r"argument 1 is 8x8xf32.+ shape \(8, 7\)": lambda: matmul(a, b[:, 1:]),
            r"argument 0 .+ got float64": lambda: matmul(a.astype(float), b),
            r"needs an array, but got list": lambda: matmul(a.tolist(), b),
            r"read-only": lambda: matmul(a, b, out=np.broadcast_to(a, a.shape)),
            r"out needs 1 array": lambda: matmul(a, b, out=(a, b)),
            r"<string>:1:\d+: error:": lambda: logos.compile("func.func {"),
            r"cannot read missing.mlir": lambda: logos.compile("missing.mlir"),
            r"cannot read .* null byte": lambda: logos.compile("a\0.mlir"),
            r"entry takes the name": lambda: logos.compile(MATMUL, entry=1),
            r"a program is text": lambda: logos.compile(3),
            r"unknown knob 'teir'": lambda: logos.compile(MATMUL, teir="avx2"),
            r"expected one of Scalar": lambda: logos.compile(MATMUL, tier="best"),
            r"there is no argument 2": lambda: logos.compile(MATMUL, bind={2: a}),
            r"bind takes positions": lambda: logos.compile(MATMUL, bind={"b": b}),
            r"argument 1 is 8x8xf32": lambda: logos.compile(MATMUL, bind={1: b[0]}),
        }.items():
            with self.subTest(message), self.assertRaisesRegex(logos.Error, message):
                action()


unittest.main()
