# RUN: %python %s
# REQUIRES: avx2
"""What a kernel shows of itself: its IR after each pass, and its assembly."""

import re
import subprocess
import unittest

import matmul
import numpy as np

import logos

TEXT = matmul.program(32, 32, 64, "bf16")
CONVERSIONS = {
    "reference": "convert-linalg-to-loops",
    "cpu": "convert-logos-to-vector",
    "tensix": "convert-logos-to-tensix",
    "cuda-emulated": "convert-logos-to-gpu",
}


def opt(text, *flags):
    return subprocess.check_output(["logos-opt", *flags], input=text, text=True)


class InspectionTest(unittest.TestCase):
    def test_every_stage_parses(self):
        for target, conversion in CONVERSIONS.items():
            stages = logos.compile(TEXT, target).stages()
            self.assertEqual(next(iter(stages)), "input")
            self.assertIn(conversion, stages)
            opt("\n// -----\n".join(stages.values()), "--split-input-file")

    def test_a_stage_is_its_pass_on_the_one_before(self):
        kernel = logos.compile(TEXT, tier="scalar")
        stages = kernel.stages()
        names = list(stages)
        self.assertLess(names.index("inline"), names.index("inline.2"))
        before = stages[names[names.index("convert-logos-to-vector") - 1]]
        self.assertIn('tier = "Scalar"}', before)
        after = kernel.ir("convert-logos-to-vector")
        self.assertEqual(opt(before, "--convert-logos-to-vector"), opt(after))
        self.assertEqual(kernel.ir(), stages["input"])
        self.assertRaisesRegex(logos.Error, "expected one of input ", kernel.ir, "last")

    def test_the_listing_follows_the_knobs(self):
        weights = np.ones((64, 32), np.float32)
        text = matmul.program(32, 32, 64, "f32")
        listing = logos.compile(text, tier="avx2", bind={1: weights}).assembly()
        self.assertRegex(listing, r"(?m)^logos_\w+_prepare:")
        self.assertRegex(listing, r"vfmadd231ps.*%ymm")
        self.assertNotIn("%ymm", logos.compile(text, tier="scalar").assembly())
        # Each branch lands on an instruction.
        offsets = re.findall(r"(?m)^ +(0x[0-9a-f]+)\t", listing)
        branches = re.findall(r"\tj(?!mp)\w+\t(\S+)", listing)
        self.assertTrue(branches)
        self.assertLessEqual(set(branches), set(offsets))

    def test_other_targets(self):
        for target, knobs, expected in [
            ("reference", {}, "mulss"),
            ("tensix", {}, "void kernel_main"),
            ("cuda-emulated", {"arch": "sm_80"}, ".target sm_80"),
        ]:
            self.assertIn(expected, logos.compile(TEXT, target, **knobs).assembly())


unittest.main()
