# REQUIRES: slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s 12
"""--check tells right from wrong through a stack of encoder layers.

The argument is the number of layers. A second one, `all`, drops a block of K in each of them.
"""

import sys

import numpy as np
from encoder_stack import Stack
from runs import judge, save, write

layers = int(sys.argv[1])
rng = np.random.default_rng(layers)

# With seeded weights, a stack that normalises last forgets its early layers altogether.
for stack, realistic in ((Stack(layers), True), (Stack(layers, norms_first=True), False)):
    arguments = stack.draw(rng, realistic)
    run = [write("stack.mlir", stack.text()), *save(*arguments)]
    right = stack.evaluate(arguments)
    assert judge(run, right, own=True) == "PASS"

    off = right.copy()
    off[3, 5] += 0.01 * np.sqrt(np.mean(right**2))
    wrongs = [off] if realistic else [0 * right]
    for layer in range(layers) if "all" in sys.argv else [0 if realistic else layers - 1]:
        cut = [array.copy() for array in arguments]
        cut[1 + 10 * layer + 5][32:64] = 0
        wrongs.append(stack.evaluate(cut))
    for wrong in [*wrongs, off, 0 * right] if "all" in sys.argv else wrongs:
        assert judge(run, wrong) == "FAIL"
