//===- TensixPipeline.cpp - From linalg or logos to Tensix programs -------===//

#include "logos/Pipelines/TensixPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Pipelines/FrontPipeline.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

void logos::buildTensixPlanningPipeline(OpPassManager &pm,
                                        const TensixPipelineOptions &options) {
  buildFrontPipeline(pm);
  pm.addPass(tensix::createResolveKnobsPass(options));
}

void logos::buildTensixCodegenPipeline(OpPassManager &pm) {
  pm.addPass(createConvertLogosToTensixPass());
  pm.addPass(tensix::createVerifyPass());
}

void logos::buildTensixPipeline(OpPassManager &pm,
                                const TensixPipelineOptions &options) {
  buildTensixPlanningPipeline(pm, options);
  buildTensixCodegenPipeline(pm);
}

namespace {
struct TensixFlags : PassPipelineOptions<TensixFlags> {
  using Keyword = Option<std::string>;
  using Help = llvm::cl::desc;
  Keyword arch{*this, "arch", Help("wormhole or blackhole")};
  Keyword fidelity{*this, "fidelity", Help("Multiplier passes")};
  Keyword packer{*this, "packer", Help("Where partial sums add up")};
  Option<int64_t> kBlock{*this, "k-block", Help("Elements of K in a block")};
  Keyword dst{*this, "dst", Help("The format of Dst")};
  Keyword partial{*this, "partial", Help("That of partial sums")};
  Keyword reload{*this, "reload", Help("How they return to Dst")};
  Keyword weights{*this, "weights", Help("The weights' format")};
};
} // namespace

void logos::registerTensixPipeline() {
  tensix::registerLogosTensixPasses();
  PassPipelineRegistration<TensixFlags>(
      "logos-to-tensix", "Lower linalg or logos to verified Tensix programs",
      [](OpPassManager &pm, const TensixFlags &flags) {
        buildTensixPipeline(pm, {flags.arch, flags.fidelity, flags.packer,
                                 flags.kBlock, flags.dst, flags.partial,
                                 flags.reload, flags.weights});
      });
}
