//===- Passes.h - Passes of the CPU target --------------------------------===//

#ifndef LOGOS_TARGET_CPU_PASSES_H
#define LOGOS_TARGET_CPU_PASSES_H

#include "logos/Dialect/Plan/IR/PlanOps.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace logos {
struct KnobRequest;
} // namespace logos

namespace logos::cpu {

/// The owner of this target's knobs in Knobs.def.
inline constexpr llvm::StringLiteral kKnobOwner = "CPU";

/// The most chips that a program may have.
inline constexpr int64_t kMostChips = 1024;
/// Those of a module whose knobs are resolved.
int64_t countChips(mlir::ModuleOp module);
/// Says which of them the module is to be compiled for.
void setRank(mlir::ModuleOp module, int64_t rank);
int64_t getRank(mlir::ModuleOp module);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Target/CPU/Passes.h.inc"

std::unique_ptr<mlir::Pass>
createResolveTiersPass(ResolveTiersPassOptions options, KnobRequest request);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_PASSES_H
