# RUN: %python %s
"""One compilation serves every extent within its bound, and no bit depends on the bound."""

import itertools

import gpu
import matmul
import numpy as np
from dynamic import Dynamic, bound, product
from runs import refusal

rng = np.random.default_rng(0)


def draw(*shape):
    return rng.standard_normal(shape, np.float32)


def check(text, bounds, calls, oracle, bind=None):
    larger = {name: [3 * each + 1 for each in numbers] for name, numbers in bounds.items()}
    kernel, roomy = (gpu.build(bound(text, **each), bind=bind) for each in (bounds, larger))
    first = kernel.specialize(*(draw(*shape) for shape in calls[0]))
    for shapes in calls:
        arrays = [draw(*shape) for shape in shapes]
        got = kernel(*arrays)
        right = oracle(*(each.astype("f8") for each in [*arrays, *(bind or {}).values()]))
        np.testing.assert_allclose(got, right, 1e-4, 1e-4 * np.abs(right).max(initial=1))
        assert got.shape == right.shape and kernel.specialize(*arrays) is first
        gpu.assert_same_bits(roomy(*arrays), got)
    return kernel


for depth in (70, 64):
    weights = {1: draw(depth, 37)}
    text = product("bmk,kn->bmn", ["?", "?", depth], [depth, 37])
    calls = [[(b, m, depth)] for b, m in itertools.product([0, 1, 3], [0, 1, 5, 9])]
    kernel = check(text, {"arg0": [3, 9]}, calls, np.matmul, weights)
    assert gpu.launches(kernel, "prepare") == ["pack"]
for spec, order in ("mk,kn->mn", 1), ("mk,nk->mn", -1):
    text = product(spec, ["?", "?"], ["?", "?"])
    shapes = itertools.product([1, 13], [0, 1, 33], [0, 1, 15, 90])
    calls = [[(m, k), (k, n)[::order]] for m, n, k in shapes]
    bounds = {"arg0": [13, 90], "arg1": [90, 90]}
    kernel = check(text, bounds, calls, lambda a, b, spec=spec: np.einsum(spec, a, b))
assert "past its bound of 13" in refusal(lambda: kernel(draw(14, 2), draw(5, 2)))
assert "assertion failed" in refusal(lambda: kernel(draw(1, 2), draw(5, 3)))

for spec, axis in ("ij->i", 1), ("ij->j", 0):
    f = Dynamic()
    add = "%r = arith.addf %a, %out : f32"
    text = f.finish(f.generic(spec, [f.argument(["?", "?"])], "f32", add, "0.0"))
    calls = [[(i, j)[:: 2 * axis - 1]] for i in (0, 3) for j in (0, 1, 17, 1025)]
    check(text, {"arg0": [3, 1100][:: 2 * axis - 1]}, calls, lambda x, axis=axis: x.sum(axis))

# A result that no `?` follows from is checked on the device.
f = Dynamic()
text = f.finish(f.generic("ij->j", [f.argument(["?", 2])], "f32", add, "0.0"))
kernel = gpu.build(bound(text, arg0=[4]))
assert "past its bound of 4" in refusal(lambda: kernel(draw(5, 2)))
assert (kernel(np.ones((4, 2), np.float32)) == 4).all()

# Tensor cores give a row the bits that it has in a static program.
a, b = matmul.random(rng, (21, 256), "bf16"), matmul.random(rng, (256, 40), "bf16")
f = Dynamic()
x, w = f.argument(["?", 256], "bf16"), f.argument([256, 40], "bf16")
body = "%x = arith.extf %a : bf16 to f32; %w = arith.extf %b : bf16 to f32"
body += "; %p = arith.mulf %x, %w : f32; %r = arith.addf %out, %p : f32"
text = f.finish(f.generic("mk,kn->mn", [x, w], "f32", body, "0.0"))
kernel = gpu.build(bound(text, arg0=[64]), bind={1: b})
assert "by mma" in kernel.explain()
whole = gpu.build(text, bind={1: b})(a)
for rows in (1, 9, 21):
    gpu.assert_same_bits(kernel(a[:rows]), whole[:rows])

# A fill is returned, and a tensor is updated while its old value is still needed.
FILL = """
!t = tensor<?x4xf32>
func.func @f(%arg0: tensor<?x4xf32>, %s: f32) -> (!t, !t, !t) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %arg0, %c0 : !t
  %empty = tensor.empty(%n) : !t
  %filled = linalg.fill ins(%s : f32) outs(%empty : !t) -> !t
  %old = arith.negf %arg0 : !t
  %part = tensor.extract_slice %arg0[0, 0] [%n, 2] [1, 1] : !t to tensor<?x2xf32>
  %new = tensor.insert_slice %part into %old[0, 2] [%n, 2] [1, 1] : tensor<?x2xf32> into !t
  return %filled, %old, %new : !t, !t, !t
}"""
kernel, x = gpu.build(bound(FILL, arg0=[8])), draw(3, 4)
np.testing.assert_equal(kernel(x, 2.0), (0 * x + 2, -x, np.hstack([-x[:, :2], x[:, :2]])))
assert kernel.specialize(x, 2.0) is kernel.specialize(x[:1], 2.0)
