//===- Nest.h - A linalg.generic whose loops are digits -------------------===//
//
// Every op lowers to the same thing: a loop for each run of the result, a loop
// for each run that is folded, and operands indexed by what those loops say
// about each axis. For A = 6, summing "A # 8 % 4" and keeping "A # 8 / 4":
//
//   loops      d0 < 2 (parallel), d1 < 4 (reduction)
//   index      an operand over all of A is read at 4 * d0 + d1
//   guard      the body runs only where 4 * d0 + d1 < 6
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LOGOSTOLINALG_NEST_H
#define LOGOS_LIB_CONVERSION_LOGOSTOLINALG_NEST_H

#include "logos/Mapping/DigitSet.h"

#include "mlir/IR/Builders.h"

namespace logos::meaning {

/// A builtin tensor with one dimension for each run of `digits`.
struct DigitTensor {
  mlir::Value tensor;
  DigitSet digits;
};

/// The number of coordinates in each run.
llvm::SmallVector<int64_t> getShape(const DigitSet &digits);

/// An element of a tensor, as a function of the loops.
struct Access {
  mlir::Value tensor;
  llvm::SmallVector<mlir::AffineExpr> indices;
};

class Nest {
public:
  /// Gives the result's element from those of the inputs, which are followed by
  /// the result's so far.
  using Body = llvm::function_ref<mlir::Value(mlir::ValueRange)>;

  /// Loops over `result`, and within it over `folded`, to read `operands`.
  Nest(mlir::ImplicitLocOpBuilder &builder, const DigitSet &result,
       llvm::ArrayRef<DigitTensor> operands, const DigitSet &folded = {});
  /// Loops over every position of `layout`, padding included.
  Nest(mlir::ImplicitLocOpBuilder &builder, const Mapping &layout,
       const DigitTensor &operand);

  /// The operands' elements at the current index. A digit that has no loop is
  /// 0.
  llvm::ArrayRef<Access> getOperands() const { return accesses; }
  /// The value of each digit of `layout` at the current index.
  llvm::SmallVector<mlir::AffineExpr> locate(const Mapping &layout) const;

  /// Emits the loops. The result starts as `initial`, which padding keeps.
  mlir::Value emit(llvm::ArrayRef<Access> inputs, mlir::TypedAttr initial,
                   Body body) const;
  /// The elements of `input`, with zero for padding.
  mlir::Value copy(const Access &input) const;

private:
  /// A run whose coordinate the loops decide, counted in its steps.
  struct Piece : Run {
    mlir::AffineExpr value;
  };
  /// The iteration is padding unless `value < bound`.
  struct Guard {
    mlir::AffineExpr value;
    int64_t bound;
  };

  mlir::AffineExpr addLoop(int64_t extent);
  void addDigit(const Digit &digit, mlir::AffineExpr value);
  void bind(llvm::ArrayRef<DigitTensor> operands);
  void openGroups();
  mlir::AffineExpr indexIn(const Run &run) const;
  bool isOperand(const Access &access) const;
  mlir::Value evaluate(mlir::AffineExpr expression, mlir::Block *body) const;

  mlir::ImplicitLocOpBuilder &builder;
  llvm::SmallVector<int64_t> extents;
  size_t resultRank = 0;
  llvm::SmallVector<Piece> pieces;
  llvm::SmallVector<Guard> guards;
  llvm::SmallVector<Access> accesses;
};

} // namespace logos::meaning

#endif // LOGOS_LIB_CONVERSION_LOGOSTOLINALG_NEST_H
