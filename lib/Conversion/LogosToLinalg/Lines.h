//===- Lines.h - The meaning of sort, cumulate and scatter ----------------===//

#ifndef LOGOS_LIB_CONVERSION_LOGOSTOLINALG_LINES_H
#define LOGOS_LIB_CONVERSION_LOGOSTOLINALG_LINES_H

#include "mlir/IR/Operation.h"

namespace logos::meaning {

/// Replaces each op in `root` that works along lines by plain loops.
void lowerLineOps(mlir::Operation *root);

} // namespace logos::meaning

#endif // LOGOS_LIB_CONVERSION_LOGOSTOLINALG_LINES_H
