# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
# RUN: cd %source && %python -m pages docs/saving.md
"""Kernels of every kind come back from a file and from a pickle, and a bad file is an error."""

import copy
import json
import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import matmul
import numpy as np
from ml_dtypes import bfloat16
from runs import refusal

import logos
from logos import _archive, _core

rng = np.random.default_rng(0)
FILE = Path("kernel.logos")


def draw(*shape):
    return rng.standard_normal(shape, np.float32)


def write_layer(rows, k, n, attributes=""):
    a, w, c = f"tensor<{rows}x{k}xf32>", f"tensor<{k}x{n}xf32>", f"tensor<{rows}x{n}xf32>"
    return f"""func.func @layer(%a: {a} {attributes}, %w: {w}) -> {c} {{
  %first = arith.constant 0 : index
  %rows = tensor.dim %a, %first : {a}
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty({"%rows" * (rows == "?")}) : {c}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {c}) -> {c}
  %c = linalg.matmul ins(%a, %w : {a}, {w}) outs(%zeros : {c}) -> {c}
  return %c : {c}
}}"""


@contextmanager
def compiling(expected):
    """Checks whether anything is compiled inside."""
    with patch.object(logos._code, "showing", wraps=logos._code.showing) as showing:
        yield
    assert any(each.args == ("compiling",) for each in showing.mock_calls) == expected


def round_trip(kernel, *arguments, is_cached=True):
    """Returns what was loaded. Every way back gives the same bits."""
    right = kernel(*arguments)
    kernel.save(FILE)
    with compiling(not is_cached):
        loaded = logos.load(FILE)
        assert np.array_equal(loaded(*arguments), right)
    with compiling(True):
        assert np.array_equal(logos.load(FILE, recompile=True)(*arguments), right)
    assert np.array_equal(pickle.loads(pickle.dumps(loaded))(*arguments), right)
    assert type(loaded) is type(kernel) and loaded.measured_error == kernel.measured_error
    assert loaded.explain() == kernel.explain() or not is_cached
    return loaded


def read_root():
    return _archive.open_archive(_archive.Source(FILE, lambda data: data))[0]


def rewrite(change):
    """Changes the manifest's root, as another machine or release would have written it."""
    root, chunks = _archive.open_archive(_archive.Source(FILE.read_bytes(), lambda data: data))
    with FILE.open("wb") as file:
        writer = _archive.Writer(file)
        for chunk in chunks:
            writer.add(chunk.read())
        writer.finish(json.loads(change(json.dumps(root))))


def weights_are_as_they_were_bound():
    a = draw(4, 1024)
    for given in draw(1024, 1536), draw(1536, 1024).astype(bfloat16).astype(np.float32).T:
        weights = given.copy(order="K")
        kernel = logos.compile(write_layer(4, 1024, 1536), bind={1: weights})
        weights[:] = 0
        np.testing.assert_allclose(round_trip(kernel, a)(a), a @ given, atol=1e-3)
        assert FILE.stat().st_size < 1.05 * given.nbytes

    kernel = logos.compile(write_layer(4, 1024, 1536), bind={1: draw(1024, 1536)}, weights="i4")
    loaded = round_trip(kernel, a)
    assert read_root()["code"]["packed"] is not None and "plan.nest" in loaded.ir("logos-fuse")
    # The file may be replaced, even by the kernel itself, but a write in place is noticed.
    loaded.save(FILE)
    loaded.save(FILE)
    loaded = logos.load(FILE)
    FILE.write_bytes(b"")
    assert np.array_equal(loaded(a), kernel(a))
    assert "since it was opened" in refusal(loaded.save, "other.logos")


def every_kind_of_kernel():
    a, w = draw(32, 64), draw(64, 32)
    static, dynamic = write_layer(32, 64, 32), write_layer("?", 64, 32)
    round_trip(logos.compile(static), a, w)
    round_trip(logos.compile(static, "reference", bind={1: w}), a)
    round_trip(logos.compile(static, "tensix", bind={1: w}, k_block=32), a, is_cached=False)
    chosen = logos.compile(static, "tensix", bind={1: w}, samples={0: a}, max_error=0.2)
    round_trip(chosen, a, is_cached=False)

    bounded = write_layer("?", 64, 32, "{logos.bounds = array<i64: 40>}")
    loaded = round_trip(logos.compile(bounded, bind={1: w}), a)
    with compiling(False):
        np.testing.assert_allclose(loaded(a[:5]), a[:5] @ w, atol=1e-4)
    assert "assertion failed" in refusal(loaded, draw(41, 64))

    kernel = logos.compile(dynamic, bind={1: w})
    np.testing.assert_allclose(copy.deepcopy(kernel)(a[:3]), a[:3] @ w, atol=1e-4)
    np.testing.assert_allclose(round_trip(kernel, a)(a[:7]), a[:7] @ w, atol=1e-4)
    round_trip(kernel.specialize(a[:2]), a[:2])
    round_trip(logos.compile(dynamic, bind={1: w}, max_error=1e-5), a)

    # Its constants are too large to keep an image of.
    table = draw(2100, 1024)
    constant = f"""func.func @f(%x: tensor<2100x1024xf32>) -> tensor<2100x1024xf32> {{
      %t = arith.constant dense<"0x{table.tobytes().hex()}"> : tensor<2100x1024xf32>
      %y = arith.addf %x, %t : tensor<2100x1024xf32>
      return %y : tensor<2100x1024xf32>
    }}"""
    logos.compile(constant).save(FILE)
    with compiling(False):
        assert np.array_equal(logos.load(FILE)(table), 2 * table)


