//===- ThreadBuilder.h - Code that one GPU thread runs --------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_THREADBUILDER_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_THREADBUILDER_H

#include "logos/Target/CUDA/Tiling.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos::cuda {

/// How many workgroups a kernel needs, and how many threads in each.
struct Grid {
  int64_t workgroups = 1, threads = warpSize;
};

class ThreadBuilder : public KernelBuilder {
public:
  using KernelBuilder::KernelBuilder;

  Offset thread();
  Offset workgroup();

  /// Runs `body` once for each of `[0, count)`, on a thread of its own.
  Grid spread(int64_t count, llvm::function_ref<void(Offset)> body);

  /// Whether `index < bound`.
  mlir::Value isBelow(const Offset &index, int64_t bound);
  /// Builds `body` to run where `index < bound`. The index is known to be below
  /// `reach`, so there is a branch only if that is greater.
  void ifBelow(const Offset &index, int64_t bound, int64_t reach,
               llvm::function_ref<void()> body);

  /// A scalar as a vector of one lane.
  mlir::Value toLane(mlir::Value scalar);
  /// The scalar that the lane `distance` away, by exclusive or, holds.
  mlir::Value exchange(mlir::Value scalar, int64_t distance);
  /// Opens `type` and drains `partial` into it, each warp as the writer of its
  /// own number. `column` may be null.
  mlir::Value drain(smem::AccumulatorType type, mlir::Value column,
                    mlir::Value partial, mlir::AffineMap layout);
};

/// `index`, which is below `reach`, kept below `bound`.
Offset clampIndex(const Offset &index, int64_t bound, int64_t reach);

/// `point`, moved to `lanes` elements of `span` from `index` on, which lie
/// along its fastest loop.
Point locate(const Point &point, const Span &span, const Offset &index,
             int64_t lanes);

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_THREADBUILDER_H
