# REQUIRES: slow
# RUN: %python %s
"""The innermost loops hold the tier's instruction, keep their sums in registers, and no more."""

import re

from aot import pipe
from machines import lower
from products import Product

FMA, FMLA = (dict.fromkeys(["f32", "f16", "bf16", "f8E4M3FN"], x) for x in ("vfmadd", "fmla"))
INSTRUCTIONS = {
    "Avx2": FMA | {"i8": "vpmaddwd", "ui8": "vpmaddwd", "i4": "vpmaddubsw", "bits": "vpshufb"},
    "AvxVnni": dict.fromkeys(["i8", "ui8", "i4"], "{vex}.vpdpbusd") | {"i16": "{vex}.vpdpwssd"},
    "Avx512Vnni": {"bf16": "vfmadd.*zmm", "i8": "vpdpbusd.*zmm", "bits": "vpshufb.*zmm"},
    "Avx512": FMA
    | dict.fromkeys(["i8", "ui8", "i4"], "vpdpbusd.*zmm")
    | {"bf16": "vdpbf16ps.*zmm", "bits": "vpopcntd.*zmm"},
    "NeonWiden": FMLA | {"i8": "smull", "ui8": "umull", "i4": "smull", "bits": "cnt"},
    "NeonDotprod": {"i8": "sdot", "ui8": "udot", "i4": "sdot"},
    "NeonI8mm": {"i8": "smmla", "ui8": "ummla", "i4": "smmla", "bf16": "bfmmla"},
}
ON_CODES = {"Avx2": "vpmaddubsw", "NeonWiden": "smull", "AvxVnni": "{vex}.vpdpbusd"}
ON_CODES |= dict.fromkeys(["Avx512Vnni", "Avx512"], "vpdpbusd.*zmm")
ON_CODES |= dict.fromkeys(["NeonDotprod", "NeonI8mm"], "sdot")
FOREIGN = {
    "Scalar": "ymm|vfmadd|popcnt",
    "Avx2": "zmm|vpdp",
    "AvxVnni": "zmm",
    "Avx512Vnni": "bf16|vpopcnt",
    "NeonWiden": "dot\t|mmla",
    "NeonDotprod": "mmla",
}
TILES = [(128, 768, 3072), (197, 1000, 333), (1, 4096, 4096)]
MORE_TILES = [(16, 4096, 4096), (64, 64, 64), (2, 100, 64), (3, 100, 64), (50, 7, 99)]


def compile_kernels(tier, products, knobs=""):
    """The assembly of each product's last kernel."""
    text = "".join(product.text(f"f{i}") for i, product in enumerate(products))
    text = f"module attributes {{{knobs}}} {{{text}}}"
    assembly = pipe(["llc"], lower(text, tier).encode()).decode()
    assert not re.search(FOREIGN.get(tier, "$^x"), assembly), tier
    functions = dict(
        re.findall(
            r"^(logos(?:_f\d+|\.(?:contract|scan)[\w.]+)):(.*?)^\.Lfunc_end", assembly, re.M | re.S
        )
    )
    calls = (
        re.findall(r"logos\.(?:contract|scan)[\w.]+", functions[f"logos_f{i}"])
        for i in range(len(products))
    )
    return [functions[names[-1]] for names in calls]


def single_block_loops(text):
    """The bodies of the loops that jump back to their own label."""
    pattern = r"^(\.LBB\w+):((?:(?!^\.LBB).)*?\s(?:j\w+|b\.\w+|cbnz\s+\w+,)\s+\1)$"
    return [body for _, body in re.findall(pattern, text, re.M | re.S)]


def check_loops(kernel, instruction, label):
    pattern = instruction.replace("{", r"\{")
    loops = [body for body in single_block_loops(kernel) if re.search(pattern, body)]
    assert loops, label
    for body in loops:
        assert not re.search("Spill|Reload", body), label


compile_kernels("Scalar", [Product(9, 9, 9, types) for types in ("f32", "bf16", "i8", "bits")])
for tier, instructions in INSTRUCTIONS.items():
    products = [
        Product(*shape, types, stationary=(1,))
        for types in instructions
        for shape in TILES + MORE_TILES * (types in ("f32", "i8"))
    ]
    # A matrix instruction does not suit a scan.
    if tier != "NeonI8mm":
        products += [Product(1, 5001, 768, types, transpose_b=True) for types in instructions]
    for product, kernel in zip(products, compile_kernels(tier, products), strict=True):
        check_loops(kernel, instructions[product.types], (tier, product))

    shapes = [(128, 768, 1536), (1, 1536, 576), (2, 256, 64), (7, 100, 200), (4, 16, 64)]
    products = [Product(*shape, "f32", stationary=(1,)) for shape in shapes]
    for weights in ("i8", "i4"):
        knobs = f'logos.weights = "{weights}", logos.activations = "i8"'
        for product, kernel in zip(products, compile_kernels(tier, products, knobs), strict=True):
            check_loops(kernel, ON_CODES[tier], (tier, weights, product))
