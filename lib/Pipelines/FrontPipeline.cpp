//===- FrontPipeline.cpp - What every target's pipeline begins with -------===//

#include "logos/Pipelines/FrontPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Logos/Transforms/Passes.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

void logos::buildFrontPipeline(OpPassManager &pm, bool remarks, bool forCpu) {
  pm.addPass(createFlattenModulesPass());
  pm.addPass(createCheckDigitsPass());
  pm.addPass(createCheckRegistersPass());
  // Chains fuse, and weights are seen to be stationary, within one function.
  buildInliningPipeline(pm);
  if (forCpu)
    pm.addPass(createCheckOpsPass());
  pm.addPass(createSnapshotBuffersPass());
  pm.addPass(createMapElementwisePass());
  pm.addPass(createGatherTermsPass());
  pm.addPass(createSplitDividedLoopsPass());
  if (forCpu) {
    pm.addPass(createGatherSlicesPass());
    pm.addPass(createDecomposeSoftmaxPass());
    pm.addPass(createGroupRowsPass());
  }
  pm.addPass(createConvertLinalgToLogosPass({.remarks = remarks}));
}
