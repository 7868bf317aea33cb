# REQUIRES: slow
# RUN: %mpiexec -n 2 %python %s
# RUN: %mpiexec -n 3 %python %s
# RUN: %mpiexec -n 4 %python %s
"""Layers give one process's bits on every rank, and each rank keeps only its share."""

import numpy as np
from attentions import draw, write_attention
from dynamic import bound
from encoder_stack import Stack
from generics import Function
from ranks import CHIPS, RANK, compare, count_exchanges, count_packed

import logos

rng = np.random.default_rng(0)


def normal(*shape):
    return rng.standard_normal(shape, np.float32)


def check_share(whole, own):
    assert count_packed(own) <= 1.15 / CHIPS * count_packed(whole), (count_packed(own), RANK)


def write_mlp(rows, width, hidden):
    f = Function()
    shapes = (rows, width), (width, hidden), (hidden,), (width, hidden)
    x, up, bias, down = map(f.argument, shapes)
    body = "%s = arith.addf %a, %b : f32; %r = math.tanh %s : f32"
    h = f.generic("mn,n->mn", [f.contract("mk,kn->mn", x, up), bias], "f32", body)
    return f.finish(f.contract("mk,nk->mn", h, down)), [normal(*shape) for shape in shapes]


# No number of ranks divides these widths.
text, arrays = write_mlp(13, 509, 1021)
for knobs in {}, {"weights": "i4", "activations": "i8"}:
    whole, own = compare(text, arrays, [1, 2, 3], **knobs)
    check_share(whole, own)
    assert count_exchanges(own) == 2
assert logos.rank() == RANK and own.contractions[0]["chips"] == CHIPS

# Scans and tiles of weights that change on every call, and fewer columns than ranks.
for shape in (1, 70, 131), (3, 70, 131), (20, 2, 3):
    assert count_exchanges(compare(*write_mlp(*shape), threads=2)[1]) > 0

# Attention alone is split by heads, and needs only its result gathered.
for heads, group in (4, 2), (1, 3):
    arrays = draw("causal", heads, group, 9, 21, 20)[0]
    _, own = compare(write_attention("causal", heads, group, 9, 21, 20), arrays)
    assert count_exchanges(own) == 1
    assert "into attention" in own.explain() or RANK > 1

# Only the rows that are in use travel.
text = bound(write_attention("causal", 5, 1, "?", "?", 8), arg0=[40], arg1=[40], arg2=[40])
whole, own = compare(text, draw("causal", 5, 1, 3, 3, 8)[0])
assert "for each of up to 40 rows" in own.explain()
for length in 0, 1, 40:
    arrays = [normal(5, 1, length, 8), normal(5, length, 8), normal(5, length, 8)]
    assert own(*arrays).tobytes() == whole(*arrays).tobytes()

# Twelve heads go with their projections. Five are too uneven, and are gathered first.
for heads, exchanges in (12, 4), (5, 7):
    stack = Stack(layers=1, tokens=7, width=64 * heads, heads=heads)
    arrays = stack.draw(rng, realistic=True)
    whole, own = compare(stack.text(), arrays, range(1, len(arrays)))
    check_share(whole, own)
    assert count_exchanges(own) <= exchanges, own.explain()
