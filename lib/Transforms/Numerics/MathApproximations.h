//===- MathApproximations.h - exp, log and erf on f32 lanes ---------------===//
//
// Upstream's approximations of these mishandle subnormals. docs/numerics.md
// lists the error bounds.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_MATHAPPROXIMATIONS_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_MATHAPPROXIMATIONS_H

#include "LaneBuilder.h"

namespace logos {

/// Evaluates a polynomial whose `coefficients` start at the highest power.
mlir::Value horner(LaneBuilder &b, mlir::Value x,
                   llvm::ArrayRef<double> coefficients);

mlir::Value buildErf(LaneBuilder &b, mlir::Value x);
mlir::Value buildExp(LaneBuilder &b, mlir::Value x);
mlir::Value buildExp2(LaneBuilder &b, mlir::Value x);
mlir::Value buildLog(LaneBuilder &b, mlir::Value x);
mlir::Value buildLog2(LaneBuilder &b, mlir::Value x);

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_MATHAPPROXIMATIONS_H
