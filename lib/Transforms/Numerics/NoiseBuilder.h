//===- NoiseBuilder.h - Builds the noise of one op ------------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_NUMERICS_NOISEBUILDER_H
#define LOGOS_LIB_TRANSFORMS_NUMERICS_NOISEBUILDER_H

#include "LaneBuilder.h"
#include "logos/Transforms/Tolerance.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace logos {

/// Inserts after `op`, in a function that has the `NoiseControls`.
class NoiseBuilder : public LaneBuilder {
public:
  /// `site` tells the op's noise from that of the others.
  NoiseBuilder(mlir::Operation *op, uint64_t site);

  /// For each lane of the float `key`, an f64 between a half and the whole of
  /// the gain, with either sign. It is a hash, because equal values round
  /// alike, and their errors do not cancel in a later sum.
  mlir::Value draw(mlir::Value key);
  /// One such number for all lanes and all ops, for errors that lean one way.
  mlir::Value drawLean();

  mlir::Value absolute(mlir::Value real);
  mlir::Value isFinite(mlir::Value real);
  mlir::Value isWhole(mlir::Value real);
  /// Converts between float types.
  mlir::Value resize(mlir::Value real, mlir::Type element);
  mlir::Value widen(mlir::Value real) { return resize(real, getF64Type()); }

  mlir::Value gain, dropsSubnormals, turns;

private:
  mlir::Value hash(mlir::Value bits);

  mlir::Value seed, siteSeed;
};

/// The relative error of rounding to the type of `real`, at most.
double getUnitRoundoff(mlir::Value real);
/// The least positive number of that type.
double getLeastPositive(mlir::Value real);

/// Replaces `op`, which is on tensors, by ops that add noise to each of its
/// float sums. Returns whether those heed `NoiseControls::dropsSubnormals`.
bool addNoiseToSums(mlir::linalg::LinalgOp op, uint64_t site,
                    const Tolerance &tolerance);

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_NUMERICS_NOISEBUILDER_H
