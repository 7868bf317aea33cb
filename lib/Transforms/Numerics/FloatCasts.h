//===- FloatCasts.h - Casts of small floats as integer code ---------------===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_FLOATCASTS_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_FLOATCASTS_H

#include "LaneBuilder.h"

namespace logos {

/// Whether `type` is f16, bf16, f8E4M3FN or f8E5M2.
bool isSmallFloat(mlir::Type type);

/// Extends each lane of `value`, a small float, to f32.
mlir::Value buildExtendToF32(LaneBuilder &b, mlir::Value value);

/// The same for an f8, in fewer steps, given a way to extend f16.
mlir::Value
buildExtendThroughF16(LaneBuilder &b, mlir::Value value,
                      llvm::function_ref<mlir::Value(mlir::Value)> extendHalf);

/// Rounds each lane of `value`, an f32 or f64, to the nearest even `target`.
/// What overflows becomes infinity, or NaN in a format that has none.
mlir::Value buildRoundToSmall(LaneBuilder &b, mlir::Value value,
                              mlir::FloatType target);

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_FLOATCASTS_H
