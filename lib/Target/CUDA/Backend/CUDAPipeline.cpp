//===- CUDAPipeline.cpp - From linalg or logos to PTX ---------------------===//

#include "logos/Pipelines/CUDAPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Target/Common/ResolveKnobs.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

void logos::buildCudaPlanningPipeline(OpPassManager &pm,
                                      const CudaPipelineOptions &options) {
  buildFrontPipeline(
      pm, {.takesKernels = true, .takesAttention = true, .findsBounds = true});
  pm.addPass(cuda::createSelectGPUKernelsPass());
  pm.addPass(createRequirePlansPass({.target = "a GPU"}));
  pm.addPass(plan::createNarrowWeightsPass());
  KnobRequest knobs = options.knobs;
  knobs.spelled.insert({{"schedule", options.schedule},
                        {"writers", std::to_string(options.writers)}});
  pm.addPass(cuda::createResolveSchedulesPass({.arch = options.arch}, knobs));
  pm.addPass(cuda::createSelectGPUKernelsPass());
}

void logos::buildCudaRewritingPipeline(OpPassManager &pm) {
  pm.addPass(plan::createQuantizePass());
  pm.addPass(plan::createSplitSumsPass());
  pm.addPass(cuda::createSelectGPUKernelsPass());
}

void logos::buildCudaLaunchPipeline(OpPassManager &pm) {
  buildCudaRewritingPipeline(pm);
  pm.addPass(cuda::createConvertLogosToGPUPass());
  pm.addPass(createHoistPackingPass({.device = true}));
  pm.addPass(cuda::createMergeLaunchesPass());
  pm.addPass(cuda::createReportFailuresPass());
  pm.addNestedPass<func::FuncOp>(createReuseBuffersPass({.device = true}));
}

void logos::buildCudaCodegenPipeline(OpPassManager &pm,
                                     const CudaPipelineOptions &options) {
  pm.addPass(cuda::createAttachNVVMTargetPass());
  pm.addPass(cuda::createConvertSmemToGPUPass());
  pm.addPass(cuda::createCheckLaunchesPass());
  pm.addPass(createEmulateSmallFloatsPass());
  pm.addPass(createInlineMathPass());
  pm.addPass(createLowerMathPass({.approximate = true}));

  OpPassManager &kernels = pm.nest<gpu::GPUModuleOp>();
  kernels.addPass(createLowerAffinePass());
  kernels.addPass(createTrapDivisionsPass());
  kernels.addPass(createCSEPass());
  kernels.addPass(createSCFToControlFlowPass());
  // These go first: the patterns for NVVM would call libdevice for their ops.
  kernels.addPass(createConvertMathToLLVMPass());
  kernels.addPass(createArithToLLVMConversionPass());
  kernels.addPass(cuda::createLowerKernelsPass());
  kernels.addPass(createReconcileUnrealizedCastsPass());
  kernels.addPass(createReadBoolsAsBytesPass());
  pm.addPass(createGpuModuleToBinaryPass(
      {.compilationTarget = options.bitcode ? "llvm" : "isa"}));
  pm.addPass(cuda::createDropCompileTimesPass());
}

void logos::buildCudaPipeline(OpPassManager &pm,
                              const CudaPipelineOptions &options) {
  buildCudaPlanningPipeline(pm, options);
  buildCudaLaunchPipeline(pm);
  buildCudaCodegenPipeline(pm, options);
}

namespace {
struct CudaFlags : PassPipelineOptions<CudaFlags> {
  Option<std::string> arch{*this, "arch", llvm::cl::desc("sm_80 or sm_90")};
  KnobOptions<mlir::detail::PassOptions> knobs{*this, cuda::kKnobOwner};
};
} // namespace

void logos::registerCudaPipeline() {
  cuda::registerLogosCUDAPasses();
  PassPipelineRegistration<CudaFlags>(
      "logos-to-cuda",
      "Lower linalg or logos to PTX kernels and their launches",
      [](OpPassManager &pm, const CudaFlags &flags) {
        buildCudaPipeline(pm,
                          {.arch = flags.arch, .knobs = flags.knobs.addTo()});
      });
}
