//===- Passes.td - Passes from one dialect to another ------*- tablegen -*-===//

#ifndef LOGOS_CONVERSION_PASSES_TD
#define LOGOS_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertLinalgToPlanPass
    : Pass<"convert-linalg-to-plan", "::mlir::ModuleOp"> {
  let summary = "Turns contractions, maps, reductions and slices into nests";
  let description = [{
    Takes linalg ops on static tensors, named or generic, by what their bodies
    and maps compute. Each becomes one nest, and nothing is fused.

    - A **contraction** sums the product of two inputs, each widened and perhaps
      less a zero point, or the differing bits of two bytes. The second input is
      the weights. `logos.fidelity = "HiFi2"` and the like become knobs.
    - A **reduction** folds a term by any `arith` op that has an identity, but
      for a float product, and has an input that every loop indexes.
      `linalg.softmax` is decomposed.
    - A **map** is any other op without a reduction, whose body is `arith`,
      `math`, `linalg.index`, `tensor.extract` and `cf.assert`.

    An input's index may be a sum of loops. A contraction that slides a window so is a
    **convolution**. It gets its channels last, between transposes, and
    `order = "Ascending"`.

    `logos.sort` becomes `plan.sort`, and `logos.cumulate` and `logos.scatter` become
    `plan.update`. An argmax that carries its index becomes reductions.

    An accumulator that is not the fold's identity is combined afterwards, and
    an op with an empty loop becomes its accumulator. Static slices, inserts,
    concatenation and padding with one value become nests that copy, and a fill
    becomes a `tensor.splat`. Anything else is left as it is.

    In a function whose arguments have `logos.bounds` for all their `?`, ops with
    such extents become nests with limits, on tensors that are padded to the bounds.
    All assertions about extents move to its start. If its results have `?`, a
    function `NAME_extents` is added that computes them.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Say why each linalg op that remains was left alone">,
    Option<"onlyChains", "only-chains", "bool", "false",
           "Convert only what a chain of the logos dialect can say">,
    Option<"findsBounds", "finds-bounds", "bool", "false",
           "Also bound the `?` within a function whose arguments are static">
  ];
  let dependentDialects = ["::logos::plan::PlanDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::tensor::TensorDialect"];
}

def ConvertLogosToPlanPass : Pass<"convert-logos-to-plan", "::mlir::ModuleOp"> {
  let summary = "Turns chains into nests";
  let description = [{
    A nest keeps what can be observed of a chain, and forgets its slices, rows
    and flits. A K that is split over slices folds back into one, and a chain
    that only moves data becomes the strides of its reader. The nests are sealed,
    so they end where the program's chains do.

    Views become copies, gathers and updates between tensors, and a `chip_reduce` a map
    that combines the chips in order. Loops and branches carry a tensor in place of a
    value in data memory.

    A chain stays if it splits an axis into unequal parts, cuts a layout between
    its digits, or takes any other logos value from an argument or a foreign op.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Say why each chain that remains has no nest">
  ];
  let dependentDialects = ["::logos::plan::PlanDialect", "::mlir::cf::ControlFlowDialect",
                           "::mlir::tensor::TensorDialect"];
}

def RequirePlansPass : Pass<"logos-require-plans", "::mlir::ModuleOp"> {
  let summary = "Refuses the linalg ops and chains that have no nest";
  let description = [{
    For a target that cannot run them as plain loops. The error names the first
    such op that a result needs, and says why it was not converted.
  }];
  let options = [
    Option<"target", "target", "std::string", [{"this target"}],
           "The target, as the error names it">,
    Option<"onlyStaticNests", "only-static-nests", "bool", "false",
           "Also refuse sorts, updates, limits, shifts and state">
  ];
}

def ConvertLinalgToLogosPass
    : Pass<"convert-linalg-to-logos", "::mlir::ModuleOp"> {
  let summary = "Turns contractions, maps and row reductions into chains";
  let description = [{
    Runs `convert-linalg-to-plan` and `logos-fuse` on what chains can say, and
    writes each nest as a chain. So the result compiles to the kernels that the
    linalg does.

    The weights go to the TRF, and a map's further operands to the VRF.
    Transposes, broadcasts, reshapes and extensions of an operand become its
    layout and its fetch. Anything else is left as it is.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Say why each op that remains was left alone">
  ];
  let dependentDialects = ["::logos::plan::PlanDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::tensor::TensorDialect"];
}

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
    guarded, so it never runs on padding. `sort`, `cumulate` and `scatter` become
    `scf` loops on single elements.

    Where a foreign op or a signature has a logos type, it gets a tensor over all
    the digits of that type. An aligned pair has a leading dimension of 2, and
    holds 8-bit integers as i16, since the two sides may differ in sign.

    The pass fails on what `logos-check-digits` refuses, and on a value of more
    than 2^59 elements.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

def ConvertPlanToLinalgPass : Pass<"convert-plan-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lowers the plan dialect to its meaning";
  let description = [{
    Each nest becomes a `linalg.generic` on flattened tensors, or two if it folds.
    Knobs are ignored, and kernels are split. `--check` runs this after
    `logos-quantize`, so that the reference can judge a quantised program.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

#endif // LOGOS_CONVERSION_PASSES_TD
