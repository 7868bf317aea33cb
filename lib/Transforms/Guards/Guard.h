//===- Guard.h - Builds the assertions ahead of one op --------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_GUARDS_GUARD_H
#define LOGOS_LIB_TRANSFORMS_GUARDS_GUARD_H

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Builders.h"

namespace logos {

inline constexpr llvm::StringLiteral kOutOfBounds = "out-of-bounds access";
inline constexpr llvm::StringLiteral kDisagreement = "extents disagree";

/// Its arithmetic is on *numbers*: integers of 128 bits, in which no sum or
/// product of two indices wraps. All that is known folds, and an assertion that
/// is known to hold is left out.
class Guard : public mlir::ImplicitLocOpBuilder {
public:
  explicit Guard(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  /// An index, or a signed integer.
  mlir::Value number(mlir::OpFoldResult value);
  mlir::Value number(int64_t value) { return number(getIndexAttr(value)); }
  /// Of a tensor or a memref, as an index.
  mlir::Value getExtent(mlir::Value shaped, int64_t axis);
  llvm::SmallVector<mlir::OpFoldResult> getExtents(mlir::Value shaped);

  mlir::Value add(mlir::Value a, mlir::Value b) {
    return createOrFold<mlir::arith::AddIOp>(a, b);
  }
  mlir::Value multiply(mlir::Value a, mlir::Value b) {
    return createOrFold<mlir::arith::MulIOp>(a, b);
  }
  mlir::Value clamp(mlir::Value a, mlir::Value least, mlir::Value most) {
    return createOrFold<mlir::arith::MaxSIOp>(
        createOrFold<mlir::arith::MinSIOp>(a, most), least);
  }
  /// Requires that no extent is negative. The product saturates above all that
  /// can be addressed.
  mlir::Value count(llvm::ArrayRef<mlir::OpFoldResult> extents);

  mlir::Value compare(mlir::arith::CmpIPredicate predicate, mlir::Value a,
                      mlir::Value b) {
    return createOrFold<mlir::arith::CmpIOp>(predicate, a, b);
  }
  mlir::Value equals(mlir::Value a, mlir::Value b) {
    return compare(mlir::arith::CmpIPredicate::eq, a, b);
  }
  mlir::Value isAtMost(mlir::Value a, mlir::Value b) {
    return compare(mlir::arith::CmpIPredicate::sle, a, b);
  }
  /// Whether `0 <= a < end`, where `end` is not negative.
  mlir::Value isBelow(mlir::Value a, mlir::Value end) {
    return compare(mlir::arith::CmpIPredicate::ult, a, end);
  }
  mlir::Value both(mlir::Value a, mlir::Value b) {
    return createOrFold<mlir::arith::AndIOp>(a, b);
  }
  mlir::Value either(mlir::Value a, mlir::Value b) {
    return createOrFold<mlir::arith::OrIOp>(a, b);
  }

  /// A vector must hold in every lane.
  void require(mlir::Value condition, llvm::StringRef message);
  /// Requires that the indices name an element of `shaped`.
  void requireElement(mlir::Value shaped, mlir::ValueRange indices);
};

// Each of these guards `op` if it is of its kind, and fails after an error.

mlir::LogicalResult guardMemRefOp(mlir::Operation *op);
mlir::LogicalResult guardVectorOp(mlir::Operation *op);

/// Requires that the extents of the operands agree. Returns whether that keeps
/// every access within its operand.
bool guardExtents(mlir::linalg::LinalgOp op);
/// Whether the types alone keep every access within its operand.
bool isInBounds(mlir::linalg::LinalgOp op);

} // namespace logos

#endif // LOGOS_LIB_TRANSFORMS_GUARDS_GUARD_H
