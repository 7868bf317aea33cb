//===- PaddedSizes.cpp - Refuses bounds that take too much memory ---------===//

#include "logos/Dialect/Plan/Transforms/Passes.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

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
