//===- Updates.h - The arithmetic of plan.update --------------------------===//

#ifndef LOGOS_TARGET_COMMON_CODEGEN_UPDATES_H
#define LOGOS_TARGET_COMMON_CODEGEN_UPDATES_H

#include "logos/Analysis/Lines.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos {

/// Combines lanes as `op` does, which has a kind.
mlir::Value emitUpdate(KernelBuilder &b, plan::UpdateOp op, mlir::Value old,
                       mlir::Value term);

/// Writes the running totals of the lines that begin at `start`.
void emitCumulate(KernelBuilder &b, plan::UpdateOp op, const Lines &lines,
                  const Point &start);

} // namespace logos

#endif // LOGOS_TARGET_COMMON_CODEGEN_UPDATES_H
