//===- Inputs.h - The function's values, inside one kernel ----------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_INPUTS_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_INPUTS_H

#include "HostBuffers.h"
#include "Kernels.h"

#include "mlir/IR/IRMapping.h"

namespace logos::cuda {

/// All but the reading of elements must come before the kernel's control flow.
class Inputs {
public:
  Inputs(ThreadBuilder &b, HostBuffers &buffers) : b(b), buffers(buffers) {}

  /// Gives the builder the limits and shifts of `plan`, and those of its
  /// `operands` that come from outside its kernel.
  void bind(const Plan &plan, llvm::ArrayRef<const Plan::Operand *> operands);
  void bind(const Plan &plan) { bind(plan, plan.getOperands()); }
  void bindResult(mlir::Value result);
  /// Whether one of those operands is recomputed. It is read a lane at a time.
  bool recomputes() const { return bool(b.compute); }

  mlir::Value getScalar(mlir::Value scalar);
  /// The same, even for one that is stored.
  mlir::Value computeScalar(mlir::Value scalar);
  Offset countElements(mlir::Value value);
  /// Of what `findElement` finds. It is kept within the buffer.
  Offset locateElement(mlir::Operation *op);
  Slice getSlice(mlir::OffsetSizeAndStrideOpInterface op, mlir::Value whole);
  /// Asserts what `needsCheck` asks for.
  void check(mlir::Operation *op);

private:
  void bindTensor(mlir::Value tensor);
  Offset getIndex(mlir::OpFoldResult index);
  Offset getExtent(mlir::Value tensor, int64_t axis);
  llvm::SmallVector<Offset> getExtents(mlir::Value tensor);
  mlir::Value readElement(mlir::Value tensor, const Offset &position);

  ThreadBuilder &b;
  HostBuffers &buffers;
  mlir::IRMapping scalars;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_INPUTS_H
