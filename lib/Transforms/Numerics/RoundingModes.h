//===- RoundingModes.h - Every rounding, from that to nearest even --------===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_ROUNDINGMODES_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_ROUNDINGMODES_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace logos {

/// Leaves `op`, on scalars or vectors, without a rounding mode, and corrects
/// what it gives. LLVM takes a mode as a promise about the processor's state,
/// and sets nothing.
void expandRoundingMode(mlir::arith::TruncFOp op);

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_ROUNDINGMODES_H
