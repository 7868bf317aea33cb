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

namespace {
struct SplitKernels : plan::impl::SplitKernelsPassBase<SplitKernels> {
  void runOnOperation() override {
    getOperation().walk(expandIntoNests);
    splitKernels(getOperation());
  }
};
} // namespace
