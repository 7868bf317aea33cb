"""A random program with random knobs, and what it takes to run it."""

import re
from dataclasses import dataclass, field

import random_chains
from products import Product
from random_linalg import EXTENTS, Graph

KNOBS = {
    "cpu": {"threads": [1, 3, 5]},
    "tensix": {
        "arch": ["wormhole", "blackhole"],
        "fidelity": ["LoFi", "HiFi2", "HiFi3", "HiFi4"],
        "packer": ["No", "InLocalMemory", "IntoTheOutput"],
        "k-block": [32, 64, 96],
        "dst": ["f32", "bf16"],
        "partial": ["f32", "bf16"],
        "reload": ["Exact", "Tf32"],
        "weights": ["bf16", "f32", "bfp8_b", "bfp4_b"],
        "activations": ["bf16", "bfp8_b"],
        "grid": ["1x1", "3x2", "8x7"],
        "unpack": ["Direct", "Halves"],
    },
    "cuda-emulated": {
        "arch": ["sm_80", "sm_90"],
        "schedule": ["Cyclic", "Slots"],
        "writers": [1, 2, 3, 8],
        "splits": [1, 2, 3],
    },
}
PRODUCTS = ["f32", "bf16", "f16", "i8", "ui8*i8", "i8-3*i8", "i8*i4", "i16", "i32", "bits", "i1"]
PRODUCTS += ["f32*bf16", "f8E4M3FN", "f8E5M2"]


@dataclass
class Case:
    text: str
    flags: list
    # With none, logos-run draws them from the seed.
    inputs: list = field(default_factory=list, repr=False)

    def size(self):
        extents = re.findall(r"(\d+)x", self.text)
        return self.text.count("="), sum(map(int, extents)), len(self.flags), len(self.text)


def draw_knobs(c, knobs):
    return [f"--{name}={c.choice(values)}" for name, values in knobs.items() if c.chance(0.4)]


def draw_case(c, target, tiers):
    """The same choices give every target the same program, but for NaN on Tensix."""
    knobs = KNOBS | {"cpu": KNOBS["cpu"] | {"tier": tiers}}
    flags = {name: draw_knobs(c, knobs[name]) for name in knobs}[target]
    flags, seed = [f"--target={target}", *flags], c.randrange(1000)
    if c.chance(0.15):
        program = random_chains.Program(seed, c)
        case, weights = Case(program.text, flags, program.arguments), []
    elif c.chance(0.1):
        extents, options = [c.choice(EXTENTS) for _ in "mnk"], [c.chance(0.3) for _ in "cab"]
        batch = c.choice([None, None, None, 1, 3])
        product = Product(*extents, c.choice(PRODUCTS), *options, batch=batch)
        case, weights = Case(product.text(), [*flags, f"--seed={seed}"]), [1]
    else:
        graph = Graph(c, finite=target == "tensix")
        case, weights = Case(graph.text, [*flags, f"--seed={seed}"]), graph.weights
    count = re.search(r"func\.func @\w+\((.*?)\) ->", case.text)[1].count("%")
    stationary = [i for i in range(count) if c.chance(0.7 if i in weights else 0.15)]
    case.flags += [f"--stationary={i}" for i in stationary]
    # Small products then have several blocks of each kind.
    if c.chance(0.3) and target == "cpu":
        function, brace, resources = case.text.partition("{-#")
        if function.lstrip().startswith("func.func"):
            caches = "logos.caches = array<i64: 1024, 8192>"
            case.text = f"module attributes {{{caches}}} {{\n{function}\n}}\n{brace}{resources}"
    return case
