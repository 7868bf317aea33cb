# REQUIRES: slow
# RUN: %mpiexec -n 2 %python %s 0 12
# RUN: %mpiexec -n 3 %python %s 1 8
"""programs.py SEED COUNT: random programs give one process's bits on every rank."""

import random
import sys

import numpy as np
from choices import Choices
from fuzz_cases import PRODUCTS
from products import Product
from random_linalg import Graph
from ranks import compare, count_exchanges, draw_arguments
from sliding import draw_convolution

import logos

seed, count = map(int, sys.argv[1:])
rng, source = np.random.default_rng(seed), random.Random(seed)
QUANTIZED = [{}] * 3 + [{"weights": "i4"}, {"weights": "i8", "activations": "i8"}]


def draw_graph():
    graph = Graph(Choices([[]] * source.randint(3, 9), source), finite=False)
    stationary = [i for i in graph.weights if source.random() < 0.7]
    return graph.text, draw_arguments(graph.text, rng), stationary


def draw_product():
    extents = [source.choice([1, 2, 3, 7, 16, 33, 70]) for _ in "mnk"]
    flags = [source.random() < 0.4 for _ in range(3)]
    product = Product(*extents, source.choice(PRODUCTS), *flags, batch=source.choice([None, 3]))
    arrays = product.arguments(*product.draw(rng))
    arrays = [x.astype(bool) if product.types == "i1" and x.itemsize == 1 else x for x in arrays]
    return product.text(), arrays, source.choice([[], [0], [1]])


def draw_layer():
    layer = draw_convolution(source, element=source.choice(["f32", "f32", "bf16", "i8"]))
    x, w = layer.draw(rng)
    return layer.write(), [layer.lay_out(x), layer.lay_out(w, is_filter=True)], [1]


for draw, wanted in (draw_graph, count), (draw_product, count // 2), (draw_layer, count // 4):
    while wanted:
        text, arrays, stationary = draw()
        knobs = source.choice(QUANTIZED) | {"threads": source.choice([1, 3])}
        if '"reduction"' not in text and "matmul" not in text:
            continue
        try:
            free = [x for i, x in enumerate(arrays) if i not in stationary]
            logos.compile(text, bind={i: arrays[i] for i in stationary}, **knobs)(*free)
        except logos.Error:
            continue
        wanted -= count_exchanges(compare(text, arrays, stationary, **knobs)[1]) > 0
