//===- CUDAPipeline.h - From linalg or logos to PTX -----------------------===//

#ifndef LOGOS_PIPELINES_CUDAPIPELINE_H
#define LOGOS_PIPELINES_CUDAPIPELINE_H

#include "logos/Dialect/Logos/IR/Knobs.h"

#include <cstdint>
#include <string>

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

struct CudaPipelineOptions {
  /// Each overrides the IR, unless it is empty or 0.
  std::string arch, schedule;
  int64_t writers = 0;
  /// Stop at the optimised bitcode from which PTX is generated.
  bool bitcode = false;
  /// Any of the knobs, for all contractions or for each.
  KnobRequest knobs;
};

/// Converts the program to nests, refuses what has none, and writes in every
/// knob that a GPU uses.
void buildCudaPlanningPipeline(mlir::OpPassManager &pm,
                               const CudaPipelineOptions &options = {});

/// Rewrites a planned module as its knobs ask: quantised, and with K split.
void buildCudaRewritingPipeline(mlir::OpPassManager &pm);

/// Does that, and turns each function into launches, with their phases and the
/// places of their buffers.
void buildCudaLaunchPipeline(mlir::OpPassManager &pm);

/// Turns each `gpu.module`, which may use the smem dialect, into a
/// `gpu.binary`.
void buildCudaCodegenPipeline(mlir::OpPassManager &pm,
                              const CudaPipelineOptions &options = {});

/// Planning, launches and code: `--logos-to-cuda`.
void buildCudaPipeline(mlir::OpPassManager &pm,
                       const CudaPipelineOptions &options = {});

/// Registers `--logos-to-cuda`, and the target's passes.
void registerCudaPipeline();

} // namespace logos

#endif // LOGOS_PIPELINES_CUDAPIPELINE_H
