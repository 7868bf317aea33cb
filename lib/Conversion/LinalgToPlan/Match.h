//===- Match.h - What a linalg op computes --------------------------------===//
//
// Bodies and maps are matched exactly. Upstream's matchers look past casts and
// negations, and a near miss would then change its meaning.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOPLAN_MATCH_H
#define LOGOS_LIB_CONVERSION_LINALGTOPLAN_MATCH_H

#include "logos/Dialect/Plan/IR/PlanOps.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace logos::from_linalg {

/// A scalar before the extensions that reading it can do.
struct Narrowed {
  mlir::Value value;
  /// The element type to read it as: ui8 if it is zero-extended.
  mlir::Type storedType;
};

/// Looks through the extensions of `value`, which is itself read as `type`.
Narrowed stripExtensions(mlir::Value value, mlir::Type type);

/// One side of a contraction's product.
struct Factor {
  mlir::OpOperand *input = nullptr;
  mlir::Type storedType;
  int64_t zeroPoint = 0;
  /// Set if widening cannot make the factor from the input, as with a
  /// conversion to float. This value of the body is then computed by a nest of
  /// its own.
  mlir::Value computed;
};

/// A linalg op that a nest can say, and its one result in use.
struct Computation {
  enum class Kind : uint8_t { Map, Reduce, Contract };

  mlir::linalg::LinalgOp op;
  mlir::OpOperand *init = nullptr;
  Kind kind = Kind::Map;
  /// What a map yields, or what a reduction folds into its accumulator.
  mlir::Value term;

  mlir::arith::AtomicRMWKind combiner = mlir::arith::AtomicRMWKind::addf;
  /// The assertions of its body, which run beside `term`.
  llvm::SmallVector<mlir::Operation *> assertions;

  /// In the order of the op's inputs, but that a convolution's image is first.
  std::array<Factor, 2> factors;
  Product product = Product::Mul;

  mlir::Value getResult() const;
};

/// The computation, or why the op is left alone.
llvm::Expected<Computation> match(mlir::linalg::LinalgOp op);

/// What some values and assertions of a linalg op's body are computed from.
struct Slice {
  Slice(mlir::linalg::LinalgOp op, mlir::ValueRange values,
        llvm::ArrayRef<mlir::Operation *> assertions = {});

  /// In order.
  llvm::SmallVector<mlir::Operation *> ops;
  /// The operands whose elements are read.
  llvm::SmallVector<mlir::OpOperand *> operands;
  /// The scalars and tensors from outside the op.
  llvm::SmallVector<mlir::Value> captures;
};

/// Whether a nest can read a value of `type`: a number, or a static tensor that
/// is not empty.
bool isReadable(mlir::Type type);

/// The one input of a map that only moves its elements, or extends them.
mlir::OpOperand *getMovedInput(const Computation &computation);

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOPLAN_MATCH_H
