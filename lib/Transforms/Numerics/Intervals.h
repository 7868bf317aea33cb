//===- Intervals.h - Builds interval arithmetic on scalars ----------------===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_INTERVALS_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_INTERVALS_H

#include "LaneBuilder.h"
#include "logos/Transforms/Tolerance.h"

namespace logos {

/// How the errors of values add up in a sum, by what they have passed since
/// their last one. Each kind covers those before it.
enum class Spread : uint8_t {
  /// Only roundings, whose bound is far from attained.
  Small,
  /// A step, such as a rounding to bf16. A target can reach the range's ends.
  Stepped,
  /// A broadcast. The copies all err alike, so nothing cancels.
  Repeated,
};

/// What the reference computes, and the range open to any other target. Each is
/// a scalar, or a tensor of them.
struct Interval {
  mlir::Value value, low, high;
  Spread spread = Spread::Small;

  static Interval exactly(mlir::Value value) { return {value, value, value}; }
  bool isExact() const { return low == value && high == value; }
};

/// Whether targets may approximate the scalar `op`.
bool isApproximate(mlir::Operation *op);
/// Whether the scalar `op` computes a bf16 that can lie between two others.
bool roundsToBf16(mlir::Operation *op);

/// Bounds the result of the scalar `op`, whose value in the reference is
/// `value`, by evaluating it at the corners of its `operands`.
Interval buildCorners(LaneBuilder &b, mlir::Operation *op, mlir::Value value,
                      llvm::ArrayRef<Interval> operands,
                      const Tolerance &tolerance);

/// Widens a float interval by `ulps` units in the last place.
Interval widenByUlps(LaneBuilder &b, Interval interval, double ulps);
/// The same by a fraction of its ends.
Interval widenByFraction(LaneBuilder &b, Interval interval, double fraction);

/// What a sum accumulates about its terms, in f64 and starting from zero.
enum SumStatistic { Total, Magnitude, Radius, SquaredRadius, Peak, Squares };

/// The last two are kept only for a tolerance that uses them.
inline unsigned countSumStatistics(const Tolerance &tolerance) {
  return tolerance.drift > 0 || tolerance.noise > 0 ? Squares + 1 : Peak;
}

/// Returns `statistics` with one more `term`.
llvm::SmallVector<mlir::Value>
addTerm(LaneBuilder &b, mlir::ValueRange statistics, const Interval &term);

/// Bounds a sum of `count` terms onto `init`, added in any order. `value` is
/// the reference's sum, and `spread` that of the terms.
Interval boundSum(LaneBuilder &b, mlir::Value value, const Interval &init,
                  mlir::ValueRange statistics, double count, Spread spread,
                  const Tolerance &tolerance);

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_INTERVALS_H
