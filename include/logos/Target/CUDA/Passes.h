//===- Passes.h - Passes of the CUDA target -------------------------------===//

#ifndef LOGOS_TARGET_CUDA_PASSES_H
#define LOGOS_TARGET_CUDA_PASSES_H

#include "logos/Dialect/Plan/IR/PlanOps.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::gpu {
class GPUModuleOp;
} // namespace mlir::gpu

namespace logos {
struct KnobRequest;
} // namespace logos

namespace logos::cuda {

/// The chips, the newest last.
inline constexpr llvm::StringLiteral archs[] = {"sm_80", "sm_90"};

/// The chip that `module` names, or else the newest.
llvm::StringRef getArch(mlir::ModuleOp module);

/// The owner of this target's knobs in Knobs.def.
inline constexpr llvm::StringLiteral kKnobOwner = "GPU";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Target/CUDA/Passes.h.inc"

std::unique_ptr<mlir::Pass>
createResolveSchedulesPass(ResolveSchedulesPassOptions options,
                           KnobRequest request);

} // namespace logos::cuda

#endif // LOGOS_TARGET_CUDA_PASSES_H
