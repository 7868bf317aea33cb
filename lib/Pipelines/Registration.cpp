//===- Registration.cpp - What an embedding compiler calls first ----------===//

#include "logos/Pipelines/Registration.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Logos/IR/LogosTypes.h"
#include "logos/Dialect/Logos/Transforms/Passes.h"
#include "logos/Dialect/Smem/IR/SmemOps.h"
#include "logos/Dialect/Tensix/IR/TensixOps.h"
#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Pipelines/CUDAPipeline.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Pipelines/ReferencePipeline.h"
#include "logos/Pipelines/TensixPipeline.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/Passes.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

#include <mutex>

namespace {
struct LowerToLLVMFlags : mlir::PassPipelineOptions<LowerToLLVMFlags> {
  Option<bool> approximateMath{
      *this, "approximate-math",
      llvm::cl::desc("Expand functions of f32 vectors into polynomials")};
};

struct CpuFlags : mlir::PassPipelineOptions<CpuFlags> {
  Option<std::string> tier{*this, "tier",
                           llvm::cl::desc("The instruction set of all code")};
  Option<int64_t> threads{*this, "threads",
                          llvm::cl::desc("The most threads for a kernel")};
};
} // namespace

void logos::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<LogosDialect>();
  registry.insert<tensix::TensixDialect>();
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  registry.insert<smem::SmemDialect>();
  mlir::registerAllGPUToLLVMIRTranslations(registry);
}

static void registerPassesOnce() {
  using namespace logos;
  registerLogosConversionPasses();
  cpu::registerLogosCPUPasses();
  registerLogosDialectPasses();
  registerLogosTransformsPasses();
  cuda::registerLogosCUDAPasses();
  registerCudaPipeline();
  registerTensixPipeline();

  mlir::PassPipelineRegistration<LowerToLLVMFlags>(
      "logos-lower-to-llvm", "Lower upstream dialects to C-callable LLVM",
      [](mlir::OpPassManager &pm, const LowerToLLVMFlags &flags) {
        buildLowerToLLVMPipeline(pm,
                                 {.approximateMath = flags.approximateMath});
      });
  mlir::PassPipelineRegistration<CpuFlags>(
      "logos-to-cpu", "Lower linalg or logos to CPU kernels in LLVM",
      [](mlir::OpPassManager &pm, const CpuFlags &flags) {
        buildCpuPipeline(pm, {.tier = flags.tier, .threads = flags.threads});
      });
  mlir::PassPipelineRegistration<>("logos-to-reference",
                                   "Lower a program to plain loops in LLVM",
                                   buildReferencePipeline);
}

void logos::registerPasses() {
  static std::once_flag once;
  std::call_once(once, registerPassesOnce);
}

void logos::registerAll(mlir::DialectRegistry &registry) {
  registerDialects(registry);
  registerPasses();
}
