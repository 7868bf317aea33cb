//===- CPUPipeline.h - From linalg or logos to CPU code -------------------===//

#ifndef LOGOS_PIPELINES_CPUPIPELINE_H
#define LOGOS_PIPELINES_CPUPIPELINE_H

#include "logos/Dialect/Logos/IR/Knobs.h"

#include <cstdint>
#include <string>

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

struct KernelCompiler;

struct CpuPipelineOptions {
  /// A tier's name, which overrides the environment and the IR; or empty.
  std::string tier;
  /// The most threads for a kernel; or 0 for what the IR says, by default 1.
  int64_t threads = 0;
  /// Any of the knobs, for all contractions or for each.
  KnobRequest knobs;
};

/// Converts what it can to nests, and to the kernels that the CPU runs whole.
void buildCpuFrontPipeline(mlir::OpPassManager &pm);

/// Runs that, and writes in every knob that the CPU uses.
void buildCpuPlanningPipeline(mlir::OpPassManager &pm,
                              const CpuPipelineOptions &options = {});

/// Rewrites the layers of a planned module whose knobs ask for integers.
void buildCpuQuantizingPipeline(mlir::OpPassManager &pm);

/// Runs that, generates the kernels of the module, and lowers it to the LLVM
/// dialect.
void buildCpuCodegenPipeline(mlir::OpPassManager &pm);

/// Both in a row: `--logos-to-cpu`.
void buildCpuPipeline(mlir::OpPassManager &pm,
                      const CpuPipelineOptions &options = {});

/// `--logos-kernels-to-cpu`: replaces the ops that carry the attribute `only`,
/// or if that is empty all that have a kernel, by calls. The rest of the module
/// stays as it is.
void buildCpuKernelsPipeline(mlir::OpPassManager &pm, llvm::StringRef only = "",
                             const CpuPipelineOptions &options = {});

/// For `callKernels`, which does the same to a list of ops.
KernelCompiler getCpuKernelCompiler(const CpuPipelineOptions &options = {});

/// Adds the op `transform.logos.compile`.
void registerCpuTransformOps(mlir::DialectRegistry &registry);

/// Registers `--logos-to-cpu`, and the target's passes.
void registerCpuPipeline();

} // namespace logos

#endif // LOGOS_PIPELINES_CPUPIPELINE_H
