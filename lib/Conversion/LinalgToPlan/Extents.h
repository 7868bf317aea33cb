//===- Extents.h - Integers that follow from the arguments' extents -------===//
//
// An argument that is an index or an i64 counts too, within what is asserted of
// it. Each such integer is computed once, as an index, at the start of the
// function. So two that are equal as polynomials are one value, and a call
// whose extents disagree fails before it has done any work.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOPLAN_EXTENTS_H
#define LOGOS_LIB_CONVERSION_LINALGTOPLAN_EXTENTS_H

#include "Polynomial.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

#include <unordered_map>

namespace logos::from_linalg {

class Extents {
public:
  /// Asserts the bounds of the function's arguments, all of whose `?` have one.
  explicit Extents(mlir::func::FuncOp function);

  /// The value that stands for an integer of the program, or null.
  mlir::Value find(mlir::OpFoldResult integer);
  mlir::Value getConstant(int64_t number);
  mlir::Value getExtent(mlir::BlockArgument argument, unsigned dimension);
  /// The least and the greatest that a value which `find` gave can be.
  std::pair<int64_t, int64_t> getRange(mlir::Value known) const;
  /// The constant by which such a `part` is multiplied to give `whole`, or 0.
  int64_t findFactor(mlir::Value whole, mlir::Value part);

  template <typename Op, typename... Operands>
  mlir::Value apply(Operands... operands) {
    return intern(Op::create(b, operands...));
  }

  void require(mlir::Location loc, mlir::Value condition,
               llvm::StringRef message);
  void requireEqual(mlir::Location loc, mlir::Value a, mlir::Value b);
  /// Moves `assertion` to the start, if it is about extents alone.
  void hoist(mlir::cf::AssertOp assertion);

  /// Defines a function that checks the arguments' extents and gives `sizes`.
  /// Each of the two lists is a tensor of i64.
  mlir::LogicalResult defineFunction(const llvm::Twine &name,
                                     llvm::ArrayRef<mlir::Value> sizes);

private:
  /// Returns what `op`, which has just been built, is equal to.
  mlir::Value intern(mlir::Operation *op);
  mlir::Value mirror(mlir::Operation *op);
  mlir::Value mirrorScalar(mlir::BlockArgument argument);
  const Polynomial &getPolynomial(mlir::Value known);
  std::optional<Polynomial> expand(mlir::Operation *op);
  void learn(mlir::arith::CmpIOp fact);

  mlir::func::FuncOp function;
  /// It stays before the first op of the program's own.
  mlir::ImplicitLocOpBuilder b;
  /// The `?` of the arguments, in order.
  llvm::MapVector<std::pair<unsigned, unsigned>, mlir::Value> given;
  /// It has every value that has been computed.
  llvm::DenseMap<mlir::Value, mlir::ConstantIntRanges> ranges;
  /// For a value that is asserted equal to an earlier one, that one.
  llvm::DenseMap<mlir::Value, mlir::Value> equals;
  llvm::DenseMap<mlir::Value, mlir::Value> mirrors;
  llvm::DenseMap<std::tuple<mlir::OperationName, mlir::Attribute,
                            llvm::SmallVector<void *, 3>>,
                 mlir::Value>
      built;
  std::unordered_map<void *, Polynomial> polynomials;
  std::map<Polynomial, mlir::Value> byPolynomial;
};

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOPLAN_EXTENTS_H
