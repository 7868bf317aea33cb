//===- Steps.h - Which ops of a function become launches ------------------===//
//
// A *step* is a nest, a kernel, a sort, an update, a slice or an insert. All
// else is made when a step needs it: a kernel computes its own scalars, and a
// splat is filled just before its first reader.
//
// A map is no step either if only other maps read it, and not too often. They
// then compute each element that they read. So the halves of a rotary
// embedding, their concatenation and the write into a cache are one launch.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_STEPS_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_STEPS_H

#include "logos/Analysis/Plan.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace logos::cuda {

/// Whether the result of `op` is the buffer of its first operand.
bool sharesBuffer(mlir::Operation *op);
/// The tensor behind any such ops.
mlir::Value getRoot(mlir::Value tensor);
/// The most elements that a tensor or a scalar can have, if a buffer can hold
/// it.
std::optional<int64_t> findCapacity(mlir::Value value);
/// The tensor and the indices, if `op` extracts or inserts one element.
std::pair<mlir::Value, mlir::ValueRange> findElement(mlir::Operation *op);
/// Whether `op` asserts, or takes elements that might not exist.
bool needsCheck(mlir::Operation *op);
/// Whether `op` has a launch where it stands, unless it is recomputed.
bool isStep(mlir::Operation *op);
/// The tensor that the step or nest `op` updates, or null.
mlir::Value getDestination(mlir::Operation *op);

/// Names an op that a result needs, or that has an effect, and that a GPU
/// cannot run.
mlir::LogicalResult checkOps(mlir::func::FuncOp function);

class Steps {
public:
  explicit Steps(mlir::func::FuncOp function);

  /// The nest behind `tensor`, if each of its readers computes it again.
  const Plan *findRecomputed(mlir::Value tensor) const;
  /// Whether a scalar has a buffer, because computing it would take too long.
  bool isStored(mlir::Value scalar) const { return stored.contains(scalar); }
  /// Whether the check of `op` needs nothing that a launch computes.
  bool isCheckedFirst(mlir::Operation *op) const { return !late.contains(op); }
  /// Whether nothing but `writer` still needs its destination.
  bool isLastToNeed(mlir::Operation *writer) const;
  /// Whether what `writer` leaves unwritten is later copied, with all of its
  /// buffer.
  bool needsZeros(mlir::Operation *writer) const {
    return zeroed.contains(writer);
  }
  /// Whether it is among those that lead from large state to its next value.
  bool updatesState(mlir::Operation *writer) const {
    return stateWriters.contains(writer);
  }

private:
  void findRecomputed();
  void classifyScalars();
  void findReadings();
  void findStateWriters();
  void findZeroed();

  mlir::func::FuncOp function;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Plan>> recomputed;
  llvm::DenseSet<mlir::Value> stored;
  llvm::DenseSet<mlir::Operation *> late, stateWriters, zeroed;
  /// The position of the last step for which each op is computed, and the same
  /// for each reading of a tensor.
  llvm::DenseMap<mlir::Operation *, size_t> times;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<size_t, 2>> readings;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_STEPS_H
