"""A stack of transformer encoder layers, as linalg and as NumPy, with weights as arguments."""

import math
from dataclasses import dataclass

import numpy as np
from generics import Function

erf = np.vectorize(math.erf, otypes="d")


@dataclass
class Stack:
    layers: int
    tokens: int = 16
    width: int = 64
    heads: int = 4
    # Whether a layer norm comes before each block, as in GPT-2, or after it, as in BERT.
    norms_first: bool = False

    def shapes(self):
        """Of a layer's weights: Q, K, V, O, two of the MLP, and each norm's scale and shift."""
        d, split = self.width, (self.width, self.heads, self.width // self.heads)
        return [split, split, split, (*split[1:], d), (d, 4 * d), (4 * d, d), *[(d,)] * 4]

    def draw(self, rng, realistic):
        """As a model is initialised, or else as logos-run seeds its arguments."""
        shapes = [(self.tokens, self.width), *self.shapes() * self.layers]
        if not realistic:
            return [rng.uniform(-1, 1, shape).astype("f4") for shape in shapes]
        arrays = [rng.standard_normal(shapes[0])]
        for _ in range(self.layers):
            *matrices, _, _, _, _ = (rng.standard_normal(shape) for shape in self.shapes())
            arrays += [w / math.sqrt(w.size / self.width) for w in matrices]
            arrays += [mean + 0.1 * rng.standard_normal(self.width) for mean in (1, 0, 1, 0)]
        return [array.astype("f4") for array in arrays]

    def run(self, ops, x, weights):
        for layer in range(self.layers):
            wq, wk, wv, wo, up, down, *norms = weights[10 * layer : 10 * layer + 10]

            def attend(x, wq=wq, wk=wk, wv=wv, wo=wo):
                q, k, v = (ops.contract("td,dhe->hte", x, w) for w in (wq, wk, wv))
                scale = (self.width // self.heads) ** -0.5
                shares = ops.softmax(ops.contract("hte,hse->hts", q, k), scale)
                return ops.contract("hte,hed->td", ops.contract("hts,hse->hte", shares, v), wo)

            def expand(x, up=up, down=down):
                return ops.contract("tf,fd->td", ops.gelu(ops.contract("td,df->tf", x, up)), down)

            for block, norm in ((attend, norms[:2]), (expand, norms[2:])):
                if self.norms_first:
                    x = ops.add(x, block(ops.normalize(x, *norm)))
                else:
                    x = ops.normalize(ops.add(x, block(x)), *norm)
        return x

    def evaluate(self, arguments, dtype="f8"):
        x, *weights = (array.astype(dtype) for array in arguments)
        return self.run(InNumPy(), x, weights).astype("f4")

    def text(self):
        f = Function()
        x = f.argument((self.tokens, self.width))
        weights = [f.argument(shape) for shape in self.shapes() * self.layers]
        return f.finish(self.run(InLinalg(f), x, weights))


class InNumPy:
    add = staticmethod(np.add)

    def contract(self, spec, a, b):
        return np.einsum(spec, a, b, optimize=True)

    def softmax(self, x, scale):
        powers = np.exp(x * scale - (x * scale).max(-1, keepdims=True))
        return powers / powers.sum(-1, keepdims=True)

    def gelu(self, x):
        return x * (1 + erf(x * 0.5**0.5).astype(x.dtype)) / 2

    def normalize(self, x, scale, shift):
        centred = x - x.mean(-1, keepdims=True)
        return centred / np.sqrt((centred**2).mean(-1, keepdims=True) + 1e-5) * scale + shift


class InLinalg:
    def __init__(self, function):
        self.f = function

    def add(self, x, y):
        return self.f.apply("arith.addf", "td,td->td", x, y)

    def contract(self, spec, a, b):
        return self.f.contract(spec, a, b)

    def softmax(self, x, scale):
        body = f"%k = arith.constant {scale:.9e} : f32; %r = arith.mulf %a, %k : f32;"
        x = self.f.generic("hts->hts", [x], "f32", body)
        text = f"linalg.softmax dimension(2) ins({x.name} : $type) outs({x.name} : $type) -> $type"
        return self.f.emit(text, x.shape, "f32")

    def gelu(self, x):
        body = """%k = arith.constant 0.70710678 : f32; %half = arith.constant 0.5 : f32;
            %one = arith.constant 1.0 : f32; %0 = arith.mulf %a, %k : f32; %1 = math.erf %0 : f32;
            %2 = arith.addf %1, %one : f32; %3 = arith.mulf %a, %2 : f32;
            %r = arith.mulf %3, %half : f32;"""
        return self.f.generic("tf->tf", [x], "f32", body)

    def normalize(self, x, scale, shift):
        mean = f"%n = arith.constant {x.shape[1]}.0 : f32; %mean = arith.divf %b, %n : f32;"
        total = self.f.reduce("addf", "td->t", x, 0.0)
        x = self.f.generic(
            "td,t->td", [x, total], "f32", f"{mean} %r = arith.subf %a, %mean : f32;"
        )
        squares = self.f.reduce("addf", "td->t", self.f.apply("arith.mulf", "td,td->td", x, x), 0.0)
        body = f"""{mean} %least = arith.constant 1.0e-5 : f32; %0 = arith.addf %mean, %least : f32;
            %1 = math.rsqrt %0 : f32; %2 = arith.mulf %a, %1 : f32; %3 = arith.mulf %2, %c : f32;
            %r = arith.addf %3, %d : f32;"""
        return self.f.generic("td,t,d,d->td", [x, squares, scale, shift], "f32", body)
