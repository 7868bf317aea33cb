# RUN: %python %s
"""Sorts, running folds and scatters have NumPy's bits by every method and on any threads."""

from dataclasses import replace

import aot
import numpy as np
from line_ops import SMALL, Cumulate, Scatter, Sort, check, draw_awkward, resize, shrink, spell
from runs import call, judge, refusal, save, write

import logos

rng = np.random.default_rng(0)

# With what `--explain` says on five threads.
LARGE = [
    (Sort((40_001,), "f32", 0), "by digits, in 8 parts"),
    (Sort((9_001, 2), "i64", 0, True, 5000), "by digits, in 8 parts"),
    (Sort((100_003,), "f32", 0, True, 10), "a heap, in 8 parts"),
    (Sort((400, 100), "i32", 1), "merging"),
    (Cumulate((301, 1001), "f32", 1, "Add"), "4 at a time"),
    (Cumulate((1001, 301), "f32", 0, "Add"), "at a time"),
    (Scatter((50, 70), "f32", 0, (5000, 1), "Add"), "at a time"),
    (Scatter((50, 70), "f32", 0, (500, 70), "Add"), "1 at a time"),
    (Scatter((300, 20), "f32", 1, (300, 100)), "1 at a time"),
]


def run(case, kernel):
    arguments = case.draw(rng)
    before = [each.tobytes() for each in arguments]
    check(case, arguments, kernel(*arguments))
    assert before == [each.tobytes() for each in arguments], case


def every_method_agrees():
    for case in SMALL:
        for target in ("cpu", "reference"):
            run(case, logos.compile(case.text(), target=target))
    for case, method in LARGE:
        run(case, logos.compile(case.text()))
        kernel = logos.compile(case.text(), threads=5)
        assert method in kernel.explain() and "sharing" in kernel.explain(), kernel.explain()
        run(case, kernel)


def extents_may_be_dynamic():
    for case in SMALL[1:4] + SMALL[10:12] + SMALL[19:22] + [case for case, _ in LARGE[::2]]:
        kernel = logos.compile(case.text("bounded"), threads=3)
        for each in (case, shrink(case), shrink(shrink(case))):
            run(each, kernel)
        assert kernel.specialize(*case.draw(rng)) is kernel.specialize(*shrink(case).draw(rng))
    long = LARGE[0][0]
    kernel = logos.compile(long.text("bounded"), threads=4)
    for length in (0, 1, 3, 600):
        run(replace(long, shape=(length,)), kernel)
    for case in (SMALL[2], SMALL[10], SMALL[21]):
        run(case, logos.compile(case.text(dynamic=True)))
    for dynamic in (True, "bounded"):
        text = refusal(logos.compile(SMALL[3].text(dynamic)), np.zeros((2, 2), np.float16))
        assert "too short" in text or "sort_c3" in text, text
        x, positions, updates = SMALL[20].draw(rng)
        refusal(logos.compile(SMALL[20].text(dynamic)), x, positions[1:], updates)


def a_library_loops_over_lines():
    text = Sort((5, 77), "f32", 1, True, 3).text().replace("<5x", "<?x")
    library, case = aot.build_library(write("rows.mlir", text)), Sort((13, 77), "f32", 1, True, 3)
    (x,), results = case.draw(rng), (np.empty((13, 3), np.float32), np.empty((13, 3), np.int64))
    assert aot.invoke(library.logos_f, [x, *results], 13) == 0
    check(case, [x], results)
    mixed = write("mixed.mlir", Cumulate((5,), "f32", 0, "Add").text(dynamic=True))
    assert "rows are mixed" in call(mixed, "-o", "out", status=1, tool="logos-compile").stderr


def positions_are_checked():
    for case, options in (
        (SMALL[18], {"target": "reference"}),
        (SMALL[18], {}),
        (SMALL[20], {}),
        (LARGE[6][0], {"threads": 2}),
    ):
        dynamic = "bounded" if case is SMALL[20] else False
        kernel, arguments = logos.compile(case.text(dynamic), **options), case.draw(rng)
        for wrong in (-1, case.shape[0], np.iinfo(arguments[1].dtype).min):
            arguments[1].flat[-2] = wrong
            assert "out-of-bounds" in refusal(kernel, *arguments), case


def the_tools_take_them():
    for case in (SMALL[3], SMALL[10], SMALL[20]):
        arguments, path = case.draw(rng), write("op.mlir", case.text())
        inputs = save(*arguments)
        call(path, *inputs, "--save-ir=saved.mlir")
        with np.errstate(all="ignore"):
            right = case.expect(*arguments)
        assert judge(["saved.mlir", *inputs], *right, own=True) == "PASS"
        wrong = np.roll(right[-1], 1, case.dim)
        assert judge([path, *inputs], *right[:-1], wrong) == "FAIL"
        error = call(path, "--target=tensix", status=1).stderr
        assert "op.mlir:2:" in error and "has no kernels for them" in error, error
        # The meaning of the plan dialect is what judges a quantised program.
        passes = "--convert-linalg-to-plan", "--convert-plan-to-linalg"
        bounded = write("bounded.mlir", case.text("bounded"))
        assert "plan." in call(bounded, passes[0], tool="logos-opt").stdout
        raised = call(path, *passes, tool="logos-opt").stdout
        run(case, logos.compile(raised, target="reference"))


