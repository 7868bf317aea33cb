//===- ThreadBuilder.h - Code that one GPU thread runs --------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_THREADBUILDER_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_THREADBUILDER_H

#include "logos/Target/CUDA/Sharing.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace logos::cuda {

/// How many workgroups a kernel needs, and how many threads in each.
struct Grid {
  int64_t workgroups = 1, threads = kWarpSize;
};

class ThreadBuilder : public KernelBuilder {
public:
  using KernelBuilder::KernelBuilder;

  /// The kernel's argument for a buffer of the host's, which is added if it is
  /// new. A buffer that is ever taken to be written is not read-only.
  mlir::Value take(mlir::Value buffer, bool writes = false);
  /// The host's buffer for each argument.
  llvm::SetVector<mlir::Value> taken;
  mlir::gpu::GPUFuncOp kernel;

  Offset thread();
  Offset workgroup();

  /// Runs `body` once for each of `[0, count)`, on a thread of its own.
  Grid spread(int64_t count, llvm::function_ref<void(Offset)> body) {
    return spread(count, count, body);
  }
  /// The same for a count of at most `bound`.
  Grid spread(const Offset &count, int64_t bound,
              llvm::function_ref<void(Offset)> body);

  /// Whether `index < bound`.
  mlir::Value isBelow(const Offset &index, const Offset &bound);
  mlir::Value both(mlir::Value lhs, mlir::Value rhs);
  /// Builds `body` to run where `index < bound`. The index is known to be below
  /// `reach`, so there is a branch only if that may be greater.
  void ifBelow(const Offset &index, const Offset &bound, int64_t reach,
               llvm::function_ref<void()> body);
  /// What `then` gives where `condition` holds, and elsewhere `otherwise`.
  mlir::Value choose(mlir::Value condition,
                     llvm::function_ref<mlir::Value()> then,
                     llvm::function_ref<mlir::Value()> otherwise);
  /// `length` elements of `span` from `index` on, along its fastest loop.
  Point along(const Point &start, const Span &span, const Offset &index,
              int64_t length);
  /// A loop of `count` iterations, which are at most `bound`.
  Dimension makeDimension(const Offset &count, int64_t bound);
  /// Keeps LLVM from unrolling the loop that gives `result`, if a loop does.
  void keepRolled(mlir::Value result);
  /// Otherwise ptxas delays loads, or spills, to save registers for more
  /// workgroups on a multiprocessor.
  void useAllRegisters();

  /// A scalar as a vector of one lane.
  mlir::Value toLane(mlir::Value scalar);
  /// The scalar that the lane `distance` away, by exclusive or, holds.
  mlir::Value exchange(mlir::Value scalar, int64_t distance);
  /// The one that `lane` holds.
  mlir::Value fetch(mlir::Value scalar, const Offset &lane);
  /// The layout of a fragment that has one element of a row in each lane.
  mlir::AffineMap getRowLayout();
  /// Opens `type` and drains `partial` into it, each warp as the writer of its
  /// own number. `column` may be null.
  mlir::Value drain(smem::AccumulatorType type, mlir::Value column,
                    mlir::Value partial, mlir::AffineMap layout);
};

/// `index`, which is below `reach`, kept below `bound`.
Offset clampIndex(const Offset &index, const Offset &bound, int64_t reach);

/// How many elements of `span`, up to `most`, one load can take.
int64_t chooseLanes(const Span &span, int64_t most);

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_THREADBUILDER_H