def state_is_saved_as_it_is():
    add = logos.compile("""
    func.func @add(%x: tensor<4xi32>, %total: tensor<4xi32> {logos.state = 1})
        -> (tensor<4xi32>, tensor<4xi32>) {
      %sum = arith.addi %total, %x : tensor<4xi32>
      return %sum, %sum : tensor<4xi32>, tensor<4xi32>
    }""")
    x = np.ones(4, np.int32)
    add(x)
    other, same = copy.deepcopy(add), copy.copy(add)
    assert [each(x)[0] for each in (other, other, same, add)] == [2, 3, 2, 3]


def other_machines_compile_again():
    a, w = (rng.integers(-9, 9, shape).astype(np.float32) for shape in ((256, 256), (256, 256)))
    text = write_layer(256, 256, 256)
    best = _core.Recipe(text, "", "", {}).host_tiers[-1]
    foreign = "Avx2" if best.startswith("Neon") else "NeonI8mm"

    def load(expected, *, is_cached=False, **options):
        with compiling(not is_cached):
            loaded = logos.load(FILE, **options)
        assert expected in loaded.explain() and np.array_equal(loaded(a), a @ w)
        return loaded

    logos.compile(text, bind={1: w}, tier="scalar", threads=1).save(FILE)
    assert "sharing" not in load("Scalar", is_cached=True).explain()
    load(best, tier=best)
    with patch.dict(os.environ, LOGOS_TIER=best):
        load(best)
    if len(os.sched_getaffinity(0)) > 1:
        assert "sharing" in load("Scalar", threads=2).explain()
    # A process that has compiled nothing takes the machine code too.
    script = f"import logos; logos._core.Recipe.compile = None; logos.load('{FILE}')"
    subprocess.run([sys.executable, "-c", script], check=True)
    rewrite(lambda root: root.replace('"Scalar"', f'"{foreign}"'))
    load(best)
    assert foreign in refusal(logos.load, FILE, tier=foreign)

    # The program itself names the tier.
    named = f'module attributes {{logos.tier = "{foreign}"}} {{ {text} }}'
    logos.compile(named, bind={1: w}, tier="scalar").save(FILE)
    rewrite(lambda root: root.replace(', "tier": "Scalar"', ""))
    load(best)


def bad_files_are_errors():
    kernel = logos.compile(matmul.program(2, 2, 2, "f32"), bind={1: draw(2, 2)})
    kernel.save(FILE)
    whole = FILE.read_bytes()
    for at in {*range(32), *range(0, len(whole), 97), *range(len(whole) - 32, len(whole))}:
        flipped = whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]
        for bad in whole[:at], flipped:
            said = refusal(logos.load, bad)
            assert "is damaged" in said or at < 16, said
    assert "is damaged" in refusal(logos.load, whole + b"\0")
    said = refusal(logos.load, whole[:8] + b"\2" + whole[9:])
    assert "has version 2" in said and "up to version 1" in said, said
    assert "not a saved kernel" in refusal(logos.load, pickle.dumps(kernel))
    assert "cannot read" in refusal(logos.load, "absent.logos")
    assert "cannot read" in refusal(logos.load, ".")
    assert "a path" in refusal(logos.load, 0)
    for old, new in ('"static"', '"later"'), ("[2, 2]", "[3, 2]"), ('"code"', '"other"'):
        FILE.write_bytes(whole)
        rewrite(lambda root, old=old, new=new: root.replace(old, new))
        assert "not valid" in refusal(logos.load, FILE)


def large_files_are_packed_where_they_lie():
    w, x = draw(1025, 1024), draw(1, 1025)
    kernel = logos.compile(write_layer(1, 1025, 1024), bind={1: w})
    kernel.save(FILE)
    with _archive.Source(FILE, None).lend() as lent, suppress(BlockingIOError):
        os.close(os.open(FILE, os.O_WRONLY | os.O_NONBLOCK))
        assert lent is None, "a writer has to wait"
    loaded = [logos.load(FILE)]
    # No one holds a lease now, and none is granted while this is open.
    with os.fdopen(os.open(FILE, os.O_RDWR | os.O_NONBLOCK), "r+b") as file:
        loaded.append(logos.load(FILE))
        file.seek(1 << 21)
        file.write(b"other bytes")
    assert "is damaged" in refusal(logos.load, FILE)
    FILE.write_bytes(b"")
    assert all(np.array_equal(each(x), kernel(x)) for each in loaded)


def a_save_is_whole_or_absent():
    text, w = write_layer(1, 1024, 512), draw(1024, 512)
    kernel = logos.compile(text, bind={1: w})
    FILE.write_bytes(b"earlier")
    FILE.chmod(0o600)
    Path("link").symlink_to(FILE)
    before, limits = set(Path().iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    assert "cannot write" in refusal(kernel.save, FILE)
    assert "cannot write" in refusal(kernel.save, "new.logos")
    without_copy = logos.compile(text, bind={1: w})
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert np.array_equal(without_copy(w.T[:1]), kernel(w.T[:1]))
    assert "TMPDIR" in refusal(without_copy.save, FILE)
    with patch.object(tempfile, "TemporaryFile", None):
        assert "savable" in refusal(logos.compile(text, bind={1: w}, savable=False).save, FILE)
    assert "cannot write" in refusal(kernel.save, "absent/kernel.logos")
    assert "cannot write" in refusal(kernel.save, ".")
    assert FILE.read_bytes() == b"earlier" and set(Path().iterdir()) == before

    kernel.save("link")
    assert Path("link").is_symlink() and FILE.stat().st_mode & 0o777 == 0o600
    logos.load(FILE)


weights_are_as_they_were_bound()
every_kind_of_kernel()
state_is_saved_as_it_is()
other_machines_compile_again()
bad_files_are_errors()
large_files_are_packed_where_they_lie()
a_save_is_whole_or_absent()
