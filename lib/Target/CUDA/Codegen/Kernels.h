//===- Kernels.h - The bodies of the generated kernels --------------------===//
//
// Each function builds a kernel's body, and returns the grid that it needs.
// The builder has the buffers and the limits of the Plans already.
// Buffers are flat, and spend a byte on an element that is narrower.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_KERNELS_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_KERNELS_H

#include "ThreadBuilder.h"

#include "logos/Analysis/Lines.h"

namespace logos::cuda {

/// One for each KernelKind. A map takes up to `mostLanes` elements in a thread.
/// A product reads a side that is packed from its copies, and other operands
/// from the builder's buffers.
Grid emitMapKernel(ThreadBuilder &b, Plan plan, int64_t mostLanes);
Grid emitReductionKernel(ThreadBuilder &b, const Plan &plan);
Grid emitProductKernel(ThreadBuilder &b, const Plan &plan, const Tiling &tiling,
                       mlir::ValueRange rows, mlir::ValueRange columns);

/// What a Plan of the kind `Map` writes at `point`.
mlir::Value emitElement(ThreadBuilder &b, const Plan &plan, const Point &point);

/// A workgroup for each row. They write the results that have buffers.
Grid emitRowKernel(ThreadBuilder &b, const RowKernel &rows);
Grid emitAttentionKernel(ThreadBuilder &b, const Attention &attention);

/// A thread for each line of an update, or for each element of a sort.
Grid emitUpdateKernel(ThreadBuilder &b, plan::UpdateOp op, const Lines &lines);
Grid emitSortKernel(ThreadBuilder &b, plan::SortOp op, const Lines &lines);

/// A part of a dense array that has the `extents`.
struct Slice {
  llvm::SmallVector<Offset> extents, offsets, sizes, steps;
};
/// Copies between that part of `whole` and the start of `part`.
Grid emitSliceKernel(ThreadBuilder &b, const Slice &slice, mlir::Value whole,
                     mlir::Value part, bool inserts);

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
