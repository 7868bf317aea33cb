//===- Sums.h - Recognises float sums in linalg bodies --------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_SUMS_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_SUMS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace logos {

/// Returns the op that adds a float term to `init`'s accumulator, if `op`
/// reduces and its body does nothing else with that accumulator.
inline mlir::Operation *matchSum(mlir::linalg::LinalgOp op,
                                 mlir::OpOperand &init) {
  using namespace mlir;
  if (op.getNumReductionLoops() == 0)
    return nullptr;
  BlockArgument accumulator = op.getMatchingBlockArgument(&init);
  if (!isa<FloatType>(accumulator.getType()) || !accumulator.hasOneUse())
    return nullptr;
  OpOperand &use = *accumulator.use_begin();
  Operation *sum = use.getOwner();
  bool accumulates = isa<arith::AddFOp>(sum) ||
                     (isa<arith::SubFOp>(sum) && use.getOperandNumber() == 0) ||
                     (isa<math::FmaOp>(sum) && use.getOperandNumber() == 2);
  if (!accumulates || !sum->hasOneUse() ||
      &*sum->use_begin() != op.getMatchingYieldValue(&init))
    return nullptr;
  return sum;
}

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_SUMS_H
