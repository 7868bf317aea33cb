//===- Lines.h - The loops of a sort or an update -------------------------===//

#ifndef LOGOS_ANALYSIS_LINES_H
#define LOGOS_ANALYSIS_LINES_H

#include "logos/Analysis/Plan.h"

namespace logos {

/// The lines of a `plan.sort` or a `plan.update`.
struct Lines {
  template <typename Op>
    requires llvm::is_one_of<Op, plan::SortOp, plan::UpdateOp>::value
  explicit Lines(Op op)
      : Lines(op, op.getSizes(), op.getLimits(), op.getDimension(),
              op.getPositions()) {}

  /// The loops over the input, and how they walk it and the first result.
  Plan plan;
  /// How they walk the op's tensor of positions, if it has one.
  Plan::Operand positions;
  Dimension along;
  /// Slowest first.
  llvm::SmallVector<Dimension> others;

private:
  Lines(mlir::Operation *op, llvm::ArrayRef<int64_t> sizes,
        mlir::ValueRange limits, unsigned dimension, mlir::Value indices);
};

} // namespace logos

#endif // LOGOS_ANALYSIS_LINES_H
