//===- SplitOffHost.h - Parts a nest's floats from its integers -----------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_SPLITOFFHOST_H
#define LOGOS_LIB_TARGET_TENSIX_SPLITOFFHOST_H

#include "logos/Analysis/Plan.h"

namespace logos::tensix {

/// Whether the SFPU cannot read it: it is a table, an index or an integer.
inline bool isForeign(const Plan::Operand *operand) {
  return operand->isTable || !llvm::isa<mlir::FloatType>(operand->storedType);
}

/// Moves what a nest's maps compute from foreign operands alone into nests that
/// make floats of it, such as a mask of zeros and ones. Those that are new are
/// appended to `made`, whose others are shared. Returns the nest that remains.
plan::NestOp hoistForeignWork(plan::NestOp nest,
                              llvm::SmallVectorImpl<plan::NestOp> &made);

/// Makes a nest of the stages before a fold, or of those after it. Returns the
/// two nests, in order.
std::array<plan::NestOp, 2> splitAtFold(plan::NestOp nest, bool isBefore);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_SPLITOFFHOST_H
