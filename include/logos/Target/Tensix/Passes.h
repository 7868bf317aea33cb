//===- Passes.h - Passes of the Tensix target -----------------------------===//

#ifndef LOGOS_TARGET_TENSIX_PASSES_H
#define LOGOS_TARGET_TENSIX_PASSES_H

#include "logos/Dialect/Plan/IR/PlanOps.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace logos {
struct KnobRequest;
} // namespace logos

namespace logos::tensix {

/// The owner of this target's knobs in Knobs.def.
inline constexpr llvm::StringLiteral kKnobOwner = "Tensix";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Target/Tensix/Passes.h.inc"

std::unique_ptr<mlir::Pass>
createResolveKnobsPass(ResolveKnobsPassOptions options, KnobRequest request);

/// Writes on `module` the knobs that also govern programs without a product.
mlir::LogicalResult resolveCores(mlir::ModuleOp module,
                                 const KnobRequest &request);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_PASSES_H
