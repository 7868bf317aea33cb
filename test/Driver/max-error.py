# REQUIRES: slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %examples
"""--max-error, against NumPy's float64 and against trying everything."""

import itertools
import re
import sys
from pathlib import Path

import matmul
import numpy as np
from runs import INPUTS, call, load, normal, record, relative_error, save, wide, write
from tensix_programs import BIAS, layer

import logos

rng = np.random.default_rng(8)
TENSIX = "--target=tensix"
FIDELITIES = ["LoFi", "HiFi2", "HiFi3", "HiFi4"]


def search(program, budget, exact, *flags, **environment):
    """Checks the error and the saved IR, and returns the rows."""
    outputs = "--output=c.npy", "--save-ir=saved.mlir"
    rows = record(program, f"--max-error={budget}", *flags, *outputs, **environment)
    if exact is not None:
        assert np.isclose(rows[0]["rel_err"], relative_error(load("c.npy"), exact), rtol=1e-6)
    assert rows[0]["rel_err"] <= budget == rows[0]["max_error"]
    rest = [flag for flag in flags if flag.startswith(("--input", "--target"))]
    assert record("saved.mlir", *rest)[0]["output_sha256"] == rows[0]["output_sha256"]
    return rows


def closest(program, budget, *flags):
    """The best error, and its knobs, that a failed search reports."""
    text = call(program, f"--max-error={budget}", *flags, "--output=none.npy", status=1).stderr
    assert not Path("none.npy").exists()
    error, knobs = re.match(r"error: no knobs meet .* reached is (\S+), with (.*)", text).groups()
    return float(error), dict(pair.split("=") for pair in knobs.split())


# Each budget buys a fidelity, on a shape so large that estimates decide.
a, b = normal(rng, 128, 1024), normal(rng, 1024, 128)
flags = [TENSIX, *save(a, b)]
product = write("product.mlir", matmul.program(128, 128, 1024, "bf16"))
exact = wide(a) @ wide(b)
for budget, fidelity in ((5e-2, "LoFi"), (6e-3, "HiFi2"), (5e-4, "HiFi3")):
    (row,) = search(product, budget, exact, *flags)
    assert (row["fidelity"], row["arch"]) == (fidelity, "blackhole"), row
error, knobs = closest(product, 1e-5, *flags)
call(product, *flags, "--output=c.npy", *(f"--{k.replace('_', '-')}={v}" for k, v in knobs.items()))
assert 2e-4 < error < 4e-4 and np.isclose(error, relative_error(load("c.npy"), exact), rtol=1e-3)

# Estimates lose nothing to a sweep, even a hair from a setting's own error.
fixed = [*flags, "--packer=IntoTheOutput", "--k-block=64"]
table = record(product, "--sweep", *fixed)
for each in table[::3]:
    budget = each["rel_err"] * 1.001
    best = min(row["run_seconds"] for row in table if row["rel_err"] <= budget)
    assert record(product, f"--max-error={budget}", *fixed)[0]["run_seconds"] == best, each


def try_everything(text, arrays, exact, **knobs):
    """The error and the modelled time of each legal setting, through another front door."""
    for values in itertools.product(*knobs.values()):
        try:
            kernel = logos.compile(text, "tensix", **dict(zip(knobs, values, strict=True)))
        except logos.Error:
            continue
        yield kernel.modelled_seconds, relative_error(kernel(*arrays), exact)


# A batch with an epilogue, on the other chip. Rows differ in scale.
a = (normal(rng, 2, 33, 96) * np.exp2(rng.integers(-6, 6, (2, 33, 1)))).astype(a.dtype)
b, bias = normal(rng, 2, 96, 20), rng.standard_normal(20, np.float32)
text = layer(33, 20, 96, BIAS, [("n", "f32")], batch=2)
exact = wide(a) @ wide(b) + bias
everything = list(
    try_everything(
        text,
        (a, b, bias),
        exact,
        arch=["wormhole"],
        fidelity=FIDELITIES,
        packer=["No", "InLocalMemory", "IntoTheOutput"],
        k_block=[32, 64, 96],
        dst=["f32", "bf16"],
        partial=["f32", "bf16"],
        weights=["bf16", "bfp8_b", "bfp4_b"],
        activations=[None, "bfp8_b"],
    )
)
flags = [TENSIX, "--arch=wormhole", *save(a, b, bias)]
for budget in (1e-1, 1e-2, 5e-3, 3e-3, 1e-3):
    (row,) = search(write("layer.mlir", text), budget, exact, *flags)
    fastest = min(seconds for seconds, error in everything if error <= budget)
    assert np.isclose(row["run_seconds"], fastest, rtol=1e-9, atol=0), (budget, row)
least = min(error for _, error in everything)
assert np.isclose(closest("layer.mlir", 1e-6, *flags)[0], least, rtol=1e-3)

