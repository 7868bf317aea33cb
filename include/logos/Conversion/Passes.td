//===- Passes.td - Passes from one dialect to another ------*- tablegen -*-===//

#ifndef LOGOS_CONVERSION_PASSES_TD
#define LOGOS_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertLogosToLinalgPass
    : Pass<"convert-logos-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lowers the logos dialect to its meaning";
  let description = [{
    Defines what a program computes, and so is the oracle for every back end.
    Knobs and addresses are ignored.

    A value becomes a signless tensor with one dimension for each run of digits
    that it depends on, ordered by axis name and then slowest first. Repeats and
    padding take no memory, and most moves emit nothing. `align`, `contract` and
    `accumulate` become one `linalg.generic`. Where a cut is ragged the body is
    guarded, so it never runs on padding.

    Where a foreign op or a signature has a logos type, it gets a tensor over all
    the digits of that type. An aligned pair has a leading dimension of 2, and
    holds 8-bit integers as i16, since the two sides may differ in sign.

    The pass fails on what `logos-check-digits` refuses, and on a value of more
    than 2^59 elements.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

#endif // LOGOS_CONVERSION_PASSES_TD
