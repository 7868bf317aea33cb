# RUN: %python %s
"""logos.Mapping."""

import unittest

from logos import Error, Mapping


class MappingTest(unittest.TestCase):
    def test_positions(self):
        mapping = Mapping("B / 64, B % 64", B=512)
        self.assertEqual((mapping.size, mapping[130]), (512, {"B": 130}))
        self.assertEqual(list(Mapping("A # 3", A=2))[1:], [{"A": 1}, None])

    def test_beyond_64_bits(self):
        mapping = Mapping("A, B, C", A=2**30, B=2**30, C=2**30)
        self.assertEqual((mapping.size, mapping[5 * 2**80 + 1]), (2**90, {"A": 5 * 2**20, "C": 1}))

    def test_cuts_beyond_32_bits(self):
        mapping = Mapping(f"A / {2**32}", A=2**40)
        self.assertEqual((mapping.size, mapping[3]), (256, {"A": 3 * 2**32}))
        self.assertRaises(Error, Mapping, f"A / {2**32 + 2}", A=4)

    def test_equivalence(self):
        whole = Mapping("B", B=512)
        self.assertEqual({Mapping("B / 64, B % 64", B=512), whole}, {whole})
        self.assertNotEqual(Mapping("B % 64, B / 64", B=512), whole)
        self.assertNotEqual(whole, "B")

    def test_errors(self):
        self.assertRaises(Error, Mapping, "A, B", A=2)
        self.assertRaises(Error, Mapping, "A", A=0)
        self.assertRaises(IndexError, Mapping("A", A=2).__getitem__, 2)


unittest.main()
