//===- Convert.h - The nests for one op -----------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOPLAN_CONVERT_H
#define LOGOS_LIB_CONVERSION_LINALGTOPLAN_CONVERT_H

#include "Layouts.h"
#include "Match.h"
#include "Windows.h"

#include "logos/Analysis/Plan.h"

namespace logos::from_linalg {

/// Builds the nest for `computation` before its op. Each of the op's loops runs
/// along one of `axes`; by default, all of its static range.
plan::NestOp convertComputation(const Computation &computation,
                                Layout axes = {});

/// Evenly spaced elements of a static tensor.
struct Window {
  /// All that is in use of a tensor, from its first element on.
  static Window whole(const Layout &sizes);

  /// For each axis: which of its elements are in use, and where they start.
  Layout sizes;
  llvm::SmallVector<int64_t> offsets, steps;
  /// If set, an index that is added to the position of every element.
  mlir::Value shift;
};

/// Copies `window` of `source` to the start of each axis of a tensor of `type`.
/// That may lack axes of one element.
plan::NestOp buildCopy(mlir::ImplicitLocOpBuilder &b, mlir::Value source,
                       const Window &window, mlir::RankedTensorType type);
/// Copies `part`, which has the window's sizes, to `window` of `destination`.
plan::NestOp buildInsertion(mlir::ImplicitLocOpBuilder &b, mlir::Value part,
                            const Window &window, mlir::Value destination);

/// If `op` is a static slice, insert, concatenation or padding, builds nests
/// that move its elements, and returns the last. Otherwise returns null.
plan::NestOp convertMovement(mlir::Operation *op);

/// Gives the users of each static argmax or argmin in `root` the same values
/// from ops that have nests.
void splitExtremes(mlir::Operation *root);

/// Converts a sort, a cumulate or a scatter, unless a tensor of it is empty or
/// has no layout. Without `layouts`, only static ones have one.
void convertLineOp(mlir::Operation *op, Layouts *layouts = nullptr);

/// If `op` asks for an extent that is known, or is affine arithmetic on
/// extents, returns an equal value that `Extents` can follow.
mlir::Value resolveExtent(Layouts &layouts, mlir::Operation *op);

/// Converts the ops with `?` extents of a function whose arguments have bounds.
/// Fails with an error if one of its linalg ops has an extent without a bound.
mlir::LogicalResult convertBoundedOps(mlir::func::FuncOp function);

/// Rewrites each convolution under `root` as one whose image and result have
/// their channels last, between transposes. So it sums tap by tap, and within a
/// tap channel by channel, whichever layout the program has.
void putChannelsLast(mlir::Operation *root);

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOPLAN_CONVERT_H
