//===- ReferencePipeline.cpp - Plain loops, the oracle of every target ----===//

#include "logos/Pipelines/ReferencePipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Logos/Transforms/Passes.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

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

void logos::buildReferencePipeline(mlir::OpPassManager &pm) {
  buildMeaningPipeline(pm);
  buildLowerToLLVMPipeline(pm);
}

void logos::registerReferencePipeline() {
  mlir::PassPipelineRegistration<>("logos-to-reference",
                                   "Lower a program to plain loops in LLVM",
                                   buildReferencePipeline);
}
