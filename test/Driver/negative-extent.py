# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Damaged bytecode can hold a type that text cannot, and the error names it."""

from pathlib import Path

from runs import call, write

TYPE = "tensor<53x7xf32>"
program = write("p.mlir", f"func.func @main(%x: {TYPE}) -> {TYPE} {{ return %x : {TYPE} }}")
call(program, "--emit-bytecode", "-o=p.mlirbc", tool="logos-opt")

# The extents, as MLIR's signed varints.
whole, extents = Path("p.mlirbc").read_bytes(), bytes([213, 29])
assert whole.count(extents) == 1
Path("p.mlirbc").write_bytes(whole.replace(extents, bytes([211, 29])))
assert "'tensor<-53x7xf32>' has a negative extent" in call("p.mlirbc", status=1).stderr
