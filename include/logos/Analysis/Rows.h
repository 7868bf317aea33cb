//===- Rows.h - Linalg ops that can run together, a row at a time ---------===//
//
// A chain has one result, folds once, and holds no i64 or f64. So a softmax or
// a layer norm is several chains at best, and a gather is none. A *row group*
// is such ops in an `scf.execute_region` marked `logos.rows`. They share a
// number of rows, and no row reads what another computes. Each tensor that they
// make is *wide*, with the group's columns in each row, or has one element a
// row.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_ROWS_H
#define LOGOS_ANALYSIS_ROWS_H

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace logos {

struct RowShape {
  int64_t rows = 1, columns = 1;
  bool operator==(const RowShape &) const = default;
};

/// The tensor that `op` reshapes, if it is a static reshape.
mlir::Value getReshapeSource(mlir::Operation *op);
/// The tensor behind any static reshapes.
mlir::Value stripReshapes(mlir::Value value);

/// A map, a gather, or a reduction of the last axis.
struct RowOp {
  static std::optional<RowOp> match(mlir::Operation *op);

  mlir::Value getResult() const;
  /// The shape whose columns are its last loop.
  RowShape getShape() const;
  bool isWide(RowShape shape) const {
    return !loops.empty() && shape == getShape();
  }
  /// Whether it is wide, or else has one iteration for each row.
  bool fits(RowShape shape) const;

  /// Elements of `operand` from one iteration of each of `loops` to the next.
  llvm::SmallVector<int64_t> getStrides(mlir::OpOperand *operand) const;
  /// Whether each row reads just its own row of `operand`, and that is `wide`.
  bool readsOwnRow(mlir::OpOperand *operand, RowShape shape, bool wide) const;

  mlir::linalg::LinalgOp op;
  mlir::OpOperand *init = nullptr;
  /// The loops longer than 1, in the result's order; then the one it reduces.
  llvm::SmallVector<unsigned> loops;
  llvm::SmallVector<int64_t> extents;
  /// What it yields, or what `combiner` folds into its accumulator.
  mlir::Value term;
  mlir::Operation *combiner = nullptr;
  /// The ops of its body that `term` and its assertions need, in order.
  llvm::SmallVector<mlir::Operation *> body;
  /// The operands whose elements those read, and a reduction's accumulator.
  llvm::SmallVector<mlir::OpOperand *> reads;
};

struct RowGroup {
  /// Nothing unless `op` is marked, and keeps the rules above.
  static std::optional<RowGroup> match(mlir::Operation *op);

  /// The member that makes `tensor`, perhaps before reshapes; or null.
  const RowOp *findProducer(mlir::Value tensor) const;
  /// Its shape, and what its members compute.
  void print(llvm::raw_ostream &os) const;

  mlir::scf::ExecuteRegionOp op;
  RowShape shape;
  llvm::SmallVector<RowOp, 0> members;
};

/// Whether `reader` can share a group of this shape with `producer`, whose
/// result is `tensor` or is reshaped to it.
bool canFollow(const RowOp &reader, const RowOp &producer, mlir::Value tensor,
               RowShape shape);

} // namespace logos

#endif // LOGOS_ANALYSIS_ROWS_H
