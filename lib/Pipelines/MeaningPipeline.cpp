//===- MeaningPipeline.cpp - What a program computes ----------------------===//

#include "logos/Pipelines/MeaningPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Logos/Transforms/Passes.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

void logos::buildMeaningPipeline(mlir::OpPassManager &pm) {
  pm.addPass(createFlattenModulesPass());
  pm.addPass(createCheckOpsPass());
  pm.addPass(createCheckDigitsPass());
  pm.addPass(createCheckRegistersPass());
  pm.addPass(createSnapshotBuffersPass());
  pm.addPass(createConvertLogosToLinalgPass());
  pm.addPass(createDecomposeSoftmaxPass());
  pm.addPass(createGatherTermsPass());
  pm.addPass(createWidenAccumulatorsPass());
}
