//===- Chain.h - A Plan in the making, still in terms of digits -----------===//

#ifndef LOGOS_LIB_ANALYSIS_CHAIN_H
#define LOGOS_LIB_ANALYSIS_CHAIN_H

#include "logos/Analysis/Loops.h"

namespace logos {

/// Where the digits that a value depends on lie in a buffer.
using Layout = llvm::SmallVector<StridedRun, 2>;

DigitSet digitsOf(const Layout &layout);

/// What is known of a value from the ops so far.
struct Chain {
  /// Without loops, strides or a result yet.
  Plan plan;
  llvm::SmallVector<mlir::Operation *, 1> folds;
  /// One for each of the plan's operands.
  llvm::SmallVector<Layout, 1> layouts;
  /// The digits that the contraction or the reduce stage folds, and all those
  /// of the stream that it folds.
  DigitSet folded, foldedFrame;

  /// Whether it is more than a way to read its input.
  bool computes() const { return !plan.moves(); }
  /// The digits that the value depends on.
  DigitSet dependences() const;
  /// A layout of the dependences without gaps, in the order of the operands.
  Layout denseLayout() const;

  /// The Plan that stores the value as `result`, or why there is none.
  llvm::Expected<Plan> finish(const Layout &result) const;
};

} // namespace logos

#endif // LOGOS_LIB_ANALYSIS_CHAIN_H