def fold_extreme(shape, element, dim, test, fold, start):
    """An argmax or argmin as front ends write it. `test` defines %wins."""
    loops = [f"d{axis}" for axis in range(len(shape))]
    whole, kept = (
        f"affine_map<({', '.join(loops)}) -> ({', '.join(each)})>"
        for each in (loops, loops[:dim] + loops[dim + 1 :])
    )
    kinds = ", ".join('"reduction"' if loop == loops[dim] else '"parallel"' for loop in loops)
    x = spell(shape, element)
    best, places = (spell(shape[:dim] + shape[dim + 1 :], kind) for kind in (element, "i32"))
    return f"""func.func @f(%x: {x}) -> ({best}, {places}) {{
      %start = arith.constant dense<{start}> : {best}
      %none = arith.constant dense<-1> : {places}
      %r:2 = linalg.generic {{indexing_maps = [{whole}, {kept}, {kept}],
          iterator_types = [{kinds}]}} ins(%x : {x}) outs(%start, %none : {best}, {places}) {{
      ^bb0(%new: {element}, %old: {element}, %at: i32):
        %index = linalg.index {dim} : index
        %here = arith.index_cast %index : index to i32
        {test}
        %next = {fold} %new, %old : {element}
        %place = arith.select %wins, %here, %at : i32
        linalg.yield %next, %place : {element}, i32
      }} -> ({best}, {places})
      return %r#0, %r#1 : {best}, {places}
    }}"""


def an_argmax_in_linalg_is_reductions():
    select = "arith.select %wins,"
    nan_wins = """%beats = arith.cmpf ugt, %new, %old : f32
        %number = arith.cmpf ord, %old, %old : f32
        %wins = arith.andi %beats, %number : i1"""
    for shape, element, dim, test, fold, start, is_split in (
        ((300, 5), "f32", 1, nan_wins, select, "-3.0e38", True),
        ((3, 100, 2), "f16", 0, "%wins = arith.cmpf olt, %new, %old : f16", select, "1.0", True),
        (
            (300, 4),
            "f32",
            1,
            "%wins = arith.cmpf ogt, %new, %old : f32",
            "arith.maximumf",
            0.5,
            True,
        ),
        ((70,), "i8", 0, "%wins = arith.cmpi sgt, %new, %old : i8", select, "-128", True),
        ((90, 3), "i64", 1, "%wins = arith.cmpi slt, %new, %old : i64", "arith.minsi", "0", True),
        # The last of equal elements wins.
        ((90, 3), "i8", 1, "%wins = arith.cmpi sge, %new, %old : i8", select, "0", False),
    ):
        text, x = (
            fold_extreme(shape, element, dim, test, fold, start),
            draw_awkward(rng, shape, element),
        )
        kernel = logos.compile(text)
        assert ("reduce" in kernel.explain()) == is_split, kernel.explain()
        for got, right in zip(kernel(x), logos.compile(text, target="reference")(x), strict=True):
            np.testing.assert_array_equal(got, right, text)


def search(queries, rows, depth, element, kept, transposed=False, also=False):
    """The best scores of each query. `also` returns all of them too."""
    total = "i32" if element == "i8" else "f32"
    shape, dim = ((rows, queries), 0) if transposed else ((queries, rows), 1)
    scores, values, places = (
        f"tensor<{'x'.join(map(str, each))}x{kind}>"
        for each, kind in (
            (shape, total),
            *((resize(shape, dim, kept), kind) for kind in (total, "i64")),
        )
    )
    q, stored = f"tensor<{queries}x{depth}x{element}>", f"tensor<{rows}x{depth}x{element}>"
    results = f"{values}, {places}" + f", {scores}" * also
    return f"""func.func @f(%q: {q}, %rows: {stored}) -> ({results}) {{
      %zero = arith.constant dense<{"0" if total == "i32" else "0.0"}> : {scores}
      %s = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
          affine_map<(m, n, k) -> (n, k)>,
          affine_map<(m, n, k) -> ({"n, m" if transposed else "m, n"})>]
          ins(%q, %rows : {q}, {stored}) outs(%zero : {scores}) -> {scores}
      %v, %p = logos.sort %s dimension({dim}) descending : {scores} -> {values}, {places}
      return %v, %p{", %s" * also} : {results}
    }}"""


def a_scan_keeps_only_its_best():
    for queries, rows, depth, element, kept, transposed, threads in (
        (1, 1003, 70, "i8", 10, False, 1),
        (1, 40_005, 64, "i8", 10, False, 2),
        (3, 30_001, 64, "i8", 1, True, 3),
        (2, 9_000, 67, "f32", 5, False, 2),
    ):
        dtype = np.int8 if element == "i8" else np.float32
        q, stored = (rng.integers(-1, 2, (n, depth)).astype(dtype) for n in (queries, rows))
        scores = q.astype(np.int32) @ stored.astype(np.int32).T
        scores = scores.T if transposed else scores
        scores = scores.astype(np.int32 if element == "i8" else np.float32)
        case = Sort(scores.shape, element, int(not transposed), True, kept)
        for also in (False, True):
            text = search(queries, rows, depth, element, kept, transposed, also)
            kernel = logos.compile(text, threads=threads)
            assert ("scores are not stored" in kernel.explain()) != also, kernel.explain()
            check(case, [scores], kernel(q, stored)[:2])


for test in (
    every_method_agrees,
    extents_may_be_dynamic,
    a_library_loops_over_lines,
    positions_are_checked,
    the_tools_take_them,
    an_argmax_in_linalg_is_reductions,
    a_scan_keeps_only_its_best,
):
    print(test.__name__, flush=True)
    test()
