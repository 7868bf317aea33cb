//===- Fold.h - A Plan's work on either side of its fold ------------------===//

#ifndef LOGOS_TARGET_COMMON_CODEGEN_FOLD_H
#define LOGOS_TARGET_COMMON_CODEGEN_FOLD_H

#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos {

/// Builds the terms of a Plan, combines them and finishes each result. The
/// order of the terms is the caller's to choose. A Plan that does not fold has
/// one term for each result.
class Fold {
public:
  Fold(KernelBuilder &b, const Plan &plan);

  /// The products, or what the stages before the reduction give.
  mlir::Value getTerms(const Point &point);
  /// Of scalars or of vectors.
  mlir::Value combine(mlir::Value lhs, mlir::Value rhs);
  /// Folds `terms` in order, from `start`, which holds only identities.
  /// `add` folds the one at an index into a sum. A float sum cascades.
  mlir::Value
  foldTerms(const Dimension &terms, mlir::Value start,
            llvm::function_ref<mlir::Value(Offset, mlir::Value)> add);
  /// Applies the stages after the fold.
  mlir::Value getResult(mlir::Value lanes, const Point &point);
  /// Also writes that.
  void finish(mlir::Value lanes, const Point &point);

  /// Whether the order of the terms can change the result.
  bool isFloatSum() const {
    return combiner == mlir::arith::AtomicRMWKind::addf;
  }

  mlir::arith::AtomicRMWKind combiner = mlir::arith::AtomicRMWKind::assign;
  /// Where a fold starts, in its type. Null if the Plan does not fold.
  mlir::TypedAttr identity;

private:
  KernelBuilder &b;
  const Plan &plan;
  llvm::ArrayRef<Plan::Stage> before, after;
};

} // namespace logos

#endif // LOGOS_TARGET_COMMON_CODEGEN_FOLD_H
