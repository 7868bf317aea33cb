//===- Lowered.h - What a late pass needs of the ops that it expands ------===//

#ifndef LOGOS_LIB_TRANSFORMS_LOWERED_H
#define LOGOS_LIB_TRANSFORMS_LOWERED_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

namespace logos {

/// Fails with an error unless `op` is on scalars or vectors, in a region that
/// can hold ops of any dialect.
inline mlir::LogicalResult requireLowered(mlir::Operation *op) {
  if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<mlir::TensorType>) ||
      op->getParentOp()->getName().getDialectNamespace() == "logos")
    return op->emitOpError("must be lowered to loops before this pass");
  return mlir::success();
}

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_LOWERED_H
