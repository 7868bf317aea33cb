//===- Passes.h - Passes of the CPU target --------------------------------===//

#ifndef LOGOS_TARGET_CPU_PASSES_H
#define LOGOS_TARGET_CPU_PASSES_H

#include "mlir/Pass/Pass.h"

namespace logos::cpu {

/// On a kernel: it packs its first buffer into its second, and does no more.
inline constexpr llvm::StringLiteral packsAttrName = "logos.packs";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Target/CPU/Passes.h.inc"

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_PASSES_H
