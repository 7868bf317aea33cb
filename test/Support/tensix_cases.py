"""Programs that ttsim has run: one for each kind of kernel, and a whole layer."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import ml_dtypes
import numpy as np
from encoder_stack import InLinalg, Stack
from generics import Function
from tensix_programs import INTEGER_BIAS, layer

import logos

VECTORS = Path(__file__).parents[1] / "Integration/tensix/Inputs"
CHIPS = ("blackhole", "wormhole")
BF16 = ml_dtypes.bfloat16


def draw(seed, *shape, dtype="f4"):
    """From -2 to 2. The vectors need the same numbers from every version of NumPy."""
    x = (np.arange(math.prod(shape), dtype="u8") + (seed << 32)) * 0x9E3779B97F4A7C15
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        x = (x ^ x >> 29) * factor
    return ((x >> 40) / 2**22 - 2).reshape(shape).astype(dtype)


@dataclass
class Case:
    text: str
    arguments: list
    knobs: dict = field(default_factory=dict)
    # What `explain` must say, lest the case stop covering its kernel.
    shows: str = ""
    # The most by which an element may differ, as a share of its size or of the mean one.
    tolerance: float = 0
    # ttsim 1.10.0 stops at some functions on Blackhole.
    chips: tuple = CHIPS

    def simulate(self, chip):
        kernel = logos.compile(self.text, "tensix", arch=chip, **self.knobs)
        assert self.shows in kernel.explain(), kernel.explain()
        results = kernel(*self.arguments)
        return results if isinstance(results, tuple) else (results,)

    def measure(self, found, wanted):
        """The largest difference, in the terms of `tolerance`."""
        found, wanted = (x.view(BF16) if x.itemsize == 2 else x for x in (found, wanted))
        x, y = found.astype("f8"), wanted.astype("f8")
        differs = (x != y) & ~(np.isnan(x) & np.isnan(y))
        scale = np.maximum(np.abs(y), np.abs(y[np.isfinite(y)]).mean())
        shares = np.abs(x[differs] - y[differs]) / scale[differs]
        return np.nan_to_num(shares, nan=np.inf).max(initial=0)


def build(body, *arguments, **options):
    f = Function()
    names = {"float32": "f32", "bfloat16": "bf16", "int64": "i64", "bool": "i1"}
    results = body(f, *(f.argument(x.shape, names[x.dtype.name]) for x in arguments))
    return Case(f.finish(*results), list(arguments), **options)


def square(f, x):
    loops = "ijk"[: len(x.shape)]
    return f.apply("arith.mulf", f"{loops},{loops}->{loops}", x, x)


def swap_halves(f, x):
    y = square(f, x)
    rows, half = y.shape[0], y.shape[1] // 2
    left, right = (f.slice(y, [0, at], [rows, half], [1, 1]) for at in (0, half))
    swapped = f.concat(1, right, left)
    return f.apply("arith.subf", "ij,ij->ij", swapped, y), swapped


def add_transposed(f, x):
    y = square(f, x)
    return f.apply("arith.subf", "ij,ji->ij", y, y), f.slice(y, [1, 2], [20, 11], [2, 3])


def scale_by_sums(f, x, w):
    sums = f.reduce("addf", "ij->i", x, 0.0)
    return (f.apply("arith.mulf", "ik,i->ik", f.contract("ij,jk->ik", x, w), sums),)


def centre_rows(f, x):
    top = f.reduce("maximumf", "bij->bi", x, "0xFF800000")
    lowered = f.apply("arith.subf", "bij,bi->bij", x, top)
    total = f.reduce("addf", "bij->bi", square(f, lowered), 0.0)
    return f.apply("arith.mulf", "bij,bi->bij", lowered, total), top


def multiply(f, x, w):
    return (f.contract("ij,jk->ik", x, w),)


def multiply_twice(f, x, w):
    return multiply(f, *multiply(f, x, w), w)


def multiply_squares(f, x, w):
    y = square(f, x)
    wide = y if y.element == "f32" else f.cast("extf", y, "f32")
    return *multiply(f, wide, w), y


def add_bias(f, x, w, bias):
    return (f.apply("arith.addf", "ik,k->ik", *multiply(f, x, w), bias),)


def look_up(f, ids, table, keep):
    body = f"""%row = arith.index_cast %a : i64 to index; %j = linalg.index 1 : index;
        %r = tensor.extract {table.name}[%row, %j] : {table.type}"""
    rows = f.generic("i->ij", [ids], "f32", body, extents={"j": table.shape[1]})
    scores = f.contract("ij,kj->ik", rows, rows)
    body = "%low = arith.constant -1.0e4 : f32; %r = arith.select %b, %a, %low : f32"
    return (f.generic("ik,k->ik", [scores, keep], "f32", body),)


def apply(op, x, *others, **options):
    spec = ",".join(["ij"] * (1 + len(others))) + "->ij"
    return build(lambda f, *values: (f.apply(op, spec, *values),), x, *others, **options)


def run_softmax(f, x):
    return (InLinalg(f).softmax(x, 2.0),)


def make_layer():
    stack = Stack(1, tokens=40, width=64, heads=2)
    shapes = [(stack.tokens, stack.width), *stack.shapes()]
    scales = [1, *[1 / 8] * 6, *[1] * 4]
    arguments = [draw(i, *shape) * scales[i] for i, shape in enumerate(shapes)]
    return Case(stack.text(), arguments, tolerance=5e-4, chips=("wormhole",))


X, W, TALL = draw(1, 32, 64), draw(2, 64, 64), draw(3, 40, 70)
ANGLES = np.concatenate([draw(4, 31, 32) * 8, draw(5, 1, 32) * 2 ** np.arange(-2, 30, dtype="f4")])
POSITIVE = np.exp2(np.float32(8) * draw(6, 32, 32).round()) * (draw(7, 32, 32) / 4 + 1.5)
ON_WORMHOLE = {"chips": ("wormhole",)}
CASES = {
    "view_of_pages": build(swap_halves, X, shows="of 2 tensor(s), by pages"),
    "view_of_elements": build(add_transposed, draw(8, 40, 40), shows="by elements"),
    "view_of_bf16": build(swap_halves, draw(9, 35, 20, dtype=BF16), shows="by elements"),
    "view_of_sums": build(scale_by_sums, draw(10, 40, 64), W, shows="by spreading pages"),
    "rows": build(centre_rows, draw(11, 2, 20, 45), shows="one program with"),
    "softmax": build(run_softmax, draw(12, 1, 32, 45), shows="one program with", tolerance=1e-6),
    "held_sums": build(
        add_bias,
        TALL,
        draw(13, 70, 40),
        draw(14, 40),
        knobs={"k_block": 32, "unpack": "Halves"},
        shows="sums held in Dst",
    ),
    "held_integers": Case(
        layer(5, 40, 70, INTEGER_BIAS, [("n", "i32")], element="i8", output="i32"),
        [
            (draw(15, 5, 70) * 63).astype("i1"),
            (draw(16, 70, 40) * 63).astype("i1"),
            (draw(17, 40) * 1e9).astype("i4"),
        ],
        {"k_block": 32, "unpack": "Halves"},
        shows="sums held in Dst",
    ),
    "bfp4_weights": build(multiply, X, W, knobs={"weights": "bfp4_b"}),
    "bfp8_from_the_host": build(multiply, X, W, knobs={"activations": "bfp8_b"}),
    "bfp8_from_a_product": build(multiply_twice, X, W, knobs={"activations": "bfp8_b"}),
    "bf16_from_a_product": build(multiply_twice, X, W, knobs={"activations": "bf16"}),
    "block_floats_by_a_launch": build(
        lambda f, x, w: multiply_squares(f, x, square(f, w)),
        TALL.astype(BF16),
        draw(18, 70, 20),
        knobs={"activations": "bfp8_b", "weights": "bfp4_b"},
        shows="convert  to !tensix.tiles<bfp4_b",
    ),
    "host_work": build(
        look_up, (draw(19, 20) * 9 + 20).astype("i8"), TALL, draw(20, 20) > 0, shows="it gathers"
    ),
    "sin": apply("math.sin", ANGLES),
    "cos": apply("math.cos", ANGLES),
    "exp": apply("math.exp", draw(21, 32, 32) * 4, tolerance=5e-7),
    "tanh": apply("math.tanh", draw(22, 32, 32) * 2, tolerance=5e-7),
    "divide": apply("arith.divf", draw(23, 32, 32), POSITIVE, tolerance=5e-7),
    "exp2": apply("math.exp2", draw(24, 32, 32) * 4, tolerance=5e-7, **ON_WORMHOLE),
    "erf": apply("math.erf", draw(25, 32, 32) * 2, tolerance=5e-7, **ON_WORMHOLE),
    "log": apply("math.log", POSITIVE, tolerance=5e-7, **ON_WORMHOLE),
    "sqrt": apply("math.sqrt", POSITIVE, tolerance=5e-7, **ON_WORMHOLE),
    "rsqrt": apply("math.rsqrt", POSITIVE, tolerance=5e-7, **ON_WORMHOLE),
    "power": apply("math.powf", POSITIVE, draw(26, 32, 32), tolerance=5e-7, **ON_WORMHOLE),
    "layer": make_layer(),
}

# Arguments of ttnn.matmul, which ttsim ran with its 2-D program config on these operands.
MATMUL_OPERANDS = draw(27, 32, 128), draw(28, 128, 64)
MATMULS = [
    {
        "a_dtype": a_dtype,
        "b_dtype": b_dtype,
        "dtype": dtype,
        "in0_block_w": width,
        "compute_kernel_config": {
            "math_fidelity": fidelity,
            "fp32_dest_acc_en": is_wide,
            "packer_l1_acc": adds_in_l1,
        },
    }
    for a_dtype, b_dtype, dtype, width, fidelity, is_wide, adds_in_l1 in [
        ("bfloat16", "bfloat16", "bfloat16", 1, "HiFi2", False, True),
        ("bfloat16", "bfloat8_b", "bfloat16", 1, "LoFi", False, False),
        ("bfloat8_b", "bfloat4_b", "bfloat16", 4, "LoFi", False, True),
        ("bfloat16", "bfloat16", "float32", 1, "HiFi4", True, True),
        ("float32", "float32", "float32", 1, "HiFi3", True, False),
        ("bfloat16", "bfloat16", "bfloat16", 2, "HiFi4", True, True),
        ("bfloat16", "bfloat16", "float32", 2, "HiFi2", False, True),
        ("bfloat16", "bfloat16", "float32", 1, "HiFi2", False, False),
    ]
]


def list_matmuls(chip):
    """On Wormhole, ttsim stops where ttnn reloads an f32 sum."""
    return [
        each
        for each in MATMULS
        if chip == "blackhole" or not each["compute_kernel_config"]["fp32_dest_acc_en"]
    ]
