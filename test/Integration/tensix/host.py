# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""The host tiles weights once and writes views in place, in the simulator and in a launcher."""

import re
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
from generics import Function
from numpy.testing import assert_array_equal
from runs import call, load, save, write

import logos

rng = np.random.default_rng(0)


def steps(kernel):
    lines = re.findall(r"^  (load|prepare|run) +(.*)", kernel.explain(), re.M)
    return {phase: re.findall(r"([a-z]+)[_\d]*", names) for phase, names in lines}


def integers(*shape):
    return rng.integers(-2, 3, shape).astype(np.float32)


# Six layers share weights that are themselves a product of a constant and an argument.
mixing = np.eye(32, dtype=np.float32)[rng.permutation(32)]
f = Function()
rows, given = f.argument([4, 32]), f.argument([32, 32])
weights = f.contract("ik,kj->ij", given, f.constant(mixing, "f32"))
for _ in range(6):
    rows = f.contract("ik,kj->ij", rows, weights)
LAYERS = f.finish(rows).replace("@f(", "@main(")
w = np.eye(32, dtype=np.float32)[rng.permutation(32)]
power = np.linalg.matrix_power(w @ mixing, 6)
kernel = logos.compile(LAYERS, "tensix", bind={1: w})
assert steps(kernel) == {
    "load": ["tilize"],
    "prepare": ["tilize", "matmul"],
    "run": ["tilize", *["matmul"] * 6, "untilize"],
}, kernel.explain()
assert "4096 bytes of constants, 4096 packed, 8192 of workspace" in kernel.explain()
inputs = [integers(4, 32) for _ in range(8)]
with ThreadPoolExecutor(4) as pool:
    for x, found in zip(inputs, pool.map(kernel, inputs), strict=True):
        assert_array_equal(found, x @ power)

# The marks in printed IR do not bind a run that has other stationary arguments.
marked = re.sub(r"(%\w+: tensor<32x32xf32>)", r"\1 {logos.stationary}", LAYERS, count=1)
lowered = call(write("layers.mlir", marked), "--logos-to-tensix", tool="logos-opt").stdout
assert 'logos.phase = "prepare"' in lowered
assert_array_equal(logos.compile(lowered, "tensix")(inputs[0], w), inputs[0] @ power)
assert_array_equal(logos.compile(lowered, "tensix", bind={0: inputs[0]})(w), inputs[0] @ power)


class Card:
    """Stands in for ttnn in a program of transfers, and counts the tensors that it is given."""

    def __init__(self):
        self.uploads = 0
        ttnn = sys.modules["ttnn"] = MagicMock()
        ttnn.Tensor = lambda values, *_, **__: SimpleNamespace(dtype="f", to_numpy=lambda: values)
        ttnn.to_device = self.upload
        ttnn.from_device = ttnn.to_dtype = lambda tensor, *_: tensor

    def upload(self, tensor, device):
        self.uploads += 1
        return tensor

    def arch(self):
        return "blackhole"


def make_moves(count):
    """Random copies between views of earlier values, and what NumPy makes of them."""
    constant = integers(24)
    lines, moves = [f"%v2 = arith.constant dense<{constant.tolist()}> : !t"], []
    for new in range(3, 3 + count):
        source, dest = (max(new - int(n), 0) for n in rng.geometric([0.2, 0.6]))
        dest = None if rng.random() < 0.1 else dest
        views = [(int(rng.integers(0, 15)), int(rng.integers(1, 4))) for _ in range(2)]
        read, written = (f"offset {start} sizes [4] strides [{step}]" for start, step in views)
        op = f"untilize %d{new}" if dest is None else f"untilize_into %d{new}, %v{dest}"
        lines.append(f"%d{new} = tensix.tilize %v{source} {read} : !t -> !d")
        lines.append(f"%v{new} = tensix.{op} {written} : !d -> !t")
        moves.append((source, dest, *(start + step * np.arange(4) for start, step in views)))
    returned = [count + 2, *map(int, rng.integers(0, count + 3, 2))]

    def oracle(x, w):
        values = [x, w, constant]
        for source, dest, read, written in moves:
            values.append(np.zeros_like(x) if dest is None else values[dest].copy())
            values[-1][written] = values[source][read]
        return [values[i] for i in returned]

    body = "\n".join(lines)
    return (
        oracle,
        f"""!t = tensor<24xf32>
    !d = !tensix.tiles<f32, 1x1x4>
    func.func @main(%v0: !t, %v1: !t {{logos.stationary}}) -> (!t, !t, !t) {{
      {body}
      return {", ".join(f"%v{i}" for i in returned)} : !t, !t, !t
    }}""",
    )


seen = set()
for _ in range(12):
    oracle, text = make_moves(10)
    w = integers(24)
    call(write("moves.mlir", text), "--target=tensix", "-o", ".", tool="logos-compile")
    card = Card()
    model = runpy.run_path("main_launcher.py")["MODEL"]
    session, scratch = model.load(card), w.copy()
    session.prepare(scratch)
    kernel = logos.compile(text, "tensix", bind={1: scratch})
    scratch[:] = np.nan
    found = steps(kernel)
    seen |= {(phase, name) for phase, names in found.items() for name in names}
    for x in (integers(24), integers(24)):
        wanted, card.uploads = oracle(x.copy(), w), 0
        assert_array_equal(kernel(x), wanted, err_msg=text)
        results = session.run(x)
        assert_array_equal(results, wanted, err_msg=text)
        assert card.uploads == found.get("run", []).count("tilize")
        # A result is the caller's own, even if it is a weight.
        for result in results:
            result[:] = np.nan
    assert_array_equal(model.run(card, x, w), wanted)
assert len(seen) == 9, seen

# Offsets survive bytecode.
call("moves.mlir", "--emit-bytecode", "-o=moves.mlirbc", tool="logos-opt")
call("moves.mlirbc", "--target=tensix", *save(x, w), *(f"--output={i}.npy" for i in range(3)))
assert_array_equal([load(f"{i}.npy") for i in range(3)], wanted)

# Bytecode of a later version is refused. This is the version's section, as MLIR's varints.
stored = Path("moves.mlirbc").read_bytes()
assert stored.count(bytes([7, 3, 3])) == 1
Path("later.mlirbc").write_bytes(stored.replace(bytes([7, 3, 3]), bytes([7, 3, 5])))
assert "version 2 of the tensix dialect" in call("later.mlirbc", tool="logos-opt", status=1).stderr

# A chain of inserts into an argument copies it once.
inserts = "\n".join(
    f"%v{i + 1} = tensix.untilize_into %row, %v{i} offset {4 * i} sizes [4] strides [1] : !d -> !t"
    for i in range(1, 50)
)
kernel = logos.compile(
    f"""!t = tensor<200xf32>
    !d = !tensix.tiles<f32, 1x1x4>
    func.func @main(%v1: !t) -> !t {{
      %row = tensix.tilize %v1 sizes [4] strides [1] : !t -> !d
      {inserts}
      return %v50 : !t
    }}""",
    "tensix",
)
assert steps(kernel) == {"run": ["tilize", "copy", *["untilize"] * 49]}
x = integers(200)
assert_array_equal(kernel(x), np.tile(x[:4], 50))
