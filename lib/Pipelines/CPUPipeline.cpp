//===- CPUPipeline.cpp - From linalg or logos to CPU code -----------------===//

#include "logos/Pipelines/CPUPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Logos/Transforms/Passes.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

void logos::buildCpuPlanningPipeline(OpPassManager &pm,
                                     const CpuPipelineOptions &options) {
  pm.addPass(createCheckDigitsPass());
  pm.addPass(createCheckRegistersPass());
  // Chains fuse, and weights are seen to be stationary, within one function.
  buildInliningPipeline(pm);
  pm.addPass(createConvertElementwiseToLinalgPass());
  pm.addPass(createConvertLinalgToLogosPass({.remarks = true}));
  pm.addPass(cpu::createResolveTiersPass(
      {.tier = options.tier, .threads = options.threads}));
}

void logos::buildCpuCodegenPipeline(OpPassManager &pm) {
  pm.addPass(createConvertLogosToVectorPass());
  pm.addPass(createConvertLogosToLinalgPass());
  pm.addPass(createWidenAccumulatorsPass());
  pm.addPass(cpu::createHoistPackingPass());
  buildLowerToLLVMPipeline(pm, {.approximateMath = true});
}

void logos::buildCpuPipeline(OpPassManager &pm,
                             const CpuPipelineOptions &options) {
  buildCpuPlanningPipeline(pm, options);
  buildCpuCodegenPipeline(pm);
}
