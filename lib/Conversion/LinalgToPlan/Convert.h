//===- Convert.h - The nests for one op -----------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOPLAN_CONVERT_H
#define LOGOS_LIB_CONVERSION_LINALGTOPLAN_CONVERT_H

#include "Match.h"

#include "logos/Analysis/Plan.h"

namespace logos::from_linalg {

/// Builds the nest for `computation` before its op.
plan::NestOp convertComputation(const Computation &computation);

/// If `op` is a static slice, insert, concatenation or padding, builds nests
/// that move its elements, and returns the last. Otherwise returns null.
plan::NestOp convertMovement(mlir::Operation *op);

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOPLAN_CONVERT_H
