"""The programs that the GPU tests run, and that ptxas then assembles."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import attentions
import matmul
from dynamic import bound, product
from line_ops import SMALL

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Product:
    m: int
    n: int
    k: int
    element: str
    knobs: dict
    transpose: bool = False
    accumulate: bool = False
    bound: tuple = ()

    def text(self):
        return matmul.program(
            *(self.m, self.n, self.k, self.element),
            accumulate=self.accumulate,
            transpose_b=self.transpose,
            stationary=1 in self.bound,
        )


def products():
    """Each list has a length of its own, so every value meets others as it comes round."""
    rows = [1, 2, 7, 8, 9, 16, 17, 37, 64, 0, 65]
    columns = [16, 1, 2, 15, 17, 33, 64, 101, 0, 48, 7, 32, 129]
    depths = [64, 1, 7, 8, 31, 32, 33, 0, 96, 131, 256, 520, 1031, 16, 2048, 65, 400]
    elements = ["bf16", "f32", "i8", "f16", "bf16", "i32", "i8"]
    knobs = [{}, {"writers": 1}] + [
        {"schedule": schedule, "writers": writers}
        for writers in (2, 3, 4, 8)
        for schedule in ("Cyclic", "Slots")
    ]
    lists = rows, columns, depths, elements, knobs, [False, True], [True, False, False]
    cases = zip(*map(itertools.cycle, (*lists, [(1,), (), (), (1,), (0,)])), strict=False)
    return [
        *(Product(*case) for case in itertools.islice(cases, 40)),
        # Wide boxes, several passes through shared memory, and the most writers.
        Product(64, 4200, 72, "bf16", {"writers": 8}, transpose=True),
        Product(16, 8500, 128, "i8", {"writers": 2, "schedule": "Cyclic"}, bound=(1,)),
        Product(9, 4300, 36, "f32", {"writers": 2}, transpose=True),
        Product(9, 20, 4500, "bf16", {"writers": 32}),
        Product(9, 20, 1500, "f32", {"writers": 32, "schedule": "Cyclic"}),
    ]


def softmax(rows, columns):
    tensor = f"tensor<{rows}x{columns}xf32>"
    return f"""
    func.func @main(%x: {tensor}) -> {tensor} {{
      %empty = tensor.empty() : {tensor}
      %y = linalg.softmax dimension(1) ins(%x : {tensor}) outs(%empty : {tensor}) -> {tensor}
      return %y : {tensor}
    }}"""


def models():
    """The kernels of whole models, at the sizes of real ones, each with its knobs."""
    attention = attentions.write_attention("causal", 8, 4, "?", "?", 128)
    attention = bound(attention, arg0=[128], arg1=[8192], arg2=[8192])
    layers = [
        bound(product("mk,nk->mn", ["?", k], [n, k]), arg0=[128])
        for n, k in [(576, 1536), (4096, 4096), (256, 8192)]
    ]
    return [
        (attention, {}),
        (attention, {"writers": 32, "schedule": "Cyclic"}),
        (attention.replace("128xf32", "256xf32"), {}),
        (attentions.write_attention("added", 2, 1, 64, 64, 256), {"schedule": "Cyclic"}),
        *((text, {"stationary": 1, "weights": each}) for text in layers for each in ("i4", "i8")),
        (product("mk,nk->mn", [64, 4096], [4096, 4096]), {"stationary": 1, "weights": "i4"}),
        *((SMALL[index].text("bounded"), {}) for index in (3, 10, 20)),
    ]


def files():
    """Whole programs. Those that the conversion from linalg leaves alone have no kernels."""
    folders = ["examples/rngd", "test/Integration/linalg/Inputs", "test/Integration/cuda/Inputs"]
    return [
        path
        for folder in folders
        for path in sorted((ROOT / folder).glob("*.mlir"))
        if not path.name.startswith(("untouched", "near_miss"))
    ]
