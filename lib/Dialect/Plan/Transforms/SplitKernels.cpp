//===- SplitKernels.cpp - Kernels as their nests --------------------------===//

#include "Fuse.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace logos::plan {
#define GEN_PASS_DEF_SPLITKERNELSPASS
#include "logos/Dialect/Plan/Transforms/Passes.h.inc"
} // namespace logos::plan

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// Keeps the first in each block of the copies that `groupCodes` made. Those
/// share their location, which tells them from equal nests of the program's.
static void shareCopies(Operation *root) {
  DenseMap<std::pair<Block *, Location>, SmallVector<NestOp, 1>> kept;
  for (NestOp nest : listLoneNests(root)) {
    if (!Plan::of(nest).dequantizes())
      continue;
    SmallVector<NestOp, 1> &earlier = kept[{nest->getBlock(), nest.getLoc()}];
    const NestOp *same = llvm::find_if(earlier, [&](NestOp other) {
      return other->getOperands() == nest->getOperands() &&
             OperationEquivalence::isEquivalentTo(other, nest,
                                                  OperationEquivalence::None);
    });
    if (same == earlier.end())
      earlier.push_back(nest);
    else
      IRRewriter(nest).replaceOp(nest, *same);
  }
}

void plan::inlineKernel(KernelOp kernel) {
  replaceByBlock(kernel, kernel.getBody());
}

void plan::splitKernels(Operation *root, function_ref<bool(KernelOp)> keep) {
  root->walk([&](KernelOp kernel) {
    if (!keep || !keep(kernel))
      inlineKernel(kernel);
  });
  shareCopies(root);
}

LogicalResult plan::checkPaddedSizes(Operation *root) {
  // A system may refuse much more address space than this, and a GPU has to
  // find the memory too.
  constexpr int64_t kMostBytes = int64_t(2) << 30;
  auto check = [&](NestOp nest) -> WalkResult {
    auto kernel = dyn_cast<KernelOp>(nest->getParentOp());
    auto type = cast<TensorType>(nest.getType());
    if (nest.getLimits().empty() || nest.getDestination() ||
        (kernel && !kernel.findResult(nest)) ||
        type.getNumElements() <=
            kMostBytes /
                llvm::divideCeilSigned(type.getElementTypeBitWidth(), 8))
      return success();
    return emitError(nest.getLoc())
           << "at the bounds of its extents this is " << type
           << ", and a temporary may take at most " << (kMostBytes >> 30)
           << " GiB";
  };
  return failure(root->walk(check).wasInterrupted());
}

namespace {
struct SplitKernels : plan::impl::SplitKernelsPassBase<SplitKernels> {
  void runOnOperation() override {
    getOperation().walk(expandIntoNests);
    splitKernels(getOperation());
  }
};
} // namespace
