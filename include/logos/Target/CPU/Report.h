//===- Report.h - What the CPU target is about to run ---------------------===//

#ifndef LOGOS_TARGET_CPU_REPORT_H
#define LOGOS_TARGET_CPU_REPORT_H

#include "logos/Analysis/Plan.h"
#include "logos/Analysis/Rows.h"
#include "logos/Target/CPU/Tier.h"

#include <string>
#include <vector>

namespace logos::cpu {

struct ContractionInfo {
  int64_t batch = 1, m = 1, n = 1, k = 1;
  std::string lhsType, rhsType, resultType;
  Tier tier = Tier::Scalar;
};

struct Report {
  /// Each Plan with its tiles, knobs and memory.
  std::string explanation;
  /// Every contraction in program order, those that fall back included.
  std::vector<ContractionInfo> contractions;
};

/// Describes a module that has passed the planning pipeline.
Report describe(mlir::ModuleOp module);

/// A kernel's shape and its distinct ops, in a few words.
std::string summarize(const Plan &plan);
std::string summarize(const RowGroup &group);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_REPORT_H
