//===- RefineTypes.h - An op's static types, from those of its operands ---===//
//
// A value that has become static reaches its users through a cast to its old
// type. An op with a rule here looks through such casts, and any other op stays
// valid as it is.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_SHAPES_REFINETYPES_H
#define LOGOS_LIB_TRANSFORMS_SHAPES_REFINETYPES_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace logos::shapes {

/// The static tensor or buffer that `value` is a cast of, or else `value`.
mlir::Value lookThroughCasts(mlir::Value value);

/// Makes `op` use those in place of its operands.
void dropOperandCasts(mlir::Operation *op);

/// Gives `value` a static shape. Reports one that its type or memory forbids.
mlir::LogicalResult setShape(mlir::Value value, llvm::ArrayRef<int64_t> shape);

/// Applies the rule for `op`, which may erase it. Reports extents that
/// disagree, and asserts at run time what is not known yet.
mlir::LogicalResult refineTypes(mlir::Operation *op);

/// Makes an input of each tensor that `generic` reads at its own indices, which
/// is how front ends broadcast along a `?`. Erases it if it is then a copy.
void raiseBroadcasts(mlir::linalg::GenericOp generic);

} // namespace logos::shapes

#endif // LOGOS_LIB_TRANSFORMS_SHAPES_REFINETYPES_H
