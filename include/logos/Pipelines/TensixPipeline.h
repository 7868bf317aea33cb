//===- TensixPipeline.h - From linalg or logos to Tensix programs ---------===//

#ifndef LOGOS_PIPELINES_TENSIXPIPELINE_H
#define LOGOS_PIPELINES_TENSIXPIPELINE_H

#include "logos/Dialect/Logos/IR/Knobs.h"
#include "logos/Target/Tensix/Passes.h"

namespace logos {

/// The chip and the knobs, each of which overrides the IR unless it is empty.
struct TensixPipelineOptions {
  std::string arch, fidelity, packer;
  int64_t kBlock = 0;
  std::string dst, partial, reload, weights;
  /// Any of the knobs, for all contractions or for each.
  KnobRequest knobs;
};

/// Ends in the nests that Tensix will run, with the knobs that the program
/// gives.
void buildTensixFrontPipeline(mlir::OpPassManager &pm);

/// Runs that, and writes in every knob that Tensix uses.
void buildTensixPlanningPipeline(mlir::OpPassManager &pm,
                                 const TensixPipelineOptions &options = {});

/// Generates the programs of a planned module, and proves their invariants.
void buildTensixCodegenPipeline(mlir::OpPassManager &pm);

/// Both in a row.
void buildTensixPipeline(mlir::OpPassManager &pm,
                         const TensixPipelineOptions &options = {});

/// Registers that as `--logos-to-tensix`, and the target's passes.
void registerTensixPipeline();

} // namespace logos

#endif // LOGOS_PIPELINES_TENSIXPIPELINE_H
