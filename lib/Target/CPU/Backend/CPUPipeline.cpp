//===- CPUPipeline.cpp - From linalg or logos to CPU code -----------------===//

#include "logos/Pipelines/CPUPipeline.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/Common/ResolveKnobs.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

void logos::buildCpuFrontPipeline(OpPassManager &pm) {
  buildFrontPipeline(
      pm,
      {.takesKernels = true, .runsPlainLoops = true, .takesAttention = true});
  pm.addPass(cpu::createSelectKernelsPass());
  pm.addPass(plan::createNarrowWeightsPass());
}

void logos::buildCpuPlanningPipeline(OpPassManager &pm,
                                     const CpuPipelineOptions &options) {
  buildCpuFrontPipeline(pm);
  KnobRequest knobs = options.knobs;
  knobs.spelled.insert({"tier", options.tier});
  pm.addPass(cpu::createResolveTiersPass({.threads = options.threads}, knobs));
}

void logos::buildCpuQuantizingPipeline(OpPassManager &pm) {
  pm.addPass(cpu::createShareAmongChipsPass());
  pm.addPass(plan::createQuantizePass());
  pm.addPass(cpu::createSelectKernelsPass());
}

void logos::buildCpuCodegenPipeline(OpPassManager &pm) {
  buildCpuQuantizingPipeline(pm);
  pm.addPass(cpu::createPackNibblesPass());
  pm.addPass(cpu::createConvertLogosToVectorPass());
  pm.addPass(createConvertLogosToLinalgPass());
  pm.addPass(createWidenAccumulatorsPass());
  pm.addPass(createHoistPackingPass());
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
  KnobOptions<mlir::detail::PassOptions> knobs{*this, cpu::kKnobOwner};
  Option<int64_t> threads{*this, "threads",
                          llvm::cl::desc("The most threads for a kernel")};
};
} // namespace

void logos::registerCpuPipeline() {
  cpu::registerLogosCPUPasses();
  PassPipelineRegistration<CpuFlags>(
      "logos-to-cpu", "Lower linalg or logos to CPU kernels in LLVM",
      [](OpPassManager &pm, const CpuFlags &flags) {
        buildCpuPipeline(
            pm, {.threads = flags.threads, .knobs = flags.knobs.addTo()});
      });
}
