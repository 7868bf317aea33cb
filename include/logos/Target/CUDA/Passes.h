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
inline constexpr llvm::StringRef kArchs[] = {"sm_80", "sm_90"};

/// The chip that `module` names, or else the newest.
llvm::StringRef getArch(mlir::ModuleOp module);

/// The owner of this target's knobs in Knobs.def.
inline constexpr llvm::StringLiteral kKnobOwner = "GPU";

/// On a function: `convert-logos-to-gpu` made it, and its kernels.
inline constexpr llvm::StringLiteral kGeneratedAttr = "cuda.generated";
/// On a buffer of such a function: it has an i64 for each `?` of the arguments,
/// or it receives the status.
inline constexpr llvm::StringLiteral kExtentsAttr = "cuda.extents",
                                     kStatusAttr = "cuda.status";
/// On a function that has a status: what each from 1 on means.
inline constexpr llvm::StringLiteral kFailuresAttr = "cuda.failures";

/// Does what `logos-select-gpu-kernels` does.
void selectKernels(mlir::ModuleOp module);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Target/CUDA/Passes.h.inc"

std::unique_ptr<mlir::Pass>
createResolveSchedulesPass(ResolveSchedulesPassOptions options,
                           KnobRequest request);

} // namespace logos::cuda

#endif // LOGOS_TARGET_CUDA_PASSES_H
