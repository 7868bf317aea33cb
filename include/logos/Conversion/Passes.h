//===- Passes.h - Passes from one dialect to another ----------------------===//

#ifndef LOGOS_CONVERSION_PASSES_H
#define LOGOS_CONVERSION_PASSES_H

#include "logos/Dialect/Plan/IR/PlanOps.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace logos {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "logos/Conversion/Passes.h.inc"

} // namespace logos

#endif // LOGOS_CONVERSION_PASSES_H
