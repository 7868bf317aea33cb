# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Activations stay on the device, and what the host does is listed."""

import re
from pathlib import Path

import numpy as np
import tensix_model
from encoder_stack import Stack
from generics import Function
from numpy.testing import assert_array_equal
from runs import call, relative_error, write
from tensix_cases import CASES, CHIPS, draw
from tensix_programs import lower, refusal

import logos

rng = np.random.default_rng(20)


def list_steps(kernel):
    return re.findall(r"([a-z]+)[_\d]*", re.search(r"(?m)^  run +(.*)", kernel.explain())[1])


def a_layer_stays_on_the_device():
    for chip, norms_first, tokens in zip(CHIPS, (False, True), (64, 45), strict=True):
        stack = Stack(2, tokens=tokens, norms_first=norms_first)
        x, *weights = stack.draw(rng, realistic=True)
        kernel = logos.compile(stack.text(), "tensix", arch=chip, bind=dict(enumerate(weights, 1)))
        assert relative_error(kernel(x), stack.evaluate([x, *weights])) < 4e-3
        first, *launches, last = list_steps(kernel)
        assert (first, last) == ("tilize", "untilize"), kernel.explain()
        assert set(launches) <= {"matmul", "rows", "map"} and len(launches) <= 2 * 12, launches
        # Each softmax and each norm.
        assert launches.count("rows") == 2 * 3, launches

        times = re.findall(r"([\d.]+) us", kernel.explain())
        *own, total, copies = map(float, times)
        assert copies > 15 and abs(sum(own) + copies - total) < 0.05 * len(times)
        assert abs(1e6 * kernel.modelled_seconds - total) < 0.1


def the_grid_and_the_unpacker_change_no_bit():
    case = CASES["layer"]

    def run(**knobs):
        kernel = logos.compile(case.text, "tensix", k_block=64, packer="No", **knobs)
        grids = re.findall(r"grid +(\d+)x(\d+)", kernel.explain())
        return kernel(*case.arguments), np.max(np.array(grids, int), 0)

    wanted, _ = run()
    found, largest = run(grid="2x1", unpack="Halves")
    assert_array_equal(found, wanted)
    assert list(largest) == [2, 1]
    assert "does not fit wormhole" in refusal(case.text, arch="wormhole", grid="9x7")
    for grid in ("8", "-1x2"):
        assert "invalid grid" in refusal(case.text, grid=grid)


def wormhole_never_unpacks_words_to_dst():
    for name in ("layer", "held_integers", "rows"):
        assert "unpack_to_dst" not in lower(CASES[name].text, "arch=wormhole k-block=32"), name
    grids = re.findall(r"grid\((\d+), (\d+)\)", lower(Stack(1, 512, 512).text(), "arch=wormhole"))
    assert (np.array(grids, int) <= [8, 7]).all() and max(grids) >= ("8", "6")

    # What would lose bits, or be undefined, is said.
    flags = [write("p.mlir", CASES["held_sums"].text), "--target=tensix", "--arch=wormhole"]
    assert call(*flags, "--k-block=32").stderr == ""
    flags += ["--k-block=32", "--packer=InLocalMemory"]
    assert "cut to 11 bits" in call(*flags).stderr
    assert "calls undefined" in call(*flags, "--reload=Exact").stderr


def formats_round_as_the_model_does():
    a, b = draw(1, 40, 70), draw(2, 70, 50)
    f = Function()
    text = f.finish(f.contract("ij,jk->ik", f.argument(a.shape), f.argument(b.shape)))
    knobs = {"fidelity": "HiFi2", "packer": "No", "k_block": 32, "dst": "f32", "partial": "f32"}
    knobs |= {"reload": "Exact", "arch": "wormhole"}
    for formats in ({"weights": "bfp4_b"}, {"activations": "bf16"}, {"activations": "bfp8_b"}):
        wanted = tensix_model.matmul(a, b, output="f32", **knobs | formats)
        assert_array_equal(logos.compile(text, "tensix", **knobs | formats)(a, b), wanted)
        for target in ("cpu", "cuda-emulated", "reference"):
            flags = [f"--{name}={value}" for name, value in formats.items()]
            done = call(write("p.mlir", text), f"--target={target}", *flags, status=1)
            assert "cannot run" in done.stderr, done.stderr


