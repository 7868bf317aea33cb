//===- Report.h - What the CPU target is about to run ---------------------===//

#ifndef LOGOS_TARGET_CPU_REPORT_H
#define LOGOS_TARGET_CPU_REPORT_H

#include "logos/Analysis/Plan.h"
#include "logos/Analysis/Rows.h"
#include "logos/Target/CPU/Tier.h"

#include <string>

namespace logos::cpu {

/// Each Plan of a module that has passed the planning pipeline, with its tiles,
/// knobs and memory.
std::string explain(mlir::ModuleOp module, llvm::ArrayRef<Plan> plans);

/// A kernel's shape and its distinct ops, in a few words.
std::string summarize(const Plan &plan);
std::string summarize(const RowKernel &kernel);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_REPORT_H
