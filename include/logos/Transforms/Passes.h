//===- Passes.h - Passes on upstream dialects -----------------------------===//

#ifndef LOGOS_TRANSFORMS_PASSES_H
#define LOGOS_TRANSFORMS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace logos {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Transforms/Passes.h.inc"

} // namespace logos

#endif // LOGOS_TRANSFORMS_PASSES_H
