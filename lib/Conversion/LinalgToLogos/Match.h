//===- Match.h - What a linalg op computes --------------------------------===//
//
// Bodies and maps are matched exactly. Upstream's matchers look past casts and
// negations, and a near miss would then change its meaning.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOLOGOS_MATCH_H
#define LOGOS_LIB_CONVERSION_LINALGTOLOGOS_MATCH_H

#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace logos::from_linalg {

/// A scalar before the extensions that a fetch can do for it.
struct Narrowed {
  mlir::Value value;
  /// The element type to fetch it as: ui8 if it is zero-extended.
  mlir::Type storedType;
};

/// Looks through the extensions of `value`, which is itself read as `type`.
Narrowed stripExtensions(mlir::Value value, mlir::Type type);

/// One side of a contraction's product.
struct Factor {
  mlir::OpOperand *input = nullptr;
  mlir::Type storedType;
  int64_t zeroPoint = 0;
  /// Set if a fetch cannot make the factor from the input, as with a conversion
  /// to float. This value of the body is then computed by a chain of its own.
  mlir::Value computed;
};

/// A linalg op that a chain can express, and its one result in use.
struct Computation {
  enum class Kind : uint8_t { Map, Reduce, Contract };

  mlir::linalg::LinalgOp op;
  mlir::OpOperand *init = nullptr;
  Kind kind = Kind::Map;
  /// What a map yields, or what a reduction folds into its accumulator.
  mlir::Value term;

  ReduceKind reduceKind = ReduceKind::Add;
  /// The reduction is by maxnumf or minnumf.
  bool ignoresNan = false;

  /// In the order of the op's inputs.
  std::array<Factor, 2> factors;
  Product product = Product::Mul;

  mlir::Value getResult() const;
};

/// The computation, or why the op is left alone.
llvm::Expected<Computation> match(mlir::linalg::LinalgOp op);

/// What a value of a linalg op's body is computed from.
struct Slice {
  Slice(mlir::linalg::LinalgOp op, mlir::Value value);

  /// In order.
  llvm::SmallVector<mlir::Operation *> ops;
  /// The operands whose elements are read.
  llvm::SmallVector<mlir::OpOperand *> operands;
  /// The scalars from outside the op.
  llvm::SmallVector<mlir::Value> captures;
};

/// Whether `operand` is indexed by every loop longer than 1.
bool coversAllLoops(mlir::linalg::LinalgOp op, mlir::OpOperand *operand);

/// The one input of a map that only moves its elements, or extends them.
mlir::OpOperand *getMovedInput(const Computation &computation);

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOLOGOS_MATCH_H
