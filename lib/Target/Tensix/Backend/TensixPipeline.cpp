//===- TensixPipeline.cpp - From linalg or logos to Tensix programs -------===//

#include "logos/Pipelines/TensixPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Target/Common/ResolveKnobs.h"
#include "logos/Transforms/Phases.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace logos;

void logos::buildTensixFrontPipeline(OpPassManager &pm) {
  buildFrontPipeline(pm, {.takesKernels = true});
  pm.addPass(plan::createSplitKernelsPass());
  pm.addPass(tensix::createSplitSumsPass());
  pm.addPass(tensix::createPlaceWorkPass());
  pm.addPass(
      createRequirePlansPass({.target = "Tensix", .onlyStaticNests = true}));
  pm.addPass(tensix::createGroupRowsPass());
}

void logos::buildTensixPlanningPipeline(OpPassManager &pm,
                                        const TensixPipelineOptions &options) {
  buildTensixFrontPipeline(pm);
  KnobRequest knobs = options.knobs;
  knobs.spelled.insert({{"fidelity", options.fidelity},
                        {"packer", options.packer},
                        {"k-block", std::to_string(options.kBlock)},
                        {"dst", options.dst},
                        {"partial", options.partial},
                        {"reload", options.reload},
                        {"weights", options.weights}});
  pm.addPass(tensix::createResolveKnobsPass({.arch = options.arch}, knobs));
}

void logos::buildTensixCodegenPipeline(OpPassManager &pm) {
  pm.addPass(tensix::createConvertLogosToTensixPass());
  pm.addPass(tensix::createVerifyPass());
  // Weights that several layers read alike are then tiled once.
  pm.addNestedPass<func::FuncOp>(createCSEPass());
  host::buildDevicePipeline(pm);
}

void logos::buildTensixPipeline(OpPassManager &pm,
                                const TensixPipelineOptions &options) {
  buildTensixPlanningPipeline(pm, options);
  buildTensixCodegenPipeline(pm);
}

namespace {
struct TensixFlags : PassPipelineOptions<TensixFlags> {
  Option<std::string> arch{*this, "arch",
                           llvm::cl::desc("wormhole or blackhole")};
  KnobOptions<mlir::detail::PassOptions> knobs{*this, tensix::kKnobOwner};
};
} // namespace

void logos::registerTensixPipeline() {
  tensix::registerLogosTensixPasses();
  PassPipelineRegistration<TensixFlags>(
      "logos-to-tensix", "Lower linalg or logos to verified Tensix programs",
      [](OpPassManager &pm, const TensixFlags &flags) {
        buildTensixPipeline(pm,
                            {.arch = flags.arch, .knobs = flags.knobs.addTo()});
      });
}
