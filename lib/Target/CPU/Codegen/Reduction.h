//===- Reduction.h - Folds a row that runs along the lanes ----------------===//
//
// Element i goes to lane i mod the width, in ascending order. Each lane of a
// float sum cascades, and the lanes are then folded by halves. Traversals and
// row kernels both do this, so a sum's bits do not depend on which of them runs
// it.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_REDUCTION_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_REDUCTION_H

#include "logos/Target/CPU/Method.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace logos::cpu {

class Reduction {
public:
  Reduction(KernelBuilder &b, mlir::arith::AtomicRMWKind kind,
            mlir::TypedAttr identity, int64_t width);

  mlir::Value start();
  /// Adds the elements from `first` on. That is a multiple of the width, unless
  /// `chunk` is one element.
  mlir::Value add(mlir::Value sum, mlir::Value chunk, const Offset &first);
  /// Joins what two runs of `add` gave.
  mlir::Value combine(mlir::Value lhs, mlir::Value rhs);
  /// Returns what each lane has folded.
  mlir::Value getLanes(mlir::Value sum);
  /// Returns one lane.
  mlir::Value finish(mlir::Value sum);

  /// Folds `row` into each of `reductions`. `add` takes `chunk`
  /// elements at a time, or fewer at the end.
  static Values
  foldRow(KernelBuilder &b, llvm::MutableArrayRef<Reduction> reductions,
          const Dimension &row, int64_t chunk,
          llvm::function_ref<Values(Offset, int64_t, const Values &)> add);

private:
  KernelBuilder &b;
  mlir::arith::AtomicRMWKind kind;
  mlir::TypedAttr identity;
  int64_t width;
  /// Set if the lanes are integers that stand for floats of this type.
  mlir::Type ordered;
};

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_REDUCTION_H
