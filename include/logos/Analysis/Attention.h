//===- Attention.h - Two contractions, with work on rows between them -----===//
//
// The first contraction makes a row of scores for each query, with a column for
// each key. Nests that run row by row, such as those of a softmax, turn the
// scores into weights. The second contraction sums the values by those weights.
// No row needs another, so the scores need never be in memory all at once.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_ATTENTION_H
#define LOGOS_ANALYSIS_ATTENTION_H

#include "logos/Analysis/Rows.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace logos {

struct Attention {
  /// Nothing unless `op` has `rows`, is of that form, and gives only the last
  /// nest's result.
  static std::optional<Attention> match(plan::KernelOp op);
  /// The same for Plans that are not in a kernel yet.
  static std::optional<Attention> match(llvm::ArrayRef<Plan> plans,
                                        int64_t rows);
  /// The part of that test which does not depend on any strides.
  static bool resembles(llvm::ArrayRef<Plan> plans);

  /// Its loops are the rows, the keys, and a folded one. Its input is the
  /// queries, and its weights are the keys.
  Plan scores;
  /// Its first member stands for the stages of `scores`, and its input for the
  /// sums.
  RowKernel middle;
  /// Its loops are the rows, one along a value, and the keys. Its input is the
  /// result of a member, and its weights are the values.
  Plan output;
  /// What the epilogue of `output` takes from members: one f32 for each row,
  /// such as the sum to divide by. Its operands for these have strides of 0.
  llvm::SmallVector<mlir::Value, 1> rowValues;
  /// How many of the last row loops of `scores` share keys and values, and the
  /// rows in those. They are the queries of all the heads of one group.
  size_t groupLoops = 0;
  int64_t groupRows = 1;
};

/// The loops of `scores` or of `output` that count its rows.
inline llvm::SmallVector<Dimension> getRowLoops(const Plan &plan) {
  return llvm::map_to_vector(
      llvm::seq<unsigned>(plan.loops.size() - 2),
      [&](unsigned loop) { return Dimension::of(plan, loop); });
}
/// The loop that only its weights walk, and the folded one.
inline Dimension getAcross(const Plan &plan) {
  return Dimension::of(plan, plan.loops.size() - 2);
}
inline Dimension getFolded(const Plan &plan) {
  return Dimension::of(plan, plan.loops.size() - 1);
}

} // namespace logos

#endif // LOGOS_ANALYSIS_ATTENTION_H
