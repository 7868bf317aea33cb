//===- LogosToPlan.h - A nest for each chain that computes ----------------===//

#ifndef LOGOS_CONVERSION_LOGOSTOPLAN_H
#define LOGOS_CONVERSION_LOGOSTOPLAN_H

#include "mlir/IR/BuiltinOps.h"

namespace logos {

/// Leaves only chains that start and end in tensors, where it can. The views
/// and the folds across chips become nests, and loops and branches carry
/// tensors.
mlir::LogicalResult isolateChains(mlir::ModuleOp module);

/// Does what `convert-logos-to-plan` does. The passes of the targets begin with
/// it, so that each can run alone on the logos dialect. With `remarks`, says
/// which chains have no Plan.
mlir::LogicalResult convertChainsToNests(mlir::ModuleOp module,
                                         bool remarks = false);

} // namespace logos

#endif // LOGOS_CONVERSION_LOGOSTOPLAN_H
