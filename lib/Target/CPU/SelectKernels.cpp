//===- SelectKernels.cpp - Splits the kernels that the CPU cannot run -----===//

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/CPU/Method.h"
#include "logos/Target/CPU/Passes.h"

namespace logos::cpu {
#define GEN_PASS_DEF_SELECTKERNELSPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;

/// Each call asks for the address space of its temporaries at their bounds, and
/// a system may refuse much more than this.
static constexpr int64_t kMaxPaddedBytes = int64_t(2) << 30;

static WalkResult checkPaddedSize(plan::NestOp nest) {
  auto kernel = dyn_cast<plan::KernelOp>(nest->getParentOp());
  auto type = cast<TensorType>(nest.getType());
  if (nest.getLimits().empty() || nest.getDestination() ||
      (kernel && !kernel.findResult(nest)) ||
      type.getNumElements() <=
          kMaxPaddedBytes / cpu::bytesOf(type.getElementType()))
    return WalkResult::advance();
  return emitError(nest.getLoc())
         << "at the bounds of its extents this is " << type
         << ", and a temporary may take at most " << (kMaxPaddedBytes >> 30)
         << " GiB";
}

namespace {
struct SelectKernels : cpu::impl::SelectKernelsPassBase<SelectKernels> {
  void runOnOperation() override {
    plan::splitKernels(getOperation(), [](plan::KernelOp kernel) {
      return kernel.getRows()
                 ? RowKernel::match(kernel) || cpu::matchAttention(kernel)
                 : cpu::keepsCodes(kernel);
    });
    if (getOperation().walk(checkPaddedSize).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
