# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""--check and --check-file, on results that NumPy computes in float64 and then spoils."""

import subprocess
from pathlib import Path

import matmul
import ml_dtypes
import numpy as np
from generics import Function
from runs import call, judge, read_rows, save, wide, write

rng = np.random.default_rng(5)
BF16 = ml_dtypes.bfloat16


def uniform(*shape):
    return rng.uniform(-1, 1, shape).astype("f4")


def prepare(text, *arguments):
    return [write("p.mlir", text), *save(*arguments)]


def after_product(a, b, element, body):
    f = Function()
    product = f.contract("mk,kn->mn", f.argument(a.shape), f.argument(b.shape))
    return prepare(f.finish(f.generic("mn->mn", [product], element, body)), a, b)


def changed(array, at, value):
    array = array.copy()
    array[at] = value
    return array


def only_what_lies_next_to_a_boundary_may_cross_it():
    a, b = uniform(64, 256), uniform(256, 64)
    # The first row's products cancel but for rounding.
    a[0, 128:], b[128:] = -a[0, :128], b[:128]
    sums = wide(a) @ wide(b)
    far = np.unravel_index(abs(sums).argmax(), sums.shape)

    body = "%z = arith.constant 0.0 : f32; %r = arith.cmpf ogt, %a, %z : f32"
    run = after_product(a, b, "i1", body)
    for side in (False, True):
        assert judge(run, changed(sums > 0, 0, side), own=True) == "PASS"
    assert judge(run, changed(sums > 0, far, sums[far] < 0)) == "FAIL"

    body = """%k = arith.constant 4.0 : f32; %0 = arith.mulf %a, %k : f32;
        %1 = math.floor %0 : f32; %r = arith.fptosi %1 : f32 to i8"""
    run, codes = after_product(a, b, "i8", body), np.floor(4 * sums).astype("i1")
    assert judge(run, changed(codes, 0, -1), own=True) == "PASS"
    assert judge(run, changed(codes, 0, 1)) == "FAIL"
    assert judge(run, changed(codes, far, codes[far] + 1)) == "FAIL"

    for name, dtype in (("bf16", BF16), ("f16", np.float16)):
        run = after_product(a, b, name, f"%r = arith.truncf %a : f32 to {name}")
        right = sums.astype(dtype)
        assert judge(run, right, own=True) == "PASS"
        cut = (right.view("u2") - (abs(wide(right)) > abs(sums))).view(dtype)
        assert judge(run, cut) == "FAIL"


def an_argmax_may_name_either_of_two_that_tie():
    a, b = abs(uniform(32, 256)), uniform(256, 8)
    a[0, 128:] = a[0, :128]
    b[:, 2] += 1
    b[:, 6] = np.roll(b[:, 2], 128)
    f = Function()
    scores = f.contract("mk,kn->mn", f.argument(a.shape), f.argument(b.shape))
    body = """%more = arith.cmpf ogt, %a, %out : f32; %n = linalg.index 1 : index;
        %i = arith.index_cast %n : index to i32; %r = arith.select %more, %a, %out : f32;
        %r2 = arith.select %more, %i, %out2 : i32"""
    _, best = f.generic("mn->m", [scores], "f32", body, -1.0e9, second=f.splat(0, [32], "i32"))
    run, right = prepare(f.finish(best), a, b), (wide(a) @ wide(b)).argmax(1).astype("i4")
    assert [judge(run, changed(right, 0, n)) for n in (2, 6, 1)] == ["PASS", "PASS", "FAIL"]
    assert judge(run, changed(right, 1, 8 - right[1])) == "FAIL"


def a_pole_frees_only_the_elements_beside_it():
    a, b = uniform(64, 256), uniform(256, 64)
    a[0, 128:], b[128:, 0] = -a[0, :128], b[:128, 0]
    a[0, 0] += 1e-6
    run = after_product(a, b, "f32", "%k = arith.constant 1.0 : f32; %r = arith.divf %k, %a : f32")
    right = (1 / (wide(a) @ wide(b))).astype("f4")
    assert judge(run, right, own=True) == "PASS"
    assert judge(run, changed(right, (5, 5), right[5, 5] * 1.01)) == "FAIL"


