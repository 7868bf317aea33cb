//===- Passes.td - Passes of the CPU target ----------------*- tablegen -*-===//

#ifndef LOGOS_TARGET_CPU_PASSES_TD
#define LOGOS_TARGET_CPU_PASSES_TD

include "mlir/Pass/PassBase.td"

def ResolveTiersPass : Pass<"logos-resolve-tiers", "mlir::ModuleOp"> {
  let summary = "Write the tier that will run into every contraction";
  let description = [{
    The option beats the environment's `LOGOS_TIER`, which beats a contraction's
    own clause, which beats the module's `logos.tier`; the default is the host's
    best. The module's attribute is then set, for the code outside contractions:
    if nothing else names it, to the lowest tier of any contraction. A reserved tier is
    an error, and so are tiers of two architectures. If theirs is not the host's,
    the module gets its `llvm.target_triple`.

    The module's `logos.threads` becomes the most threads that a kernel may use:
    the option's value, or else its own, or else 1.
  }];
  let options = [
    Option<"tier", "tier", "std::string", "", "The tier of all code">,
    Option<"threads", "threads", "int64_t", "0", "The most threads for a kernel">
  ];
  let dependentDialects = ["logos::LogosDialect"];
}

def HoistPackingPass : Pass<"logos-hoist-packing", "mlir::ModuleOp"> {
  let summary = "Pack stationary and constant weights once";
  let description = [{
    A public function `F` loses its `logos.stationary` arguments, and in place of
    the first gains one buffer, marked `logos.packed`. A new function
    `F_prepare` fills that buffer from them: packed where a contraction reads
    them, and as a plain copy for any other use. Constant weights are packed into
    a global when the code is loaded. Whatever computes the weights from those
    values, such as a cast or a slice, moves with the packing.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect",
                           "mlir::bufferization::BufferizationDialect",
                           "mlir::memref::MemRefDialect"];
}

#endif // LOGOS_TARGET_CPU_PASSES_TD
