# RUN: %python %s
"""max_error= measures on the caller's arrays, and the kernel has the error that was measured."""

import unittest

import matmul
import numpy as np
from runs import normal, relative_error, wide

import logos

rng = np.random.default_rng(0)
a, b = normal(rng, 64, 256), normal(rng, 256, 64)
exact = wide(a) @ wide(b)
TEXT = matmul.program(64, 64, 256, "bf16")
# Even one pass of the multiplier is exact on these.
signs = np.sign(a), np.sign(b)


def search(budget, target="tensix", text=TEXT, **options):
    return logos.compile(text, target, max_error=budget, **options)


class BudgetTest(unittest.TestCase):
    def test_the_error_is_that_of_the_given_arrays(self):
        marked = matmul.program(64, 64, 256, "bf16", stationary=True)
        for target, budget in (("tensix", 5e-2), ("tensix", 6e-3), ("cpu", 1e-5)):
            bound = search(budget, target, bind={1: b}, samples={0: np.asfortranarray(a)})
            free = search(budget, target, marked, samples={0: a, 1: b})
            for kernel, found in ((bound, bound(a)), (free, free(a, b))):
                self.assertLessEqual(kernel.measured_error, budget)
                self.assertAlmostEqual(relative_error(found, exact) / kernel.measured_error, 1, 4)
        self.assertIsNone(logos.compile(TEXT).measured_error)

    def test_the_data_decides(self):
        self.assertEqual(search(0, samples=dict(enumerate(signs))).measured_error, 0)
        with self.assertRaisesRegex(logos.Error, "no knobs meet the error budget"):
            search(0)
        self.assertGreater(search(5e-2).measured_error, search(1e-3).measured_error)

    def test_the_choice_is_in_the_ir_and_given_knobs_stay(self):
        kernel = search(5e-2, fidelity="HiFi3")
        self.assertIn("HiFi3", kernel.ir())
        np.testing.assert_array_equal(logos.compile(kernel.ir(), "tensix")(a, b), kernel(a, b))

    def test_einsum(self):
        def product(x, y, budget):
            return logos.einsum("mk,nk", x, y.T, target="tensix", out_dtype="f32", max_error=budget)

        self.assertEqual(relative_error(product(*signs, 1e-3), wide(signs[0]) @ wide(signs[1])), 0)
        # Those knobs would not do for these operands, which have the same shapes.
        self.assertLessEqual(relative_error(product(a, b, 1e-3), exact), 1e-3)
        self.assertTrue(1e-3 < relative_error(product(a, b, 5e-2), exact) <= 5e-2)

    def test_errors(self):
        for message, budget, samples in [
            ("invalid max-error", -1, {}),
            ("invalid max-error", float("nan"), {}),
            ("takes a number", "small", {}),
            ("no argument 2", 1, {2: a}),
            ("argument 1 is 256x64xbf16", 1, {1: a}),
            ("takes a dict", 1, [a, b]),
            ("samples are for max_error", None, {0: a}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(logos.Error, message):
                search(budget, samples=samples)


unittest.main()
