//===- Kernels.h - The bodies of the generated functions ------------------===//
//
// Each runs the chunks of its work that the builder's `share` names.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_KERNELS_H
#define LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_KERNELS_H

#include "logos/Conversion/Common/KernelBuilder.h"
#include "logos/Target/CPU/Method.h"

namespace logos::cpu {

void emitSweep(KernelBuilder &b, const Plan &plan, const Sweeping &sweeping);

/// Writes zero to all of `buffer`.
void emitClear(KernelBuilder &b, mlir::Value buffer, const TierInfo &tier);

/// `queries` is scratch.
void emitScan(KernelBuilder &b, const Plan &plan, const Scanning &scanning,
              mlir::Value queries);

/// Writes all of the tiling's columns to `packed`.
void emitPackColumns(KernelBuilder &b, const Plan &plan, const Tiling &tiling,
                     mlir::Value packed);

/// The buffers of a contraction, beside the Plan's own. One that the tiling
/// does not need is null.
struct Workspace {
  mlir::Value packed, rowCopy, columnCopy, partials;
};

void emitContraction(KernelBuilder &b, const Plan &plan, const Tiling &tiling,
                     const Workspace &workspace);

} // namespace logos::cpu

#endif // LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_KERNELS_H
