//===- Nesting.h - The depth of a module's regions, types and attributes --===//

#ifndef LOGOS_LIB_DRIVER_NESTING_H
#define LOGOS_LIB_DRIVER_NESTING_H

#include "mlir/IR/Operation.h"

namespace logos {

/// MLIR recurses on each level, and overflows a stack some thousands deep.
constexpr unsigned kMostNesting = 512;

/// Reports the first op that has anything nested deeper than that, or a
/// constant with too few bytes. The IR need not be verified.
mlir::LogicalResult checkStructure(mlir::Operation *root);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_NESTING_H
