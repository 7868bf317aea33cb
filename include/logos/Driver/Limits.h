//===- Limits.h - Refuses what is too large, before any long work ---------===//

#ifndef LOGOS_DRIVER_LIMITS_H
#define LOGOS_DRIVER_LIMITS_H

#include "logos/Driver/Program.h"

namespace logos {

/// Reports the first tensor or memref that has too many bytes, or value of i0.
mlir::LogicalResult checkTensorSizes(mlir::ModuleOp module);

/// Fails if the arguments and results of a static program cannot fit in memory.
/// The system would grant them, and kill the process as it filled them.
llvm::Error checkMemory(const Program &program, bool withReference = false);

} // namespace logos

#endif // LOGOS_DRIVER_LIMITS_H