def sums_that_cancel_at_a_pole_are_not_called_wrong():
    a, b = uniform(16, 256), uniform(256, 16)
    a[:2] -= a[:2].mean(axis=1, keepdims=True)
    b[:] = b[:1]
    for body in ("%k = arith.constant 1.0 : f32; %r = arith.divf %k, %a", "%r = math.log %a"):
        run = after_product(a, b, "f32", f"{body} : f32")
        done = subprocess.run(["logos-run", *run, "--check"], capture_output=True, text=True)
        assert done.stdout.startswith(("LOGOS_MM_PASS", "LOGOS_MM_UNDECIDED")), done


def layers_that_round_to_bf16():
    f, weights = Function(), [uniform(128, 128) / 6 for _ in range(6)]
    first = uniform(32, 128)
    x = f.argument(first.shape)
    for w in weights:
        x = f.cast("extf", f.cast("truncf", x, "bf16"), "f32")
        x = f.contract("mk,kn->mn", x, f.argument(w.shape))
    run = prepare(f.finish(x), first, *weights)

    def evaluate(dropped):
        y = first
        for index, w in enumerate(weights):
            y = wide(y.astype("f4").astype(BF16)) @ changed(w, slice(32 * (index == dropped)), 0)
        return y.astype("f4")

    assert [judge(run, evaluate(n), own=n < 0) for n in (-1, 0, 5)] == ["PASS", "FAIL", "FAIL"]


def long_sums_of_equal_terms():
    for terms in (5000, 200000):
        a, b = np.full((2, terms), 0.1, "f4"), np.ones((terms, 16), "f4")
        run, right = after_product(a, b, "f32", "%r = math.absf %a : f32"), wide(a) @ b
        assert judge(run, right.astype("f4"), own=True) == "PASS"
        assert judge(run, (right * 1.01).astype("f4")) == "FAIL"
    f = Function()
    run = prepare(f.finish(f.reduce("addf", "mk->m", f.argument(a.shape), 0.0)), a)
    assert judge(run) == judge([*run, "--target=tensix"]) == "PASS"
    assert judge(run, a.cumsum(1)[:, -1].copy()) == "FAIL"


def chaos_is_undecided():
    text = """
    !t = tensor<32x32xf32>
    func.func @main(%x: !t, %w: !t) -> !t {
      %zero = arith.constant dense<0.0> : !t
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %steps = arith.constant STEPS : index
      %r = scf.for %i = %c0 to %steps step %c1 iter_args(%old = %x) -> !t {
        %sum = linalg.matmul ins(%old, %w : !t, !t) outs(%zero : !t) -> !t
        %new = math.sin %sum : !t
        scf.yield %new : !t
      }
      return %r : !t
    }"""
    x, w = uniform(32, 32), uniform(32, 32)
    for steps, verdicts in ((4, ["PASS", "FAIL"]), (60, ["UNDECIDED"] * 2)):
        run, y = prepare(text.replace("STEPS", str(steps)), x, w), wide(x)
        for _ in range(steps):
            y = np.sin(y @ w)
        assert [judge(run, result.astype("f4")) for result in (y, 0 * y)] == verdicts

    done = call(*run, "--check", "--ledger=l.jsonl", "--output=c.npy", status=1)
    assert "PASS" not in done.stdout and "cannot tell right from wrong" in done.stderr
    assert read_rows("l.jsonl")[0]["check"] == "undecided" and not Path("c.npy").exists()


