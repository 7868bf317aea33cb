//===- Lines.h - The meaning of plan.sort and plan.update -----------------===//

#ifndef LOGOS_LIB_CONVERSION_PLANTOLINALG_LINES_H
#define LOGOS_LIB_CONVERSION_PLANTOLINALG_LINES_H

#include "mlir/IR/Operation.h"

namespace logos {

/// Replaces each in `root` by the `logos` op on the elements that are in use.
void raiseLineOps(mlir::Operation *root);

} // namespace logos

#endif // LOGOS_LIB_CONVERSION_PLANTOLINALG_LINES_H
