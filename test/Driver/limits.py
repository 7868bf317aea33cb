# UNSUPPORTED: asan
# AddressSanitizer reserves terabytes of addresses, so there can be no cap.
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""What is too large or malformed is refused with its numbers, in 8 GiB of address space."""

import limited
import numpy as np
from products import Product
from runs import save, write

GIB = 1 << 30
TEMPORARY = """func.func @f(%x: f32, %i: index) -> f32 {
  %empty = tensor.empty() : tensor<SIZExf32>
  %full = linalg.fill ins(%x : f32) outs(%empty : tensor<SIZExf32>) -> tensor<SIZExf32>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %full[%c0] : tensor<SIZExf32>
  return %first : f32
}"""


def identity(shape):
    kind = f"tensor<{shape}xf32>"
    return f"func.func @f(%x: {kind}) -> {kind} {{ return %x : {kind} }}"


def refuse(text, *flags, says, tool="logos-run"):
    done = limited.run([tool, write("p.mlir", text), *flags])
    assert done.returncode == 1 and says in done.stderr, (flags, done.stderr)


too_many = f"spans {2**66} bytes, but the limit is 2^44"
square = identity(f"{2**32}x{2**32}")
for target in ("cpu", "tensix", "cuda"):
    refuse(square, f"--target={target}", says=f"p.mlir:1:14: error: 'tensor<{2**32}x")
    refuse(square, f"--target={target}", "-o", "out", says=too_many, tool="logos-compile")
refuse(identity(f"{2**32}x0x{2**32}"), says=too_many)
refuse(identity("?x?"), f"--extents={2**22}", says=f"spans {2**46} bytes")
refuse(TEMPORARY.replace("SIZE", str(2**42 + 1)), says="p.mlir:2:12: error:")
refuse(TEMPORARY.replace("SIZE", str(2**42)), says="error: the program ran out of memory")

no_bits = """func.func @f(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i0
  %q = arith.divsi %i, %i : i0
  %y = arith.sitofp %q : i0 to f32
  return %y : f32
}"""
for target in ("cpu", "reference", "tensix", "cuda-emulated"):
    refuse(no_bits, f"--target={target}", says="p.mlir:2:8: error: 'i0' has integers of no bits")

# Each array fits, but not all of them.
needs = f"needs {5 * GIB} bytes for its arguments and {5 * GIB} for its results"
for flags in ([], ["--sweep"], ["--max-error=1"], ["--target=tensix"]):
    refuse(identity(5 * GIB // 4), *flags, says=needs)
refuse(identity(5 * GIB // 4), "--max-error=1", "-o", "out", says=needs, tool="logos-compile")
refuse(identity(3 * GIB // 4), "--check", says="and as many again to check them")

product = Product(3, 5, 7).text()
inputs = save(np.ones((3, 7), "f"), np.ones((7, 4), "f"))
refuse(product, *inputs, says="(7, 4)")
refuse(product, inputs[0], says="needs an --input for each of its 2 argument(s), but got 1")
refuse(product, "--packer=yes", says="expected one of No, InLocalMemory, IntoTheOutput")
refuse(product, "--fidelty=lofi", says="knobs are --target --threads --arch --tier")
refuse(product.replace("func.func", "func.func private"), says="has no public function")
for tool in ("logos-run", "logos-opt"):
    refuse(product[: len(product) // 2], says="p.mlir:", tool=tool)
    refuse("module {" * 200_000, says="error:", tool=tool)
refuse(Product(64, 64, 2**17).text(), "--target=tensix", f"--k-block={2**17}", says="bytes of L1")
