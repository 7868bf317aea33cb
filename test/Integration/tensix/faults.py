# RUN: %python %s
"""The faults that Tensix matmuls have had in the field, in the order of docs/tensix.md.

The compiler avoids each, or refuses or warns. Where a fault lives in a kernel, it is also put into
a lowered program, which the verifier must then refuse.
"""

import re

import matmul
import numpy as np
from tensix_programs import BIAS, layer, lower, reduction, refusal

import logos

rng = np.random.default_rng(3)


def explain(text, **knobs):
    return logos.compile(text, "tensix", **knobs).explain()


def run(text, *arguments, **knobs):
    return logos.compile(text, "tensix", **knobs)(*arguments)


def error(found, a, b):
    exact = a.astype(np.float64) @ b.astype(np.float64)
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)


def operands(m, n, k):
    return matmul.random(rng, (m, k), "bf16"), matmul.random(rng, (k, n), "bf16")


def caught(lowered, pattern, replacement, message, count=1):
    faulty, changes = re.subn(pattern, replacement, lowered, count=count)
    assert changes, f"no {pattern} in\n{lowered}"
    found = refusal(faulty)
    assert re.search(message, found), found


SMALL = matmul.program(40, 70, 100, "bf16")
GRID = matmul.program(700, 610, 100, "bf16")
small, grid = lower(SMALL, "k-block=32"), lower(GRID, "k-block=32")


def fidelity_reaches_the_kernel_whatever_the_grid_and_blocking():
    for m, n, k_block in [(1, 2000, 32), (700, 610, None), (8, 8, 64)]:
        text, (a, b) = matmul.program(m, n, 64, "bf16"), operands(m, n, 64)
        assert "fidelity=HiFi4" in explain(text, k_block=k_block)
        lofi, hifi2, hifi4 = (
            error(run(text, a, b, fidelity=f, k_block=k_block), a, b)
            for f in ("LoFi", "HiFi2", None)
        )
        assert lofi > 3 * hifi2 > 9 * hifi4
    assert "warning: integers are inexact" in explain(
        matmul.program(8, 8, 8, "i8"), fidelity="HiFi3"
    )


def wormhole_avoids_hifi4_with_an_f32_dst():
    default = explain(SMALL, arch="wormhole")
    assert "fidelity=HiFi3" in default and "warning" not in default
    assert "off by a power of two" in explain(SMALL, arch="wormhole", fidelity="HiFi4")
    assert "warning" not in explain(SMALL, arch="wormhole", fidelity="HiFi4", dst="bf16")
    assert "warning" not in explain(SMALL, arch="blackhole", fidelity="HiFi4")


def sums_of_one_sign_drift_only_in_bf16_and_with_a_warning():
    text, (a, b) = matmul.program(8, 8, 4096, "bf16"), map(abs, operands(8, 8, 4096))
    assert error(run(text, a, b), a, b) < 1e-3
    assert error(run(text, a, b, dst="bf16", packer="No"), a, b) > 1e-2
    assert "such sums drift" in explain(text, dst="bf16", packer="No")
    assert "such sums drift" in explain(text, partial="bf16", k_block=32)


def f32_partials_reload_exactly_unless_asked():
    text, (a, b) = matmul.program(8, 8, 1024, "bf16"), operands(8, 8, 1024)
    whole = run(text, a, b, k_block=1024)
    np.testing.assert_array_equal(run(text, a, b, packer="No", k_block=32), whole)
    assert (run(text, a, b, packer="No", k_block=32, reload="Tf32") != whole).all()
    assert "cuts the sum to 11 bits" in explain(text, packer="No", k_block=32, reload="Tf32")


def subblocks_fit_dst_and_divide_their_blocks():
    for side in range(256, 4097, 352):
        for dst, tiles in [("f32", 4), ("bf16", 8)]:
            plan = explain(matmul.program(side, 1536, 32, "bf16"), dst=dst)
            h, w, sub_h, sub_w = map(
                int, re.search(r"k (\d+)x(\d+), subblock (\d+)x(\d+)", plan).groups()
            )
            assert sub_h * sub_w <= tiles and h % sub_h == 0 and w % sub_w == 0, plan
    halved = lower(matmul.program(1024, 1024, 32, "bf16"), "arch=wormhole dst=bf16")
    caught(halved, r"dst\(bf16\)", "dst(f32)", "Dst holds 4 tiles, but this uses tile 7")