def noise_does_not_keep_a_loop_from_ending():
    """The loop ends once a sum is the same twice, as it is on any target."""
    text = """
    !v = tensor<64xf32>
    func.func @main(%x: !v) -> f32 {
      %zero = arith.constant dense<0.0> : tensor<f32>
      %start = arith.constant 0.0 : f32
      %r = scf.while (%old = %start) : (f32) -> f32 {
        %a = linalg.dot ins(%x, %x : !v, !v) outs(%zero : tensor<f32>) -> tensor<f32>
        %b = linalg.dot ins(%x, %x : !v, !v) outs(%zero : tensor<f32>) -> tensor<f32>
        %new = tensor.extract %a[] : tensor<f32>
        %again = tensor.extract %b[] : tensor<f32>
        %differs = arith.cmpf one, %new, %again : f32
        scf.condition(%differs) %new : f32
      } do {
      ^bb0(%sum: f32):
        scf.yield %sum : f32
      }
      return %r : f32
    }"""
    x = uniform(64)
    assert judge(prepare(text, x), np.float32(wide(x) @ wide(x) * 2)) != "PASS"


def memrefs_and_calls():
    text = """
    !a = memref<16x64xf32>
    !b = memref<64x16xf32>
    !c = memref<16x16xf32>
    func.func private @add(%a: !a, %b: !b, %c: !c) attributes {no_inline} {
      linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c)
      return
    }
    func.func @main(%a: !a, %b: !b, %c: !c) {
      call @add(%a, %b, %c) : (!a, !b, !c) -> ()
      return
    }"""
    a, b, c = uniform(16, 64), uniform(64, 16), uniform(16, 16)
    run, right = prepare(text, a, b, c), (wide(a) @ wide(b) + c).astype("f4")
    assert judge(run, a, b, right, own=True) == "PASS"
    assert judge(run, a, b, changed(right, (1, 1), right[1, 1] + 1e-3)) == "FAIL"
    assert judge(run, changed(a, (0, 0), 0), b, right) == "FAIL"


def subnormals_may_vanish_only_where_an_instruction_drops_them():
    a = (uniform(32, 64) * 2.0**-127).astype(BF16)
    b = (uniform(64, 32) * 2.0**120).astype(BF16)
    run, right = prepare(matmul.program(32, 32, 64, "bf16"), a, b), wide(a) @ wide(b)
    assert judge(run, right.astype("f4"), own=True) == "PASS"
    assert judge(run, right.astype("f4") + 1) == "FAIL"
    assert judge([*run, "--tier=scalar"], np.zeros((32, 32), "f4")) == "FAIL"


def each_target_is_judged_by_its_own_arithmetic():
    a, b = uniform(32, 256), uniform(256, 32)
    run, right = prepare(matmul.program(32, 32, 256, "f32"), a, b), wide(a) @ wide(b)
    rough, dropped = (right * 0.98).astype("f4"), a[:, 32:] @ b[32:]
    for flags, of_rough in [
        ("--target=reference", "FAIL"),
        ("--target=cuda-emulated", "FAIL"),
        ("--target=tensix", "FAIL"),
        ("--target=tensix --fidelity=LoFi", "PASS"),
    ]:
        found = [judge([*run, *flags.split()], *files) for files in ([], [rough], [dropped])]
        assert found == ["PASS", of_rough, "FAIL"], (flags, found)


def bad_files_are_refused():
    program = write("p.mlir", matmul.program(2, 2, 2, "f32"))
    np.save("c.npy", np.zeros((2, 3), "f4"))
    for message, *flags in [
        ("c.npy", "--check-file=c.npy"),
        ("missing.npy", "--check-file=missing.npy"),
        ("each of its 1 result(s), but got 2", "--check-file=c.npy", "--check-file=c.npy"),
        ("cannot go with --sweep", "--check-file=c.npy", "--sweep"),
        ("the input c.npy", "--check-file=c.npy", "--ledger=c.npy"),
    ]:
        done = call(program, *flags, status=1)
        assert message in done.stderr and not done.stdout, done


only_what_lies_next_to_a_boundary_may_cross_it()
an_argmax_may_name_either_of_two_that_tie()
a_pole_frees_only_the_elements_beside_it()
sums_that_cancel_at_a_pole_are_not_called_wrong()
layers_that_round_to_bf16()
long_sums_of_equal_terms()
chaos_is_undecided()
noise_does_not_keep_a_loop_from_ending()
memrefs_and_calls()
subnormals_may_vanish_only_where_an_instruction_drops_them()
each_target_is_judged_by_its_own_arithmetic()
bad_files_are_refused()