# What a flag, the environment or the IR sets stays fixed, in that order.
text = matmul.program(32, 32, 64, "bf16", stationary=True)
marks = '{logos.fidelity = "HiFi3", logos.k_block = 64} ins(%a'
marked = write("marked.mlir", text.replace("ins(%a", marks))
for extra, environment, fidelity in (
    ([], {}, "HiFi3"),
    ([], {"LOGOS_TT_FIDELITY": "hifi2"}, "HiFi2"),
    (["--fidelity=HiFi4"], {"LOGOS_TT_FIDELITY": "hifi2"}, "HiFi4"),
):
    (row,) = search(marked, 0.1, None, TENSIX, "--packer=No", *extra, **environment)
    assert (row["fidelity"], row["k_block"], row["packer"]) == (fidelity, 64, "No"), row
    assert "logos.stationary" in Path("saved.mlir").read_text()

# Two layers: every pair of fidelities, then everything open.
mlp = INPUTS / "mlp_gelu_f32.mlir"
fixed = [TENSIX, "--packer=No", "--k-block=32", "--dst=f32", "--partial=f32", "--weights=f32"]
fixed += ["--reload=Exact", "--activations=own"]
call(mlp, *fixed, "--save-ir=layers.mlir")
first, second, third = Path("layers.mlir").read_text().split("fidelity(HiFi4)")
pairs = [
    record(
        write("pair.mlir", f"{first}fidelity({x}){second}fidelity({y}){third}"),
        TENSIX,
        "--max-error=1",
    )[0]
    for x, y in itertools.product(FIDELITIES, repeat=2)
]
for budget in (3e-2, 1e-2, 5e-3):
    fastest = min(row["run_seconds"] for row in pairs if row["rel_err"] <= budget)
    assert abs(search(mlp, budget, None, *fixed)[0]["run_seconds"] / fastest - 1) < 1e-9
    assert search(mlp, budget, None, TENSIX)[0]["run_seconds"] <= fastest

# Too many combinations to try: the layers still beat any one setting for all.
arrays = [normal(rng, 32, 128).astype(np.float32)]
arrays += [normal(rng, 128, 128).astype(np.float32) for _ in range(3)]
x, w = "tensor<32x128xf32>", "tensor<128x128xf32>"
steps = "".join(
    f"%x{i + 1} = linalg.matmul ins(%x{i}, %w{i} : {x}, {w}) outs(%zero : {x}) -> {x}\n"
    for i in range(3)
)
chain = write(
    "chain.mlir",
    f"""func.func @main(%x0: {x}, %w0: {w}, %w1: {w}, %w2: {w}) -> {x} {{
      %zero = arith.constant dense<0.0> : {x}
      {steps} return %x3 : {x} }}""",
)
flags = [TENSIX, *save(*arrays)]
rows = search(chain, 1.2e-2, np.linalg.multi_dot([wide(each) for each in arrays]), *flags)
table = record(chain, "--sweep", *flags, "--packer=IntoTheOutput", "--k-block=32")
assert rows[0]["run_seconds"] < min(row["run_seconds"] for row in table if row["rel_err"] <= 1.2e-2)

# Integers are exact only at HiFi4.
a, b = (rng.integers(-127, 128, shape, np.int8) for shape in ((8, 96), (96, 40)))
integers = write("integers.mlir", matmul.program(8, 40, 96, "i8"))
assert search(integers, 0, wide(a) @ wide(b), TENSIX, *save(a, b))[0]["fidelity"] == "HiFi4"
assert search(integers, 0.5, wide(a) @ wide(b), TENSIX, *save(a, b))[0]["fidelity"] == "LoFi"

# The logos dialect as input, and logos-compile.
gemm = Path(sys.argv[1]) / "gemm.mlir"
(row,) = search(gemm, 1e-2, None, TENSIX, "--k-block=128")
call(gemm, TENSIX, "--k-block=128", "--max-error=1e-2", "-o", "out", tool="logos-compile")
(chosen,) = Path("out").glob("*.chosen.mlir")
assert record(chosen, TENSIX)[0]["output_sha256"] == row["output_sha256"]
assert f"fidelity={row['fidelity']}" in next(Path("out").glob("*_launcher.py")).read_text()

# Other targets have nothing to trade, and are held to the budget.
a, b = normal(rng, 32, 64), normal(rng, 64, 32)
for target in (["--target=cpu"], ["--target=reference"], ["--target=cuda-emulated", "--writers=2"]):
    search(marked, 1e-6, wide(a) @ wide(b), *target, *save(a, b))
assert closest(marked, 1e-12, "--tier=scalar")[1] == {"tier": "Scalar", "order": "Ascending"}

for flags, message in (
    ([marked, "--max-error=-1"], "invalid max-error '-1'"),
    ([marked, "--max-error=nan"], "invalid max-error 'nan'"),
    ([marked, "--max-error=1", TENSIX, "--arch=sm_80"], "invalid arch 'sm_80'"),
    (["layer.mlir", "--max-error=1", TENSIX, "--packer=IntoTheOutput"], "is illegal here"),
    ([INPUTS / "untouched_max_plus_f32.mlir", "--max-error=1", TENSIX], "cannot run on Tensix"),
):
    assert message in call(*flags, status=1).stderr, flags