def k_padding_is_zero():
    text = """
    !m = tensor<40x40xf32>
    func.func @main(%a: !m, %b: !m) -> !m {
      %zero = arith.constant dense<0.0> : !m
      %x = math.exp %a : !m
      %w = math.exp %b : !m
      %c = linalg.matmul ins(%x, %w : !m, !m) outs(%zero : !m) -> !m
      return %c : !m
    }"""
    zeros = np.zeros((40, 40), np.float32)
    np.testing.assert_array_equal(run(text, zeros, zeros), zeros + 40)
    lowered = lower(text)
    for view, tensor in re.findall(r"(%\d+) = tensix.view (%arg\d)", lowered)[:2] or [("", "")]:
        caught(lowered, f"read {view}", f"read {tensor}", "invariant 7: K's padding")
    rows = lower(reduction(5, 40, "maximumf", "0xFF800000"))
    caught(rows, r"(fill \S+\[[1-9]\]), \S+", r"\1, 0.0", "invariant 7: the rows are not padded")


def l1_accumulation_ends_and_spares_an_initial_value():
    caught(small, "tensix.l1_acc false", "", "invariant 4: L1 accumulation is left on")
    caught(small, r"tensix.startup.*", r"\g<0>\ntensix.l1_acc true", "invariant 4")
    caught(small, "tensix.l1_acc true", "", "invariant 3: K tiles from 1 on overwrite")
    text = matmul.program(40, 70, 100, "bf16", accumulate=True)
    assert "non-zero accumulator" in refusal(text, packer="IntoTheOutput")
    (a, b), c = operands(40, 70, 100), np.full((40, 70), 100, np.float32)
    assert error(run(text, a, b, c, k_block=32) - c, a, b) < 1e-3


def a_batched_bias_and_ragged_blocks_do_not_hang():
    text = layer(40, 70, 100, BIAS, [("n", "f32")], batch=45)
    a, b = matmul.random(rng, (45, 40, 100), "bf16"), matmul.random(rng, (45, 100, 70), "bf16")
    bias = matmul.random(rng, 70, "f32")
    assert error(run(text, a, b, bias, k_block=96) - bias, a, b) < 1e-3
    caught(lower(text), r"tensix.pop_front %in2.*", "", "deadlocks|invariant 1")
    caught(grid, r"tensix.pop_front %partials.*", "", "deadlocks: it waits for ever", count=0)


def packs_writes_and_pops_stay_in_their_windows():
    caught(small, r"tensix.reserve_back %partials.*", "", "invariant 2: .* is not reserved")
    caught(small, "tensix.writes_flushed\n(?=.*pop_front %out)", "", "before its writes have left")
    caught(
        grid,
        r"scf.if (%\d+) \{(?=\s+%\d+ = arith.(muli|addi)[^{}]*tensix.write )",
        r"%yes = arith.cmpi eq, %c0, %c0 : index\nscf.if %yes {",
        "invariant 7|past the end",
    )
    (a, b), text = operands(33, 35, 40), matmul.program(33, 35, 40, "bf16")
    out = matmul.guarded(np.zeros((33, 35), np.float32), at_end=True, writable=True)
    a, b = (matmul.guarded(x, at_end=True) for x in (a, b))
    assert error(logos.compile(text, "tensix")(a, b, out=out), a, b) < 1e-3


def buffers_fit_l1():
    text = matmul.program(64, 64, 8192)
    assert "bytes of L1 for a single output tile" in refusal(text, k_block=8192)
    used, free = re.search(r"L1 +(\d+) of (\d+)", explain(text, k_block=4096)).groups()
    assert int(used) <= int(free)
    caught(
        small, r'(cb "in0" address)\(0\)', r"\1(1460992)", "invariant 6: it needs .* bytes of L1"
    )
    caught(grid, r"grid\(\d+,", "grid(14,", "invariant 6: it needs 14 columns of cores")


fidelity_reaches_the_kernel_whatever_the_grid_and_blocking()
wormhole_avoids_hifi4_with_an_f32_dst()
sums_of_one_sign_drift_only_in_bf16_and_with_a_warning()
f32_partials_reload_exactly_unless_asked()
subblocks_fit_dst_and_divide_their_blocks()
k_padding_is_zero()
l1_accumulation_ends_and_spares_an_initial_value()
a_batched_bias_and_ragged_blocks_do_not_hang()
packs_writes_and_pops_stay_in_their_windows()
buffers_fit_l1()
