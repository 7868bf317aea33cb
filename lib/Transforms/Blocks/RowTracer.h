//===- RowTracer.h - Shows that the rows of each `?` are independent ------===//
//
// One walk follows each symbol through the axes of every tensor. An op passes
// if it keeps rows apart, and if no value that it computes depends on an extent
// or on a row's position, both of which differ in a block.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_BLOCKS_ROWTRACER_H
#define LOGOS_LIB_TRANSFORMS_BLOCKS_ROWTRACER_H

#include "Symbols.h"

#include "logos/Transforms/Blocks.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/IntEqClasses.h"

namespace logos::shapes {

/// Why a `?` is refused.
inline constexpr llvm::StringLiteral kReduced = "it is reduced";
inline constexpr llvm::StringLiteral kMixed = "its rows are mixed";
inline constexpr llvm::StringLiteral kFixed = "it must equal a fixed extent";
inline constexpr llvm::StringLiteral kObserved =
    "a row depends on its position or on the number of rows";
inline constexpr llvm::StringLiteral kOpaque =
    "its rows are not known to stay apart";

struct RowAxis {
  Radix radix;
  /// Whether the elements are equal along it, so that any radix would do.
  bool isUniform = false;
};

struct RowTensor {
  SymbolSet getSymbols() const {
    SymbolSet symbols = 0;
    for (const RowAxis &axis : axes)
      symbols |= axis.radix.getSymbols();
    return symbols;
  }
  Radix flatten() const {
    Radix flat;
    for (const RowAxis &axis : axes)
      flat.append(axis.radix);
    return flat;
  }

  llvm::SmallVector<RowAxis> axes;
  /// Free, or a position if it is a range of row numbers.
  Symbolic element;
};

/// One walk, under the equalities that are known so far.
class RowTracer {
public:
  RowTracer(mlir::func::FuncOp function, llvm::IntEqClasses &equal,
            size_t count)
      : loops(count), function(function), equal(equal), heaviest(count) {}

  mlir::LogicalResult run();

  /// For each symbol.
  llvm::SmallVector<BlockLoop> loops;
  /// The arguments, then the results.
  llvm::SmallVector<RowTensor> boundary;
  /// After a failure: either symbols were merged, or one is refused.
  bool hasMerged = false;
  mlir::Operation *current = nullptr;
  SymbolSet refused = 0;
  llvm::StringRef reason;

private:
  mlir::LogicalResult refuse(SymbolSet symbols, llvm::StringRef why) {
    refused = symbols;
    reason = why;
    return mlir::failure();
  }
  void equate(Monomial x, Monomial y);
  mlir::LogicalResult merge(RowAxis &into, const RowAxis &other);
  mlir::LogicalResult merge(RowTensor &into, mlir::Value other);

  Symbolic getScalar(mlir::OpFoldResult value);
  SymbolSet getSymbols(mlir::Value value);
  mlir::FailureOr<RowTensor> getTensor(mlir::Value value,
                                       bool mayHoldPositions = false);
  mlir::FailureOr<Monomial> getSize(mlir::OpFoldResult size);
  mlir::LogicalResult requireFree(mlir::ValueRange values, llvm::StringRef why);
  mlir::LogicalResult define(mlir::Value value, RowTensor tensor);

  mlir::LogicalResult visitBlock(mlir::Block &block);
  mlir::LogicalResult visit(mlir::Operation *op);
  mlir::LogicalResult visitOther(mlir::Operation *op);

  // TraceTensorOps.cpp
  mlir::LogicalResult visitDim(mlir::tensor::DimOp dim);
  mlir::LogicalResult visitEmpty(mlir::Operation *op, mlir::ValueRange sizes);
  mlir::LogicalResult visitCast(mlir::tensor::CastOp cast);
  mlir::LogicalResult visitReshape(mlir::Operation *op,
                                   llvm::ArrayRef<mlir::OpFoldResult> sizes);
  mlir::LogicalResult visitReshape(mlir::tensor::ReshapeOp reshape);
  mlir::LogicalResult visitCollapse(mlir::tensor::CollapseShapeOp collapse);
  mlir::LogicalResult visitExtract(mlir::tensor::ExtractOp extract);
  mlir::FailureOr<RowTensor> slice(mlir::OffsetSizeAndStrideOpInterface op,
                                   mlir::Value whole,
                                   const llvm::SmallBitVector &dropped);
  mlir::LogicalResult visitInsertion(mlir::tensor::InsertSliceOp insertion);
  mlir::LogicalResult visitPad(mlir::tensor::PadOp pad);
  mlir::LogicalResult visitConcat(mlir::tensor::ConcatOp concat);
  mlir::LogicalResult visitElementwise(mlir::Operation *op);

  // TraceLoops.cpp
  mlir::LogicalResult visitSoftmax(mlir::linalg::SoftmaxOp softmax);
  mlir::LogicalResult visitLines(mlir::Operation *op);
  mlir::FailureOr<llvm::SmallVector<RowAxis>>
  findLoops(mlir::linalg::LinalgOp op);
  mlir::LogicalResult visitLinalg(mlir::linalg::LinalgOp op);
  void countWork(mlir::linalg::LinalgOp op, llvm::ArrayRef<RowAxis> nest);
  mlir::LogicalResult visitFor(mlir::scf::ForOp loop);

  mlir::func::FuncOp function;
  llvm::IntEqClasses &equal;
  /// What is in neither does not depend on any symbol.
  llvm::DenseMap<mlir::Value, Symbolic> scalars;
  llvm::DenseMap<mlir::Value, RowTensor> tensors;
  llvm::SmallVector<double> heaviest;
};

} // namespace logos::shapes

#endif // LOGOS_LIB_TRANSFORMS_BLOCKS_ROWTRACER_H
