# RUN: %python %s
"""The simulator gives what ttsim gave for the same kernels, and for ttnn.matmul.

Inputs/README.md has the source of the vectors.
"""

import numpy as np
from tensix_cases import CASES, CHIPS, MATMUL_OPERANDS, VECTORS, list_matmuls

from logos.tensix import predict_matmul

for name, case in CASES.items():
    for chip in case.chips:
        vectors = np.load(VECTORS / f"{chip}.npz")
        for index, found in enumerate(case.simulate(chip)):
            difference = case.measure(found, vectors[f"{name}.{index}"])
            assert difference <= case.tolerance, (name, chip, index, difference)

for chip in CHIPS:
    vectors = np.load(VECTORS / f"{chip}.npz")
    for index, arguments in enumerate(list_matmuls(chip)):
        found = predict_matmul(*MATMUL_OPERANDS, **arguments, arch=chip)
        np.testing.assert_array_equal(found, vectors[f"matmul.{index}"], str(arguments))
