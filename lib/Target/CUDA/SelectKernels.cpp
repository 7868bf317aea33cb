//===- SelectKernels.cpp - The kernels that run as one launch -------------===//

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Target/CUDA/Sharing.h"

namespace logos::cuda {
#define GEN_PASS_DEF_SELECTGPUKERNELSPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

static bool runsAttention(const Attention &attention) {
  constexpr int64_t kMostWindows = 8;
  int64_t writers = getSharing(attention.output).writers;
  int64_t features = getAcross(attention.output).extent;
  Type score = attention.scores.result.storedType;
  return countWarps(attention.middle) == writers &&
         score.getIntOrFloatBitWidth() <= 32 &&
         llvm::none_of(attention.middle.members, lacksAccumulator) &&
         features <= kMostWindows * kAttentionWindow &&
         (writers * (features + 2 * kWarpSize) + kKeptScores) * 4 <=
             smem::kMaxSharedBytes;
}

static bool runsWhole(plan::KernelOp kernel) {
  if (!kernel.getRows()) {
    auto nests = llvm::to_vector(kernel.getOps<plan::NestOp>());
    Plan product = Plan::of(nests.back());
    return nests.size() == 2 && !kernel.findResult(nests.front()) &&
           getKernelKind(product) == KernelKind::Product &&
           Tiling(product, {}).columns.codes;
  }
  if (std::optional<Attention> attention = Attention::match(kernel))
    return runsAttention(*attention);
  std::optional<RowKernel> rows = RowKernel::match(kernel);
  return rows && llvm::any_of(rows->members, std::mem_fn(&Plan::folds)) &&
         countWarps(*rows);
}

void cuda::selectKernels(ModuleOp module) {
  module.walk(plan::expandIntoNests);
  plan::splitKernels(module, runsWhole);
}

namespace {
struct SelectGPUKernels
    : cuda::impl::SelectGPUKernelsPassBase<SelectGPUKernels> {
  void runOnOperation() override {
    selectKernels(getOperation());
    if (failed(plan::checkPaddedSizes(getOperation())))
      signalPassFailure();
  }
};
} // namespace
