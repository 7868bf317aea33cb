//===- CUDAPipeline.cpp - From linalg or logos to PTX ---------------------===//

#include "logos/Pipelines/CUDAPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

void logos::buildCudaPlanningPipeline(OpPassManager &pm,
                                      const CudaPipelineOptions &options) {
  buildFrontPipeline(pm);
  pm.addPass(cuda::createResolveSchedulesPass({.arch = options.arch,
                                               .schedule = options.schedule,
                                               .writers = options.writers}));
}

void logos::buildCudaCodegenPipeline(OpPassManager &pm,
                                     const CudaPipelineOptions &options) {
  pm.addPass(cuda::createAttachNVVMTargetPass());
  pm.addPass(createConvertSmemToGPUPass());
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
  pm.addPass(createConvertLogosToGPUPass());
  buildCudaCodegenPipeline(pm, options);
}

namespace {
struct CudaFlags : PassPipelineOptions<CudaFlags> {
  Option<std::string> arch{*this, "arch", llvm::cl::desc("sm_80 or sm_90")};
  Option<std::string> schedule{*this, "schedule",
                               llvm::cl::desc("Cyclic or Slots")};
  Option<int64_t> writers{*this, "writers",
                          llvm::cl::desc("The warps that share K"),
                          llvm::cl::init(0)};
  Option<bool> bitcode{*this, "bitcode",
                       llvm::cl::desc("Stop at optimised bitcode, before PTX")};
};
} // namespace

void logos::registerCudaPipeline() {
  cuda::registerLogosCUDAPasses();
  PassPipelineRegistration<CudaFlags>(
      "logos-to-cuda",
      "Lower linalg or logos to PTX kernels and their launches",
      [](OpPassManager &pm, const CudaFlags &flags) {
        buildCudaPipeline(
            pm, {flags.arch, flags.schedule, flags.writers, flags.bitcode});
      });
}
