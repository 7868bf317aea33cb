//===- Passes.td - Passes on the plan dialect --------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_TD
#define LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def FusePass : Pass<"logos-fuse", "::mlir::ModuleOp"> {
  let summary = "Merges nests, removes copies, and groups nests into kernels";
  let description = [{
    The first step decides what each nest is, which can change a result's bits. So
    it takes only nests that a chain can say, where `--save-ir` can record the
    outcome, and it seals them:

    1. The maps and reductions that consume a nest merge into it, for as long as
       only the last one's result is used elsewhere. Transposes, broadcasts,
       reshapes and extensions become the strides of their readers. The nests that
       follow a convolution are first made to keep its channels last.

    The other steps keep the bits of every contraction:

    2. Slices become offsets and strides too.
    3. A nest whose result is only copied into another tensor writes there itself.
    4. Nests that feed each other row by row become a kernel with `rows`. That
       happens where the result of a reduction goes back over its row, as in a
       softmax, or where a nest has what no chain holds, and so was not merged.
    5. With `attention`, such a kernel also takes the contraction that only it reads
       and the one that alone reads it. Heads that share keys then read them where
       they lie, and a mask that follows from positions is computed in the kernel.
    6. A nest that makes floats of i4 or i8 codes is copied into a kernel with
       each contraction that reads it.

    Ledgers address contractions by their order. So one that has to wait for others
    records how many in `plan.overtaken`, and is still listed before them.
  }];
  let options = [
    Option<"onlyChains", "only-chains", "bool", "false",
           "Stop after the first step">,
    Option<"attention", "attention", "bool", "false", "Take the fifth step">
  ];
}

def NarrowWeightsPass : Pass<"logos-narrow-weights", "::mlir::ModuleOp"> {
  let summary = "Read f32 weights as bf16 or f16, where that changes no bit";
  let description = [{
    It takes the sides of contractions, and the tables of gathers, that are
    constants which such a type holds exactly. It also takes stationary arguments
    that name one, as in `logos.stationary = bf16`, which the Python package does
    for the arrays that are bound. A nest makes the narrow copy. That depends on
    weights alone, so it runs once.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect"];
}

def QuantizePass : Pass<"logos-quantize", "::mlir::ModuleOp"> {
  let summary = "Rewrites contractions and tables as their knobs ask, on integers";
  let description = [{
    It reads the knobs `weights`, `group` and `activations` that a target has
    resolved, and leaves nests that need none of them.

    - With `weights`, nests choose a bf16 scale for each group and round the weights to
      codes. They depend on the weights alone, so they run once. The contraction then
      reads a nest that multiplies the two.
    - With `activations` too, `plan.quantize` rounds the other side. One contraction sums
      each block of 32 in integers and applies the weights' scale. A second adds the
      blocks in ascending order, each times its own scale, and keeps the epilogue.
    - Neighbouring layers that differ only in their weights and their number of heads
      become one, as a decoder's queries, keys and values do. No bit changes.
    - Weights that a nest already makes from codes keep those codes.
    - A gather of a table's rows reads codes and scales: those of a contraction whose
      weights are that table, or else its own, if the module has the knob `weights`.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::math::MathDialect",
                           "mlir::tensor::TensorDialect"];
}

def SplitSumsPass : Pass<"logos-split-sums", "::mlir::ModuleOp"> {
  let summary = "Cuts K into as many parts as a contraction's `splits` says";
  let description = [{
    The contraction sums each of the equal parts into a result of its own. A
    second nest adds those with one writer, and applies the epilogue. The pass takes
    the knob as a target has resolved it, so that it divides the slowest loop of K.
  }];
}

def SplitKernelsPass : Pass<"logos-split-kernels", "::mlir::ModuleOp"> {
  let summary = "Replaces each kernel by its nests";
  let description = [{
    This is always legal, and keeps the bits of every result. A back end runs it
    for the kernels that it cannot generate whole. Copies of one nest, which
    several kernels held, become one again. Each `plan.quantize` becomes nests too.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::math::MathDialect"];
}

#endif // LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_TD
