//===- Passes.h - Passes within the logos dialect -------------------------===//

#ifndef LOGOS_DIALECT_LOGOS_TRANSFORMS_PASSES_H
#define LOGOS_DIALECT_LOGOS_TRANSFORMS_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace logos {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Dialect/Logos/Transforms/Passes.h.inc"

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_TRANSFORMS_PASSES_H
