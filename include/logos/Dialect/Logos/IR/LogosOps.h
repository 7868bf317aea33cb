//===- LogosOps.h - The dialect's ops -------------------------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSOPS_H
#define LOGOS_DIALECT_LOGOS_IR_LOGOSOPS_H

#include "logos/Dialect/Logos/IR/LogosTypes.h"
#include "logos/Dialect/Logos/IR/Names.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#define GET_OP_CLASSES
#include "logos/Dialect/Logos/IR/LogosOps.h.inc"

namespace logos {

/// Whether `op` works along the lines of builtin tensors. Its results then have
/// the extents of its first operand, except perhaps along the lines.
inline bool isLineOp(mlir::Operation *op) {
  return llvm::isa<SortOp, CumulateOp, ScatterOp>(op);
}
/// The dimension along which such an op's lines run.
unsigned getLineDimension(mlir::Operation *op);

/// Whether `op`, which may be null, is any other op of this dialect but its
/// terminator.
inline bool isChainOp(mlir::Operation *op) {
  return op && llvm::isa_and_present<LogosDialect>(op->getDialect()) &&
         !llvm::isa<YieldOp>(op) && !isLineOp(op);
}

/// What a tile, a commit_view, a dma_gather or a dma_scatter works on.
struct View {
  /// Of a verified op.
  static View of(mlir::Operation *op);

  /// The last is null unless the op has an index.
  mlir::Value whole, part, index;
  llvm::SmallVector<Run> along;
  /// Without an index: the coordinates of each of those that the part has, and
  /// where in the whole they start.
  llvm::SmallVector<Run> ranges;
  llvm::SmallVector<mlir::OpFoldResult> starts;
  /// With one: the digits that only it gives the part, in its own order.
  llvm::SmallVector<Run> listed;
};
inline bool isViewOp(mlir::Operation *op) {
  return llvm::isa<TileOp, CommitViewOp, DmaGatherOp, DmaScatterOp>(op);
}

/// The positions of the streams that `op` accepts; none if it takes no stream
/// or is of another dialect.
llvm::SmallVector<Position> getAcceptedPositions(mlir::Operation *op);

/// Whether `op` may stand in the region of a `vector_map`.
bool isScalarComputation(mlir::Operation *op);

/// The reduction of elements of `type`, as upstream's helpers name it.
mlir::arith::AtomicRMWKind toArithKind(ReduceKind kind, mlir::Type type);

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSOPS_H
