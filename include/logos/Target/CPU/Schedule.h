//===- Schedule.h - The kernel for each of a module's Plans ---------------===//

#ifndef LOGOS_TARGET_CPU_SCHEDULE_H
#define LOGOS_TARGET_CPU_SCHEDULE_H

#include "logos/Target/CPU/Method.h"

namespace logos::cpu {

struct ScheduledPlan {
  const Plan &plan;
  Machine machine;
  /// None for a dequantisation that runs within each contraction that reads it.
  std::optional<Method> method;
};

/// One for each of `plans`, in order; or nothing after an error.
std::optional<std::vector<ScheduledPlan>>
schedulePlans(llvm::ArrayRef<Plan> plans, mlir::ModuleOp module);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_SCHEDULE_H
