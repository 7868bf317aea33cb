//===- KernelsToCpu.cpp - CPU kernels in another compiler -----------------===//

#include "logos/Embedding/Kernels.h"
#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/Common/ResolveKnobs.h"

namespace logos::cpu {
#define GEN_PASS_DEF_KERNELSTOCPUPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;

namespace {
/// Only a whole program knows where its ranks begin and end a call.
struct RefuseChips : PassWrapper<RefuseChips, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RefuseChips)

  void runOnOperation() override {
    if (cpu::countChips(getOperation()) == 1)
      return markAllAnalysesPreserved();
    emitError(getOperation().getLoc(),
              "a kernel inside another compiler's module runs on one chip");
    signalPassFailure();
  }
};

struct KernelsToCpu : cpu::impl::KernelsToCpuPassBase<KernelsToCpu> {
  explicit KernelsToCpu(cpu::KernelsToCpuPassOptions own = {},
                        CpuPipelineOptions given = {})
      : KernelsToCpuPassBase(std::move(own)), given(std::move(given)) {}
  KernelsToCpu(const KernelsToCpu &other)
      : KernelsToCpuPassBase(other), given(other.given) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    getCpuKernelCompiler().getDependentDialects(registry);
  }

  void runOnOperation() override {
    SmallVector<Operation *> ops;
    if (only.empty())
      ops.push_back(getOperation());
    else
      getOperation()->walk([&](Operation *op) {
        if (op->hasAttr(only))
          ops.push_back(op);
      });
    CpuPipelineOptions options{given.tier, threads, knobs.addTo(given.knobs)};
    IRRewriter rewriter(&getContext());
    if (failed(callKernels(rewriter, ops, getCpuKernelCompiler(options))))
      signalPassFailure();
  }

  CpuPipelineOptions given;
  KnobOptions<Pass> knobs{*this, cpu::kKnobOwner};
};
} // namespace

KernelCompiler logos::getCpuKernelCompiler(const CpuPipelineOptions &options) {
  return {buildCpuFrontPipeline, [options](OpPassManager &pm) {
            buildCpuPlanningPipeline(pm, options);
            pm.addPass(std::make_unique<RefuseChips>());
            buildCpuCodegenPipeline(pm);
          }};
}

void logos::buildCpuKernelsPipeline(OpPassManager &pm, StringRef only,
                                    const CpuPipelineOptions &options) {
  pm.addPass(std::make_unique<KernelsToCpu>(
      cpu::KernelsToCpuPassOptions{only.str(), options.threads}, options));
}
