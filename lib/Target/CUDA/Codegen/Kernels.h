//===- Kernels.h - The bodies of the generated kernels --------------------===//
//
// Each function builds a kernel's body, and returns the grid that it needs.
// Buffers are flat, and spend a byte on an element that is narrower.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_KERNELS_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_KERNELS_H

#include "ThreadBuilder.h"

namespace logos::cuda {

/// One for each KernelKind. A product reads a side that is packed from its
/// copy, and other operands from the builder's buffers.
Grid emitMapKernel(ThreadBuilder &b, const Plan &plan);
Grid emitReductionKernel(ThreadBuilder &b, const Plan &plan, Sharing sharing);
Grid emitProductKernel(ThreadBuilder &b, const Plan &plan, const Tiling &tiling,
                       mlir::Value rows, mlir::Value columns);

/// Writes each element of `to` with what `element` gives for its index.
Grid emitGenerate(ThreadBuilder &b, mlir::Value to,
                  llvm::function_ref<mlir::Value(Offset)> element);
/// Copy between a byte for each i4, and the C boundary's two to a byte in rows
/// of `rowLength`.
Grid emitSplitNibbles(ThreadBuilder &b, mlir::Value to, mlir::Value from,
                      int64_t rowLength);
Grid emitJoinNibbles(ThreadBuilder &b, mlir::Value to, mlir::Value from,
                     int64_t rowLength);

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_KERNELS_H
