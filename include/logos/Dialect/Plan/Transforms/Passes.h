//===- Passes.h - Passes on the plan dialect ------------------------------===//

#ifndef LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_H
#define LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_H

#include "logos/Analysis/Plan.h"

#include "mlir/Pass/Pass.h"

namespace logos::plan {

/// Marks a nest that `logos-narrow-weights` made.
inline constexpr llvm::StringLiteral kNarrowsAttr = "plan.narrows";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Dialect/Plan/Transforms/Passes.h.inc"

/// Why one chain of the logos dialect cannot say `plan`, or "" if it can.
std::string whyNoChain(const Plan &plan);

/// Puts the nests of each kernel under `root` in its place, unless `keep` it.
void splitKernels(mlir::Operation *root,
                  llvm::function_ref<bool(KernelOp)> keep = nullptr);

} // namespace logos::plan

#endif // LOGOS_DIALECT_PLAN_TRANSFORMS_PASSES_H
