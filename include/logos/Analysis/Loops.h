//===- Loops.h - Cuts, merges and joins the loops of Plans ----------------===//
//
// Fusion rests on one step. A reader walks a tensor that a writer wrote, and
// `follow` finds the writer's iteration behind each of the reader's. Say that
// the writer transposes a 6x4 `x`, and the reader sums the 24 results:
//
//   writer   I: 4  J: 6          reader   K: 24      cut to   K / 6  K % 6
//   x           1     4          t            1                   6      1
//   t           6     1                               index       I      J
//
// Every operand of the writer now has strides in the reader's loops: those of
// `x` are 1 and 4. So the reader can take `x` itself.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_LOOPS_H
#define LOGOS_ANALYSIS_LOOPS_H

#include "logos/Analysis/Plan.h"

namespace logos {

/// Makes two loops of one: the faster has `inner` iterations, which must divide
/// the extent. The loop has no limit.
void cutLoop(Plan &plan, size_t loop, int64_t inner);

/// Keeps the loops at the positions `order`, in that order.
void selectLoops(Plan &plan, llvm::ArrayRef<size_t> order);

/// Drops the loops of one iteration, and leaves the others as they are.
Plan dropSingleLoops(Plan plan);

/// Sorts the loops as `kept` lies in memory, and the folded ones, which come
/// last, as the input does. Drops those of one iteration, and merges each into
/// a slower one that goes on where it stops in every operand.
void normalizeLoops(Plan &plan, const Plan::Operand &kept);
inline void normalizeLoops(Plan &plan) { normalizeLoops(plan, plan.result); }

/// Names the loops by what they count: B, M, N and K in a contraction, and
/// otherwise D, and R where folded.
void nameLoops(Plan &plan);

/// The strides of a tensor that has one element for each iteration of the loops
/// that are not folded, in their order.
llvm::SmallVector<int64_t> getDenseStrides(llvm::ArrayRef<Plan::Loop> loops);

/// Whether `operand` of `plan` visits all of its tensor, and no element twice
/// but by a stride of 0.
bool coversTensor(const Plan &plan, const Plan::Operand &operand);

/// The indices of a writer's loops, in terms of a reader's.
struct LoopMap {
  /// At the reader's first iteration.
  llvm::SmallVector<int64_t> first;
  /// What each of the reader's loops adds to them.
  llvm::SmallVector<llvm::SmallVector<int64_t>> steps;

  /// An operand of the writer, as the reader's loops walk it.
  Plan::Operand apply(Plan::Operand operand) const;
};

/// Cuts the loops of `reader` until its `operand` walks those of `writer`,
/// which writes all of that tensor. Returns nothing if no cuts do; some may
/// have been made by then.
std::optional<LoopMap> follow(Plan &reader, const Plan::Operand &operand,
                              const Plan &writer);

/// `source` makes the floats of a contraction's `side` from codes. Returns it
/// on other loops: the `lines` of the side, the runs of `k`, and one run.
/// Returns nothing unless the codes are all that changes within a run.
std::optional<Plan> followInRuns(const Plan &source, const Plan::Operand &side,
                                 llvm::ArrayRef<Dimension> lines, int64_t k,
                                 int64_t kStride, int64_t run);
/// Whether an operand of such a Plan is its codes.
inline bool changesWithinRuns(const Plan::Operand *operand) {
  return operand->strides.back() != 0;
}

/// If `plan` ends in a fold that `next` only continues, gives that fold the
/// knobs of both and returns true. A sum of a contraction's sums is the rest of
/// a K that was split.
bool continueFold(Plan &plan, const Plan::Reduce &next);

} // namespace logos

#endif // LOGOS_ANALYSIS_LOOPS_H
