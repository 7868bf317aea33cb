# REQUIRES: avx2, fma
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""State is kept between calls, is updated in place, and outlives a call that fails."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import pages
from aot import build_library, invoke
from runs import call, refusal, write

import logos

LOG = """
!log = tensor<{rows}x4xf32>
func.func @f(%new: tensor<?x4xf32> {bounds}, %log: !log {{logos.state = 1}},
             %count: tensor<i64> {{logos.state = 2}}, %divisor: i64) -> (i64, !log, tensor<i64>) {{
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %new, %c0 : tensor<?x4xf32>
  %old = tensor.extract %count[] : tensor<i64>
  %at = arith.index_cast %old : i64 to index
  %longer = tensor.insert_slice %new into %log[%at, 0] [%rows, 4] [1, 1] : tensor<?x4xf32> into !log
  %added = arith.index_cast %rows : index to i64
  %sum = arith.addi %old, %added : i64
  %next = tensor.insert %sum into %count[] : tensor<i64>
  %share = arith.divsi %sum, %divisor : i64
  return %share, %longer, %next : i64, !log, tensor<i64>
}}"""
TARGETS = "cpu", "cuda-emulated"
BOUNDS = "{logos.bounds = array<i64: 8>}"
ROWS = np.arange(32, dtype=np.float32).reshape(8, 4)

# Each next value is the other's old one, or is made from both.
TURN = """
!t = tensor<{size}xi32>
func.func @f(%a: !t {{logos.state = 0}}, %b: !t {{logos.state = 1}}, %c: !t {{logos.state = 2}},
             %x: !t) -> (!t, !t, !t, !t) {{
  %sum = arith.addi %c, %a : !t
  %more = arith.addi %sum, %x : !t
  return %b, %a, %more, %c : !t, !t, !t, !t
}}"""


def appending():
    for target, bounds in *product(TARGETS, (BOUNDS, "")), ("reference", BOUNDS):
        kernel = logos.compile(LOG.format(rows=300, bounds=bounds), target, bind={2: 290})
        assert kernel(ROWS[:3], 1) == 293 and kernel(ROWS[:0], 1) == 293
        assert "division by zero" in refusal(kernel, -ROWS[:2], 0)
        assert "out of bounds" in refusal(kernel, ROWS, 1).replace("-", " ")
        assert kernel(ROWS[3:], 2) == 149 and kernel.state[2] == 298
        assert np.array_equal(kernel.state[1][290:298], ROWS) and not kernel.state[1][:290].any()

        kernel.state[2][...] = 289
        kernel(kernel.state[1][288:293], 1)
        assert np.array_equal(kernel.state[1][291:294], ROWS[:3])


def no_copy_is_made():
    """A copy of 1 GiB would touch its pages, and this touches one."""
    kernel = logos.compile(LOG.format(rows=2**26, bounds=BOUNDS))
    pages_before = int(Path("/proc/self/statm").read_text().split()[1])
    assert kernel(ROWS, 1) == 8
    assert int(Path("/proc/self/statm").read_text().split()[1]) - pages_before < 10_000


def turning():
    for size, target in product((3, 2000), TARGETS):
        a, b, c, x = np.random.default_rng(0).integers(100, size=(4, size), dtype=np.int32)
        kernel = logos.compile(TURN.format(size=size), target, bind={0: a, 1: b, 2: c})
        for _ in range(3):
            assert np.array_equal(kernel(x), c)
            a, b, c = b, a, c + a + x
            np.testing.assert_equal(list(kernel.state.values()), [a, b, c])
        call(write("turn.mlir", TURN.format(size=size)), "--check", f"--target={target}")

    kernel = logos.compile(TURN.format(size=2000))
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(kernel, [np.ones(2000, np.int32)] * 400))
    assert sorted(int(each[0]) for each in seen) == list(range(400))
    assert (kernel.state[2] == 400).all()


def library():
    code = build_library(write("log.mlir", LOG.format(rows=300, bounds=BOUNDS)))
    assert "#define LOGOS_F_STATE1_BYTES 4800" in Path("out/f.h").read_text()
    log, count, share = np.zeros((300, 4), np.float32), np.array(0), np.array(0)
    for rows, divisor in (ROWS[:5], 1), (-ROWS, 0), (ROWS[5:], 4):
        status = invoke(code.logos_f, [rows, log, count, np.array(divisor), share], len(rows))
        assert (status == 0) == (divisor != 0)
    assert (count, share) == (8, 2) and np.array_equal(log[:8], ROWS)


def refusals():
    text = TURN.format(size=3)
    for old, new, message in (
        ("state = 1", "state = 9", "must be the position of a result"),
        ("state = 1", "state = 0", "names the result that replaces argument 0"),
        ("state = 1", "state = 1, logos.stationary", "cannot go with logos.stationary"),
        ("%x: !t", "%x: !t {logos.bounds = array<i64: 4>}", "a positive number for each '?'"),
    ):
        assert message in refusal(logos.compile, text.replace(old, new))
    assert "it has state" in refusal(logos.compile, text, "tensix")
    assert "it is state" in call(write("f.mlir", text), "--stationary=0", status=1).stderr


appending()
no_copy_is_made()
turning()
library()
refusals()
pages.run_python("docs/state.md")
