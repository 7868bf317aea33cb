//===- Dependence.h - The digits that each value depends on ---------------===//
//
// A type says where a value's elements are, but not which of them are copies.
// Data placed by `layout("N")` on the slices "M, N" repeats over M, and may
// drop M later; partial sums on the slices "K / 32" may not drop K.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_DEPENDENCE_H
#define LOGOS_ANALYSIS_DEPENDENCE_H

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "llvm/ADT/DenseMap.h"

namespace logos {

/// Whether `op` is a contract whose result nothing but an accumulate sees. The
/// two are then one sum.
bool isFusedContract(mlir::Operation *op);

class Dependences {
public:
  /// Analyses the reachable ops under `root`, and reports each that has no
  /// meaning.
  static mlir::FailureOr<Dependences> compute(mlir::Operation *root);

  /// The digits along which `value` may differ. It repeats over the rest of its
  /// frame. Arguments and the results of foreign ops depend on every digit.
  DigitSet of(mlir::Value value) const;

  /// The digits that a contract, accumulate, vector_reduce or chip_reduce must
  /// visit for each element of its result. Those of an accumulate include the
  /// lanes that the contract before it sums.
  DigitSet foldedBy(mlir::Operation *op) const { return folded.lookup(op); }

private:
  mlir::LogicalResult visit(mlir::Operation *op);
  mlir::LogicalResult visitFromDm(FromDmOp op);
  mlir::LogicalResult visitPointwise(mlir::Operation *op);
  mlir::LogicalResult visitView(mlir::Operation *op);
  mlir::LogicalResult visitChipScatter(ChipScatterOp op);
  enum class Loss { Trim, Select, Count };
  mlir::LogicalResult visitLoss(mlir::Operation *op, mlir::Value source,
                                Loss loss);

  llvm::DenseMap<mlir::Value, DigitSet> sets;
  llvm::DenseMap<mlir::Operation *, DigitSet> folded;
};

} // namespace logos

#endif // LOGOS_ANALYSIS_DEPENDENCE_H
