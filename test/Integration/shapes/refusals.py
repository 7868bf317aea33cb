# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %S/Inputs
"""logos-compile refuses a `?` whose rows a block would get wrong, and names it."""

import sys
from pathlib import Path

from dynamic import Dynamic, product
from runs import call, write

inputs = Path(sys.argv[1])
REDUCED, MIXED = "it is reduced", "its rows are mixed"
REPEATED = "every block would repeat a side effect"
OBSERVED = "a row depends on its position or on the number of rows"


def refuses(text, argument, dimension, reason, *flags):
    error = call(write("p.mlir", text), "-o", "out", *flags, tool="logos-compile", status=1).stderr
    wanted = f"error: dimension {dimension} of argument {argument} cannot be '?' in a library: "
    assert error.startswith("p.mlir:") and wanted + reason in error, error
    assert not Path("out").exists()


refuses(product("mk,kn->mn", ["?", "?"], ["?", 4]), 0, 1, REDUCED)
refuses(product("mk,kn->mn", [2, 4], ["?", 4]), 1, 0, REDUCED)
refuses(product("mk,mk->m", [2, 4], ["?", 4]), 1, 0, "it must equal a fixed extent")
refuses(
    product("mk,kn->mn", [2, 4], [4, "?"]), 1, 1, "the argument is stationary", "--stationary=1"
)
refuses((inputs / "encoder.mlir").read_text(), 0, 1, "")
for entry, reason in (
    ("views", MIXED),
    ("range", "its rows are not known to stay apart"),
    ("buffers", "every block would write to the memref argument 0"),
    ("cast", "it must equal a fixed extent"),
):
    refuses((inputs / "idioms.mlir").read_text(), 0, 0, reason, f"--entry={entry}")

f = Dynamic()
x = f.argument(["?", 4])
refuses(f.finish(f.contract("ik,jk->ij", x, x)), 0, 0, MIXED)

READ = "%r = tensor.extract %arg0[%j] : tensor<?xi64>"
for body, reason in (
    ("%r = arith.index_cast %i : index to i64", OBSERVED),
    ("%r = arith.index_cast $n : index to i64", OBSERVED),
    (f"%j = arith.subi $n, %i : index; {READ}", MIXED),
    (f"%j = arith.constant 0 : index; {READ}", MIXED),
    (f"%j = arith.index_cast %a : i64 to index; {READ}", MIXED),
):
    f = Dynamic()
    x = f.argument(["?"], "i64")
    body = "%i = linalg.index 0 : index; " + body.replace("$n", f.dim(x, 0))
    refuses(f.finish(f.generic("i->i", [x], "i64", body)), 0, 0, reason)

f = Dynamic()
x = f.argument(["?"], "i64")
body = "%m = memref.get_global @total : memref<i64>; "
body += "%r = memref.atomic_rmw addi %a, %m[] : (i64, memref<i64>) -> i64"
total = 'memref.global "private" @total : memref<i64> = dense<0>\n'
refuses(total + f.finish(f.generic("i->i", [x], "i64", body)), 0, 0, REPEATED)

# The same holds for an effect that no row takes part in, wherever it is.
COUNT = """%m = memref.get_global @total : memref<i64>
%one = arith.constant 1 : i64
%old = memref.atomic_rmw addi %one, %m[] : (i64, memref<i64>) -> i64"""
CALL = "func.call @count() : () -> ()"
for effect, callee in (
    (COUNT, ""),
    (CALL, f"func.func private @count() attributes {{no_inline}} {{ {COUNT}\nreturn }}"),
    (CALL, "func.func private @count()"),
):
    f = Dynamic()
    x = f.argument(["?"], "i64")
    f.lines.append(effect)
    refuses(total + callee + "\n" + f.finish(x), 0, 0, REPEATED)

# The two have one shape, but keep a row in different places.
f = Dynamic()
x = f.argument(["?", 4])
flat = [
    f.emit(f"tensor.collapse_shape {y.name} [[0, 1]] : {y.type} into $type", ["?"], "f32")
    for y in (x, f.apply("arith.negf", "ij->ji", x))
]
refuses(f.finish(f.apply("arith.addf", "i,i->i", *flat)), 0, 0, MIXED)

f = Dynamic()
x = f.argument(["?"], "i4")
refuses(f.finish(x), 0, 0, "it is the last axis of 'tensor<?xi4>'")

# Each of these may be empty while the others are not, which doubles the blocks.
names = ", ".join(f"%x{i}" for i in range(20))
types = ", ".join(["tensor<?xf32>"] * 20)
arguments = ", ".join(f"%x{i}: tensor<?xf32>" for i in range(20))
many = f"func.func @main({arguments}) -> ({types}) {{ return {names} : {types} }}"
refuses(many, 12, 0, "20 extents are independent, and their sizes would make more than 4096")