def the_host_gathers_and_masks():
    case = CASES["host_work"]
    ids, table, keep = case.arguments
    kernel = logos.compile(case.text, "tensix", bind={1: table})
    rows = table[ids].astype("f8")
    assert relative_error(kernel(ids, keep), np.where(keep, rows @ rows.T, -1e4)) < 1e-4
    assert len(re.findall("place +on the host", kernel.explain())) == 2
    assert "contract" not in re.search(r"(?s)plan 0.*?on the host", kernel.explain())[0]
    # The lowered program runs too, with the host's work in it.
    stored = logos.compile(lower(case.text), "tensix")
    assert_array_equal(stored(ids, table, keep), kernel(ids, keep))
    try:
        kernel(ids + 40, keep)
        raise AssertionError("it gathered past the table")
    except logos.Error as error:
        assert "out-of-bounds" in str(error), error


def a_statistic_is_repeated_along_its_row():
    for shape, spec in [((40, 50), "ij->i"), ((50,), "j->")]:
        f, x = Function(), draw(3, *shape)
        top = f.reduce("maximumf", spec, f.argument(shape), "0xFF800000")
        text = f"linalg.broadcast ins({top.name} : {top.type}) outs({f.empty(shape, 'f32').name}"
        repeated = f.emit(f"{text} : $type) dimensions = [{len(shape) - 1}]", shape, "f32")
        found = logos.compile(f.finish(repeated), "tensix")(x)
        assert_array_equal(found, np.broadcast_to(x.max(-1, keepdims=True), shape))


def positions_that_a_computed_constant_scales_stay_on_the_host():
    f = Function()
    positions, base = f.argument((9,), "i32"), f.argument((9,))
    scale = f.reduce("maximumf", "i->", base, "0xFF800000")
    body = """%x = arith.sitofp %a : i32 to f32; %q = arith.divf %x, %b : f32;
        %r = math.ceil %q : f32"""
    text = f.finish(f.generic("i,->i", [positions, scale], "f32", body))
    kernel = logos.compile(text, "tensix", bind={1: np.full(9, 3, "f4")})
    assert list_steps(kernel) == ["host"], kernel.explain()
    assert_array_equal(kernel(np.arange(9, dtype="i4")), np.ceil(np.arange(9) / 3))


def the_host_folds_no_floats():
    for element in ("f64", "f16"):
        f = Function()
        text = f.finish(f.reduce("mulf", "ij->i", f.argument((4, 8), element), 1.0))
        assert "Tensix" in refusal(text), element


def an_assertion_stays_text():
    f = Function()
    body = r"""%zero = arith.constant 0 : i32; %holds = arith.cmpi sge, %a, %zero : i32;
        cf.assert %holds, "\22), print(1) \\ \0A\C3\A9"; %r = arith.addi %a, %a : i32"""
    text = f.finish(f.generic("i->i", [f.argument([8], "i32")], "i32", body))
    call(write("p.mlir", text), "--target=tensix", "-o", ".", tool="logos-compile")
    source = Path("f_launcher.py").read_text()
    assert r'"\x22), print(1) \x5C \x0A' in source
    compile(source, "f_launcher.py", "exec")


a_layer_stays_on_the_device()
the_grid_and_the_unpacker_change_no_bit()
wormhole_never_unpacks_words_to_dst()
formats_round_as_the_model_does()
the_host_gathers_and_masks()
a_statistic_is_repeated_along_its_row()
positions_that_a_computed_constant_scales_stay_on_the_host()
the_host_folds_no_floats()
an_assertion_stays_text()
