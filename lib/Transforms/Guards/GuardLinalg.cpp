//===- GuardLinalg.cpp - The operands of a linalg op ----------------------===//
//
// Upstream checks a map only at the first and the last iteration, which says
// nothing of `i - j` or `i mod 5`, and passes over an extent of zero.
//
//===----------------------------------------------------------------------===//

#include "Guard.h"

using namespace mlir;
using namespace logos;

/// Whether each index that is not a loop's own is known to be in bounds.
static bool areComputedIndicesInBounds(linalg::LinalgOp op) {
  SmallVector<std::optional<int64_t>> firsts(op.getNumLoops(), 0), lasts;
  for (int64_t extent : op.getStaticLoopRanges())
    lasts.push_back(extent > 0 ? std::optional(extent - 1) : std::nullopt);
  for (OpOperand &operand : op->getOpOperands()) {
    for (auto [index, extent] :
         llvm::zip(op.getMatchingIndexingMap(&operand).getResults(),
                   op.getShape(&operand))) {
      if (isa<AffineDimExpr>(index))
        continue;
      auto bound = [&](bool isUpper) {
        return getBoundForAffineExpr(index, lasts.size(), 0, firsts, lasts,
                                     isUpper);
      };
      if (!index.isPureAffine() || bound(/*isUpper=*/false).value_or(-1) < 0 ||
          bound(/*isUpper=*/true).value_or(INT64_MAX) >= extent)
        return false;
    }
  }
  return true;
}

bool logos::isInBounds(linalg::LinalgOp op) {
  return !op.hasDynamicShape() && areComputedIndicesInBounds(op);
}

bool logos::guardExtents(linalg::LinalgOp op) {
  Guard b(op);
  SmallVector<OpFoldResult> loops(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isa<BaseMemRefType, TensorType>(operand.get().getType()))
      continue;
    for (auto [index, extent] :
         llvm::zip(op.getMatchingIndexingMap(&operand).getResults(),
                   b.getExtents(operand.get()))) {
      auto loop = dyn_cast<AffineDimExpr>(index);
      if (!loop)
        continue;
      OpFoldResult &first = loops[loop.getPosition()];
      if (!first)
        first = extent;
      else if (first != extent)
        b.require(b.equals(b.number(first), b.number(extent)), kDisagreement);
    }
  }
  return areComputedIndicesInBounds(op);
}
