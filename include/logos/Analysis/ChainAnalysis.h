//===- ChainAnalysis.h - What each chain computes, as a loop nest ---------===//
//
// A chain runs from a fetch to a commit, to_trf or to_vrf. One that only moves
// data has no Plan of its own: it becomes the strides of the operand that reads
// it, and so costs no copy. A Plan folds at most once, so a chain that folds
// again, in another way, is a Plan for each fold.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_CHAINANALYSIS_H
#define LOGOS_ANALYSIS_CHAINANALYSIS_H

#include "logos/Analysis/Plan.h"

namespace logos {

struct ChainPlan {
  /// It refers to stream ops, since it has no nest yet. `anchor` is the op
  /// before which all its operands exist. Its result is a from_dm's, or else a
  /// logos value that later Plans read, stored densely.
  Plan plan;
  /// The accumulate and vector_reduce ops that its folded loops stand for.
  llvm::SmallVector<mlir::Operation *, 1> folds;
  /// For `plan::kChipsAttr`, if it computes on several chips.
  llvm::SmallVector<int64_t, 0> chips;
};

/// The numbers of `plan::kChipsAttr`, for a result whose runs lie as `layout`
/// says.
llvm::SmallVector<int64_t, 0> locateChips(const Mapping &chip,
                                          llvm::ArrayRef<StridedRun> layout);

/// The Plans for every from_dm under an op that can have them.
class ChainAnalysis {
public:
  explicit ChainAnalysis(mlir::Operation *root);

  /// In program order. Each from_dm that is not refused is the result of one.
  std::vector<ChainPlan> plans;
  std::vector<PlanAnalysis::Refusal> refusals;
};

} // namespace logos

#endif // LOGOS_ANALYSIS_CHAINANALYSIS_H
