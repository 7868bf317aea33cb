//===- Windows.h - Operands that are indexed by sums of loops -------------===//
//
// A convolution or a pool reads its image at `2 * row + tap`. In a nest that is
// only two strides that overlap.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOPLAN_WINDOWS_H
#define LOGOS_LIB_CONVERSION_LINALGTOPLAN_WINDOWS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace logos::from_linalg {

/// `first` plus each loop's index times its step. None of them is negative.
struct LinearIndex {
  static std::optional<LinearIndex> of(mlir::AffineExpr index, unsigned loops);

  llvm::SmallVector<int64_t> steps;
  int64_t first = 0;
};

/// The input of `op` that one index walks by a parallel loop and by a reduction
/// loop, or null.
mlir::OpOperand *findImage(mlir::linalg::LinalgOp op);

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOPLAN_WINDOWS_H
