//===- Contractions.h - A module's contractions, in program order ---------===//
//
// Ledgers, replays and searches address a contraction by its position in this
// list, on every target.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_CONTRACTIONS_H
#define LOGOS_ANALYSIS_CONTRACTIONS_H

#include "logos/Dialect/Logos/IR/Knobs.h"

namespace logos {

struct Plan;

/// A contraction's shape and types, with its knobs.
struct Contraction : Knobs {
  int64_t batch = 1, m = 1, n = 1, k = 1;
  std::string lhsType, rhsType, resultType;
};

/// On a nest: how many contractions that followed it have been moved before it.
inline constexpr llvm::StringLiteral kOvertakenAttr = "plan.overtaken";

/// A contraction where it stands in the IR.
struct ContractionSite {
  Contraction contraction;
  /// Null for a chain that has no Plan, and so can run only as plain loops.
  const Plan *plan = nullptr;
  /// The op to which errors refer.
  mlir::Operation *op = nullptr;

  /// Its own knobs, over those of its module.
  Knobs getWrittenKnobs() const;
  /// Replaces all its knobs in the IR.
  void setKnobs(const Knobs &knobs) const;
};

/// Every contraction under `root`, whether or not it is among `plans`, which
/// are those of `root` and must outlive the result.
std::vector<ContractionSite> listContractions(mlir::Operation *root,
                                              llvm::ArrayRef<Plan> plans);

} // namespace logos

#endif // LOGOS_ANALYSIS_CONTRACTIONS_H
