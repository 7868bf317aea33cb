# RUN: %python %s
"""`logos.from_jax` gives what JAX gives, or names the primitive that it refuses and its line."""

import pickle
from functools import partial

import jax
import jax.numpy as jnp
import modules  # noqa: F401 (it quietens PyTorch)
import numpy as np
import pages
from jax import lax
from runs import refusal
from torch.export import Dim

import logos

rng = np.random.default_rng(0)


def draw(*shape):
    return rng.standard_normal(shape, np.float32)


def check(kernel, function, *arguments):
    got, right = kernel(*arguments), jax.tree.leaves(jax.jit(function)(*arguments))
    got = got if isinstance(got, tuple) else [got]
    for number, (ours, theirs) in enumerate(zip(got, right, strict=True)):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), number
        tolerance = {"float32": 2e-5, "bfloat16": 2e-2}.get(ours.dtype.name, 0)
        ours, theirs = ours.astype(float), np.asarray(theirs).astype(float)
        np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=f"result {number}")


def agree(function, *examples, **options):
    kernel = logos.from_jax(function, *examples, **options)
    check(kernel, function, *examples)
    return kernel


def normalize(x):
    return (x - x.mean(-1, keepdims=True)) * lax.rsqrt(x.var(-1, keepdims=True) + 1e-5)


def block(x, layer):
    q, k, v = (
        part.reshape(*x.shape[:2], 4, -1) for part in jnp.split(normalize(x) @ layer["qkv"], 3, -1)
    )
    scores = jnp.einsum("bqhd,bkhd->bhqk", q, k) / 4
    scores = jnp.where(jnp.tril(jnp.ones(scores.shape[2:], bool)), scores, -jnp.inf)
    mixed = jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(scores), v).reshape(x.shape)
    x = x + mixed @ layer["out"]
    return x + jax.nn.gelu(normalize(x) @ layer["up"]) @ layer["down"], None


def transformer(params, ids):
    return lax.scan(block, jnp.asarray(params["table"])[ids], params["layers"])[0]


def a_transformer_scans_its_layers():
    shapes = {"qkv": (64, 192), "out": (64, 64), "up": (64, 96), "down": (96, 64)}
    params = {"table": draw(50, 64), "layers": {k: draw(2, *n) / 8 for k, n in shapes.items()}}
    model, ids = partial(transformer, params), rng.integers(0, 50, (2, 24))
    extents = {0: Dim("batch", max=4), 1: Dim("length", max=32)}
    kernel = agree(model, ids, dynamic_shapes=(extents,))
    assert "remark" not in kernel.explain(), kernel.explain()
    check(pickle.loads(pickle.dumps(kernel)), model, ids[:1, :1])
    assert len(kernel.ir()) < 200_000 and "dense_resource" not in kernel.ir()


def arguments_are_nested_as_in_jax():
    def function(pair, named, scale):
        return {"b": pair[0] - pair[1] * scale, "a": named["z"] / named["y"], "none": None}

    x, y = draw(3), draw(3)
    kernel = agree(function, (x, y), {"z": x, "y": jnp.asarray(y), "x": None}, 2.0)
    check(kernel, function, (y, x), {"x": None, "y": x, "z": y}, 0.5)
    assert (kernel((x, y), scale=1.0, named={"y": y, "z": x, "x": None})[1] == x - y).all()
    text = logos.export_jax(lambda signal: signal @ y, jax.ShapeDtypeStruct((3,), np.float32))
    assert 'logos.name = "signal"' in text
    np.testing.assert_allclose(logos.compile(text)(x), x @ y, 1e-5)


def control_flow():
    w = draw(4, 4) / 2

    def function(xs, n):
        step = jax.jit(lambda h, x: (jnp.tanh(h @ w + x), h.sum()))
        return (
            lax.scan(step, xs[0], xs),
            lax.scan(step, xs[0], xs, reverse=True),
            lax.scan(step, xs[0], xs[:3], reverse=True),
            lax.fori_loop(0, n, lambda i, h: h * 0.5 + xs[i], xs[1]),
            jax.vmap(lambda x: lax.while_loop(lambda v: v < 9, lambda v: 2 * v + 1, x))(abs(xs[2])),
            lax.switch(n, [jnp.sin, lambda x: x, lambda x: x @ w], xs[3]),
            jax.grad(lambda x: jax.checkpoint(jax.nn.silu)(x @ w).sum())(xs[4]),
        )

    xs = draw(60, 4)
    kernel = agree(function, xs, 5)
    for n in (-1, 0, 1):
        check(kernel, function, xs, n)


def indices_may_be_out_of_range():
    def function(x, i):
        return (
            x[i],
            x.at[i].get(mode="fill", fill_value=7),
            jnp.take(x, i, axis=1, mode="clip"),
            x[i[:, None], i[:2], 1:],
            jnp.take_along_axis(x, abs(i[None, None]) % 3, 2),
            jax.vmap(lambda row, start: lax.dynamic_slice(row, (start, 1), (2, 2)))(x[:4], i),
            x.at[i].set(1.0),
            x.at[i, 1].add(x[:4, 0]),
            x.at[:, i].max(0.5, mode="clip"),
            x.at[1:3, ::2].multiply(2),
            lax.dynamic_slice(x, (i[0], i[1], i[2]), (2, 4, 1)),
            lax.dynamic_update_slice(x, -x[:2, :, :1], (i[3], 0, i[1])),
        )

    agree(function, draw(5, 4, 3), np.array([1, -2, 9, -9], np.int32))


