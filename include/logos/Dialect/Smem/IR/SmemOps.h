//===- SmemOps.h - Sums that the warps of a workgroup share ---------------===//

#ifndef LOGOS_DIALECT_SMEM_IR_SMEMOPS_H
#define LOGOS_DIALECT_SMEM_IR_SMEMOPS_H

#include "logos/Dialect/Logos/IR/LogosEnums.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include <array>

#include "logos/Dialect/Smem/IR/SmemDialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "logos/Dialect/Smem/IR/SmemTypes.h.inc"
#define GET_OP_CLASSES
#include "logos/Dialect/Smem/IR/SmemOps.h.inc"

namespace logos::smem {

inline constexpr int64_t kWarpSize = 32;
/// The most warps in a workgroup.
inline constexpr int64_t kMaxWarps = 32;
/// The most shared memory that a kernel may declare.
inline constexpr int64_t kMaxSharedBytes = int64_t(48) * 1024;

/// A row and a column, or a number of each.
struct Cell {
  int64_t row = 0, column = 0;
};

/// What `drain` and `drain_at` have in common: the first's window is the box.
struct Drain {
  /// Nothing if `op` is neither.
  static std::optional<Drain> match(mlir::Operation *op);

  mlir::Operation *op;
  mlir::TypedValue<mlir::VectorType> partial;
  mlir::TypedValue<AccumulatorType> accumulator;
  llvm::ArrayRef<int64_t> writers;
  mlir::AffineMap layout;
  Cell origin, size;

  /// The rows and columns of one fragment, or nothing if the layout does not
  /// fill a rectangle.
  std::optional<Cell> getFragmentSize() const;
};

/// The drains into the result of `open` that come before `op`.
llvm::SmallVector<Drain> getDrainsBefore(OpenOp open, mlir::Operation *op);

} // namespace logos::smem

#endif // LOGOS_DIALECT_SMEM_IR_SMEMOPS_H
