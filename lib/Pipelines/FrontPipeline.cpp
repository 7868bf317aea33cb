//===- FrontPipeline.cpp - What every target's pipeline begins with -------===//

#include "logos/Pipelines/FrontPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Logos/Transforms/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

static void addPreparation(OpPassManager &pm, bool checksOps) {
  pm.addPass(createFlattenModulesPass());
  pm.addPass(createCheckDigitsPass());
  pm.addPass(createCheckRegistersPass());
  // Nests fuse, and weights are seen to be stationary, within one function.
  buildInliningPipeline(pm);
  if (checksOps)
    pm.addPass(createCheckOpsPass({.allowPlans = true}));
  pm.addPass(createSnapshotBuffersPass());
  pm.addPass(createMapElementwisePass());
  pm.addPass(createGatherTermsPass());
  pm.addPass(createSplitDividedLoopsPass());
}

void logos::buildFrontPipeline(OpPassManager &pm, const FrontOptions &options) {
  bool remarks = options.runsPlainLoops, onlyChains = !options.takesKernels;
  addPreparation(pm, /*checksOps=*/options.runsPlainLoops);
  pm.addPass(createConvertLinalgToPlanPass(
      {remarks, onlyChains, options.findsBounds}));
  pm.addPass(createConvertLogosToPlanPass({remarks}));
  pm.addPass(plan::createFusePass({onlyChains, options.takesAttention}));
}

void logos::buildSavingPipeline(OpPassManager &pm) {
  addPreparation(pm, /*checksOps=*/false);
  pm.addPass(createConvertLinalgToLogosPass());
}
