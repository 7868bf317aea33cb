//===- Passes.h - Passes of the Tensix target -----------------------------===//

#ifndef LOGOS_TARGET_TENSIX_PASSES_H
#define LOGOS_TARGET_TENSIX_PASSES_H

#include "mlir/Pass/Pass.h"

namespace logos::tensix {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Target/Tensix/Passes.h.inc"

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_PASSES_H
