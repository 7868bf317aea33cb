//===- Uniformity.h - What all threads of a workgroup agree on ------------===//
//
// Both answers are proofs: whatever is not understood counts as divergent.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_DIALECT_SMEM_IR_UNIFORMITY_H
#define LOGOS_LIB_DIALECT_SMEM_IR_UNIFORMITY_H

#include "mlir/IR/Operation.h"

namespace logos::smem {

/// Whether the threads that compute `value` all get the same.
bool isUniform(mlir::Value value);

/// The innermost op around `op`, up to its kernel, that may keep some threads
/// from it; or null.
mlir::Operation *findDivergence(mlir::Operation *op);

} // namespace logos::smem

#endif // LOGOS_LIB_DIALECT_SMEM_IR_UNIFORMITY_H
