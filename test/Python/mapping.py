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

    def test_windows(self):
        self.assertEqual(Mapping("$(W:2, F:3), C", W=5, F=3, C=2).size, 30)
        self.assertEqual(Mapping("$(W:1,F:1)", W=5, F=3), Mapping("$(W : 1, F : 1)", W=5, F=3))
        self.assertNotEqual(Mapping("$(W:1, F:2)", W=3, F=3), Mapping("$(W:2, F:1)", W=3, F=3))
        for text in "$(W, F)", "$(W:0, F:1)", "$(W:1, F:1) / 2", f"$(W:{2**60}, F:1)", "$(W:1":
            self.assertRaises(Error, Mapping, text, W=6, F=3)

    def test_kinds_of_padding(self):
        for kind in "{0}", "{*}", "{!}":
            self.assertEqual(Mapping(f"A #{kind} 4", A=3), Mapping("A # 4", A=3))
        self.assertRaises(Error, Mapping, "A #{1} 4", A=3)

    def test_errors(self):
        self.assertRaises(Error, Mapping, "A, B", A=2)
        self.assertRaises(Error, Mapping, "A", A=0)
        self.assertRaises(IndexError, Mapping("A", A=2).__getitem__, 2)


unittest.main()
