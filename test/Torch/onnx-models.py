# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""`logos.from_onnx` gives what ONNX's own evaluator gives, or names the node that it refuses.

`./dev conformance onnx` covers each op. This covers whole graphs, and the ways to give one.
"""

import copy
import pickle
from pathlib import Path

import modules  # noqa: F401 (it quietens PyTorch)
import numpy as np
import onnx.parser
from onnx.reference import ReferenceEvaluator
from runs import call, refusal, write
from torch.export import Dim

import logos

rng = np.random.default_rng(0)


def draw(*shape):
    return rng.standard_normal(shape, np.float32)


def parse(text, opset=18, **weights):
    head = f'<ir_version: 10, opset_import: ["": {opset}, "own": 1]>'
    model = onnx.parser.parse_model(head + text)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(x, k) for k, x in weights.items())
    return model


def check(kernel, model, **inputs):
    got, right = kernel(**inputs), ReferenceEvaluator(model).run(None, inputs)
    for ours, theirs in zip(got if isinstance(got, tuple) else [got], right, strict=True):
        np.testing.assert_allclose(ours, theirs, 1e-4, 1e-4, strict=True)


# As PyTorch exports it, with the shapes computed by nodes.
ATTENTION = """
attention (int64[batch, length] ids, float[batch, length] mask) => (float[batch, length, 32] y)
<int64[1] zero = {0}, int64[1] one = {1}, int64[1] last = {-1}, int64 first = {1},
 int64[2] heads = {4, -1}, int64[3] rest = {0, 0, 32}, int64[2] middle = {1, 2}> {
  shape = Shape(ids)
  length = Gather(shape, first)
  end = Unsqueeze(length, zero)
  places = Slice(positions, zero, end)
  words = Gather(table, ids)
  x = Add(words, places)
  split = Concat<axis = 0>(shape, heads)
  projected = MatMul(x, weight)
  parts = Reshape(projected, split)
  q = Transpose<perm = [0, 2, 1, 3]>(parts)
  k = Transpose<perm = [0, 2, 3, 1]>(parts)
  scores = MatMul(q, k)
  wide = Unsqueeze(mask, middle)
  wanted = Shape(scores)
  is_kept = Equal(wanted, last)
  target = Where(is_kept, one, wanted)
  bias = Expand(wide, target)
  masked = Add(scores, bias)
  chances = Softmax(masked)
  mixed = MatMul(chances, q)
  back = Transpose<perm = [0, 2, 1, 3]>(mixed)
  merged = Reshape(back, rest)
  y = own.Scale<by = 0.5>(merged, gain)
}
<domain: "own", opset_import: ["": 18]>
Scale <by> (x, gain) => (y) {
  factor = Constant<value_float: float = @by>()
  normal = LayerNormalization(x, gain)
  y = Mul(normal, factor)
}"""


def shapes_are_symbolic():
    weights = {"table": draw(99, 32), "positions": draw(40, 32), "weight": draw(32, 32) / 9}
    model = parse(ATTENTION, gain=draw(32), **weights)
    onnx.save(copy.deepcopy(model), "model.onnx", save_as_external_data=True)

    def make_inputs(*shape):
        return {"ids": rng.integers(-99, 99, shape), "mask": draw(*shape)}

    kernel = logos.from_onnx("model.onnx")
    for shape in (2, 7), (1, 1):
        check(kernel, model, **make_inputs(*shape))
    assert "remark" not in kernel.explain() and "dense_resource" not in kernel.ir()
    assert "(x):6: error: cannot compile Add" in refusal(kernel, **make_inputs(1, 41))
    assert "model.onnx(words)" in refusal(kernel, np.full((2, 7), 99), draw(2, 7))
    assert "by its path" in refusal(logos.from_onnx, Path("model.onnx").read_bytes())

    extents = {"batch": 2, "length": Dim("length", max=16)}
    bounded = logos.from_onnx(model.SerializeToString(), dynamic_shapes=extents)
    assert "into attention" in bounded.explain()
    check(pickle.loads(pickle.dumps(bounded)), model, **make_inputs(2, 16))

    program = write("model.mlir", logos.export_onnx(model, dynamic_shapes=extents))
    call(program, "--tier=scalar", "-o=out", tool="logos-compile")
    header = Path("out/main.h").read_text()
    assert "*ids /*" in header and "int64_t mask_dim1 /*" in header, header


def other_extents_are_traced_again():
    model = parse(
        """past (float[a] past, float[b] x, float[c] bias) => (float[d] y) {
          joined = Concat<axis = 0>(past, x)
          scaled = Mul(x, bias)
          y = Concat<axis = 0>(joined, scaled)
        }"""
    )
    kernel = logos.from_onnx(model)
    for past, length, biases in (3, 2, 2), (0, 4, 4), (5, 3, 1):
        inputs = {"past": draw(past), "x": draw(length), "bias": draw(biases)}
        check(kernel, model, **inputs)
    check(copy.deepcopy(kernel), model, **inputs)


def control_flow_is_unrolled():
    model = parse(
        """flow (float[3, 2] x, bool flag, int64[2] size)
        => (float[2] sum, float[3, 2] sums, float[6] z, float[a, b] r)
        <int64 three = {3}, bool yes = {1}, float[2] start = {1, 2}, int64[1] flat = {-1},
         int64[1] from = {-2}, int64[1] to = {-9223372036854775807}, int64[1] axis = {0}> {
          sum, sums = Loop(three, yes, start) <body = step (int64 i, bool c, float[2] s)
              => (bool d, float[2] t, float[2] u) {
            row = Gather(x, i)
            t = Add(s, row)
            u = Neg(t)
            d = Identity(c)
          }>
          y = If(flag) <then_branch = a () => (float[3, 2] p) { p = Exp(x) },
                        else_branch = b () => (float[3, 2] q) { q = Abs(sums) }>
          z = Reshape(y, flat)
          shaped = Reshape(x, size)
          r = Slice(shaped, from, to, axis, flat)
        }"""
    )
    size = np.array([6, 1])
    assert "bind the input" in refusal(logos.from_onnx, model)
    kernel = logos.from_onnx(model, bind={"size": size})
    for flag in True, False:
        x = draw(3, 2)
        sums = np.cumsum(x, 0) + np.float32([1, 2])
        right = sums[-1], -sums, (np.exp(x) if flag else abs(sums)).ravel(), x.reshape(6, 1)[-2::-1]
        for ours, theirs in zip(kernel(x, flag), right, strict=True):
            np.testing.assert_allclose(ours, theirs, 1e-5, 1e-6, strict=True)


def images_have_any_size():
    model = parse(
        """net (float[n, 3, h, w] x) => (float[n, 4, a, b] y, float[n, 4] z)
        <float[4] twice = {1, 1, 2, 2}> {
          c = Conv<auto_pad = "SAME_LOWER">(x, filters)
          p = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(c)
          y = Resize<mode = "linear">(p, , twice)
          g = GlobalAveragePool(y)
          z = Flatten(g)
        }""",
        filters=draw(4, 3, 2, 3),
    )
    kernel = logos.from_onnx(model, draw(1, 3, 8, 8))
    for shape in (1, 3, 8, 8), (2, 3, 7, 10):
        check(kernel, model, x=draw(*shape))


def scales_are_the_fractions_that_they_stand_for():
    """ONNX's evaluator multiplies in f64, unlike its shapes, PyTorch and ONNX Runtime."""
    model = parse(
        """scale (float[h, 10] x) => (float[a, b] y) <float[2] scales = {0.7, 1.1}> {
          y = Resize<coordinate_transformation_mode = "asymmetric",
                     nearest_mode = "floor">(x, , scales)
        }"""
    )
    x = draw(20, 10)
    right = x[np.arange(14) * 10 // 7][:, np.arange(11) * 10 // 11]
    np.testing.assert_array_equal(logos.from_onnx(model)(x), right, strict=True)


def products_of_codes_are_kernels():
    model = parse(
        """codes (uint8[n, 9, 64] x, uint8 zero) => (int32[n, 9, 32] y, int32[n, 16, 64] z) {
          y = MatMulInteger(x, weight, zero, zeros)
          z = ConvInteger<pads = [1, 1]>(x, filters, zero, zero)
        }""",
        weight=rng.integers(-128, 128, (64, 32), np.int8),
        filters=rng.integers(0, 256, (16, 9, 3), np.uint8),
        zeros=rng.integers(-128, 128, 32, np.int8),
    )
    kernel = logos.from_onnx(model)
    check(kernel, model, x=rng.integers(0, 256, (2, 9, 64), np.uint8), zero=np.array(201, np.uint8))
    assert "remark" not in kernel.explain()


def refusals_name_the_node():
    model = parse("g (float[2] x) => (float[2] z) { y = NonZero(x) z = own.Magic(y) }")
    said = refusal(logos.from_onnx, model)
    assert "<onnx>(y):1: error: cannot compile NonZero" in said, said
    assert "<onnx>(z):2: error: cannot compile own.Magic" in said, said
    for text, opset, reason in (
        ("g (float[2] x) => (float[2] y) { y = Add(x, x) }", 6, "version_converter"),
        ("g (float[2] x) => (float[2] y) { y = Relu<leak = 1>(x) }", 18, "attribute 'leak'"),
        ("g (float[2] x) => (float[2] y) { y = Add(x, z) }", 18, "gives 'z'"),
        ("g (float[2] x, float[3] z) => (float[2] y) { y = Add(x, z) }", 18, "compile Add"),
        ("g (float[2] x) => (int32[2] y) { y = Abs(x) }", 18, "the output 'y'"),
        ("g (string[2] x) => (string[2] y) { y = Identity(x) }", 18, "no type STRING"),
        ("g (uint64[2] x) => (uint64[2] y) { y = Div(x, x) }", 18, "<onnx>(y):1: error"),
    ):
        assert reason in (said := refusal(logos.from_onnx, parse(text, opset))), said
    model = parse("g (float[n] x) => (float[n] y) { y = Abs(x) }")
    assert "symbolic extents n" in refusal(logos.from_onnx, model, dynamic_shapes={"m": 2})
    for extents in {"n": "many"}, {"x": 3}, {"x": "n"}, {"x": {1: 3}}:
        assert "of 'x'" in refusal(logos.from_onnx, model, dynamic_shapes=extents)
    fixed = parse("g (float[1] x) => (float[1] y) { y = Abs(x) }")
    assert "fixes dimension 0" in refusal(logos.from_onnx, fixed, dynamic_shapes=([Dim("n")],))
    assert "needs example_inputs" in refusal(logos.from_onnx, model, max_error=0.1)
    assert "torch.float32" in refusal(logos.from_onnx, model, np.zeros(2))
    assert "cannot read" in refusal(logos.from_onnx, "absent.onnx")
    for cut in model.SerializeToString()[:30], b"":
        assert "not a whole ONNX model" in refusal(logos.from_onnx, cut)


shapes_are_symbolic()
other_extents_are_traced_again()
control_flow_is_unrolled()
images_have_any_size()
scales_are_the_fractions_that_they_stand_for()
products_of_codes_are_kernels()
refusals_name_the_node()
