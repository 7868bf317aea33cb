//===- FrontPipeline.h - What every target's pipeline begins with ---------===//

#ifndef LOGOS_PIPELINES_FRONTPIPELINE_H
#define LOGOS_PIPELINES_FRONTPIPELINE_H

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

/// What a target can do besides running the Plans that a chain can say.
struct FrontOptions {
  /// It takes all of the plan dialect, or refuses what it cannot: kernels,
  /// offsets, destinations, indices, tables, i64, f64 and any combiner.
  bool takesKernels = false;
  /// It runs what has no nest as plain loops. Each such op draws a remark, and
  /// one that cannot be guarded is an error.
  bool runsPlainLoops = false;
  /// It generates attention as one kernel.
  bool takesAttention = false;
  /// It needs a bound even for a `?` that no argument has, and runs limits.
  bool findsBounds = false;
};

/// Checks the program's own chains, converts them and what it can of the rest
/// to the plan dialect, and fuses that. `PlanAnalysis` then lists the Plans.
void buildFrontPipeline(mlir::OpPassManager &pm,
                        const FrontOptions &options = {});

/// Rewrites a program as `--save-ir` stores it: in the logos dialect where a
/// chain can say the work. The front makes the same nests of both.
void buildSavingPipeline(mlir::OpPassManager &pm);

} // namespace logos

#endif // LOGOS_PIPELINES_FRONTPIPELINE_H