def layers_and_layouts():
    def function(x, k):
        same = partial(lax.conv_general_dilated, dimension_numbers=("NHWC", "HWIO", "NHWC"))
        pool = partial(lax.reduce_window, x, window_dimensions=(1, 3, 2, 1), padding="SAME")
        return (
            same(x, k, (2, 1), "SAME"),
            same(x, k[:, :, :2], (1, 1), "VALID", rhs_dilation=(2, 1), feature_group_count=2),
            lax.conv_transpose(x, k, (2, 2), "SAME"),
            pool(-jnp.inf, lax.max, window_strides=(1, 2, 2, 1)),
            pool(0.0, lax.add, window_strides=(1, 1, 2, 1)),
            lax.pad(x, x[0, 0, 0, 0], ((0, 0, 0), (1, -2, 1), (-1, 2, 0), (0, 0, 2))),
            jnp.einsum("nhwc,hkco->nokw", x[:, :3], k),
            jnp.stack([x, x[::-1]], 2).swapaxes(0, 3)[1::2],
            jnp.tile(jnp.roll(x, 2, 1), (1, 2, 1, 1)),
            x.astype(jnp.bfloat16) @ k[0, 0].astype(jnp.bfloat16),
            (
                x.argmax(1),
                x.min((0, 2)),
                x[0].prod(0),
                (x > 0).all(3),
                lax.cumsum(x, 2, reverse=True),
            ),
        )

    agree(function, draw(2, 6, 5, 4), draw(3, 2, 4, 6))


def special_values():
    def function(x, a, b):
        return (
            *(x.astype(dtype) for dtype in (np.int32, np.uint8, bool)),
            (jnp.sign(x), jnp.round(x), lax.round(x), jnp.cbrt(x), x**-2, jnp.maximum(x, 1), x % 2),
            (jax.nn.sigmoid(x), jax.nn.softplus(x), jnp.clip(x, -1, 2), jnp.isfinite(x)),
            (lax.div(a, b), lax.rem(a, b), a // b, a << b, a >> b, lax.shift_right_logical(a, b)),
            (a.astype(np.uint32) >> 3, ~a ^ b, a**3, lax.bitcast_convert_type(x, np.int32)),
        )

    x = np.array([np.nan, np.inf, -np.inf, 3e9, -2.5, 0.5, 300, -0.0], np.float32)
    agree(function, x, *np.array([[7, -7, -(2**31), 5, -5, 9], [2, 2, -1, 0, 40, -4]], np.int32))


def zeros_and_nans_are_ordered():
    def function(x, edges):
        return lax.top_k(x, 7), jnp.searchsorted(edges, x, side="right", method="compare_all")

    x = np.array([-0.0, -np.nan, 0, 1, np.nan, -0.0, -np.inf, -1], np.float32)
    agree(function, x, np.array([-1, 0, 2, np.nan], np.float32))


def complex_values_stay_inside():
    turns = np.exp(1j * draw(4)).astype(np.complex64)

    def function(x):
        z = lax.complex(x[:, :4], x[:, 4:]) * turns
        return (
            (z / (z[0].conj() + 9j)).imag,
            abs(z @ x[:, :4].T),
            jnp.fft.irfft(jnp.fft.rfft(x) * 1j),
        )

    agree(function, draw(3, 8))


def a_scan_has_any_length():
    def function(xs):
        return lax.scan(lambda h, x: (h / 2 + x, h), jnp.zeros(2), xs)

    kernel = agree(function, draw(3, 2), dynamic_shapes=({0: Dim("steps", max=9)},))
    check(kernel, function, draw(9, 2))


def refusals_name_the_line():
    def function(x):
        return jnp.linalg.cholesky(x)

    line = f"jax-functions.py:{function.__code__.co_firstlineno + 1}: error: "
    assert line + "cannot compile cholesky" in refusal(logos.from_jax, function, draw(2, 2))
    noisy = refusal(logos.from_jax, lambda x: x + jax.random.normal(jax.random.key(0)), draw(2))
    assert "random numbers" in noisy
    assert "cannot trace" in refusal(logos.from_jax, lambda x: x if x > 0 else -x, draw())
    for entry in 3, {1: Dim("n")}:
        assert "of example 0" in refusal(logos.from_jax, jnp.sin, draw(2), dynamic_shapes=(entry,))
    assert "needs an array" in refusal(logos.from_jax, jnp.sin, "text")


a_transformer_scans_its_layers()
arguments_are_nested_as_in_jax()
control_flow()
indices_may_be_out_of_range()
layers_and_layouts()
special_values()
zeros_and_nans_are_ordered()
complex_values_stay_inside()
a_scan_has_any_length()
refusals_name_the_line()
pages.run_python("docs/importing.md")
