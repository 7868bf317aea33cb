//===- Limits.h - Refuses what is too large, before any long work ---------===//

#ifndef LOGOS_DRIVER_LIMITS_H
#define LOGOS_DRIVER_LIMITS_H

#include "mlir/IR/BuiltinOps.h"

namespace logos {

/// Reports the first tensor or memref that has too many bytes, or value of i0.
mlir::LogicalResult checkTensorSizes(mlir::ModuleOp module);

} // namespace logos

#endif // LOGOS_DRIVER_LIMITS_H
