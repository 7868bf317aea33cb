//===- CPUPipeline.cpp - From linalg or logos to CPU code -----------------===//

#include "logos/Pipelines/CPUPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

void logos::buildCpuPlanningPipeline(OpPassManager &pm,
                                     const CpuPipelineOptions &options) {
  buildFrontPipeline(pm, /*remarks=*/true, /*forCpu=*/true);
  pm.addPass(cpu::createResolveTiersPass(
      {.tier = options.tier, .threads = options.threads}));
}

void logos::buildCpuCodegenPipeline(OpPassManager &pm) {
  pm.addPass(createConvertLogosToVectorPass());
  pm.addPass(createConvertLogosToLinalgPass());
  pm.addPass(createWidenAccumulatorsPass());
  pm.addPass(cpu::createHoistPackingPass());
  pm.addPass(createSharePackingsPass());
  buildLowerToLLVMPipeline(pm, {.approximateMath = true, .reuseBuffers = true});
}

void logos::buildCpuPipeline(OpPassManager &pm,
                             const CpuPipelineOptions &options) {
  buildCpuPlanningPipeline(pm, options);
  buildCpuCodegenPipeline(pm);
}

namespace {
struct CpuFlags : PassPipelineOptions<CpuFlags> {
  Option<std::string> tier{*this, "tier",
                           llvm::cl::desc("The instruction set of all code")};
  Option<int64_t> threads{*this, "threads",
                          llvm::cl::desc("The most threads for a kernel")};
};
} // namespace

void logos::registerCpuPipeline() {
  cpu::registerLogosCPUPasses();
  PassPipelineRegistration<CpuFlags>(
      "logos-to-cpu", "Lower linalg or logos to CPU kernels in LLVM",
      [](OpPassManager &pm, const CpuFlags &flags) {
        buildCpuPipeline(pm, {.tier = flags.tier, .threads = flags.threads});
      });
}
