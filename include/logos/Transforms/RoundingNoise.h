//===- RoundingNoise.h - Makes a program err as a target may, and more ----===//
//
// Targets differ only where docs/numerics.md lets them: in the order of a sum,
// and in approximate functions. A program with noise moves the result of each
// such op by several times its likely error, and computes all else as written.
// How far its results then move is how far those of a sound target can.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TRANSFORMS_ROUNDINGNOISE_H
#define LOGOS_TRANSFORMS_ROUNDINGNOISE_H

#include "logos/Transforms/Tolerance.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace logos {

/// The arguments that a program with noise takes after its own, in order.
struct NoiseControls {
  int64_t seed = 0;
  /// Multiplies all noise. At zero each sum is taken in the order written.
  double gain = 0;
  /// Whether the sums that may drop subnormals do.
  bool dropsSubnormals = false;
  /// A memref. Each branch that noise can steer takes one from it, and an
  /// assertion fails when none is left, since such a loop may never end.
  int64_t turns = 0;
};

/// What was found in a program while noise was added to it.
struct NoiseReport {
  /// Whether any op may differ between targets.
  bool isInexact = false;
  /// Whether an inexact value is rounded to far fewer bits than f32 has.
  bool isCoarse = false;
  /// Whether it reads those controls.
  bool dropsSubnormals = false, countsTurns = false;
};

/// Adds noise to a module of upstream dialects whose elementwise ops on tensors
/// are linalg. Every function that has a body gains the `NoiseControls`.
NoiseReport addRoundingNoise(mlir::ModuleOp module, const Tolerance &tolerance);

/// Runs a sum's loops along its result's rows, if no operand is then walked
/// across its own. That vectorizes, and leaves each sum's order as it was.
void walkAlongRows(mlir::linalg::LinalgOp op);

} // namespace logos

#endif // LOGOS_TRANSFORMS_ROUNDINGNOISE_H
