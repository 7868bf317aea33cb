//===- Windows.cpp - Operands that are indexed by sums of loops -----------===//

#include "Windows.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using linalg::LinalgOp;

/// Adds `index * factor` to `sum`, if that is linear and stays small.
static bool addTerms(LinearIndex &sum, AffineExpr index, int64_t factor) {
  auto addTo = [&](int64_t &total, int64_t amount) {
    return llvm::isUInt<31>(amount) &&
           llvm::isUInt<31>(total += amount * factor);
  };
  if (auto loop = dyn_cast<AffineDimExpr>(index))
    return addTo(sum.steps[loop.getPosition()], 1);
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return addTo(sum.first, constant.getValue());
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (index.getKind() == AffineExprKind::Add)
    return addTerms(sum, binary.getLHS(), factor) &&
           addTerms(sum, binary.getRHS(), factor);
  auto multiplier = index.getKind() == AffineExprKind::Mul
                        ? dyn_cast<AffineConstantExpr>(binary.getRHS())
                        : nullptr;
  int64_t product = 0;
  return multiplier && addTo(product, multiplier.getValue()) &&
         addTerms(sum, binary.getLHS(), product);
}

std::optional<LinearIndex> LinearIndex::of(AffineExpr index, unsigned loops) {
  LinearIndex sum{SmallVector<int64_t>(loops)};
  return addTerms(sum, index, 1) ? std::optional(sum) : std::nullopt;
}

OpOperand *from_linalg::findImage(LinalgOp op) {
  SmallVector<unsigned> kept, folded;
  op.getParallelDims(kept);
  op.getReductionDims(folded);
  for (OpOperand *input : op.getDpsInputOperands())
    for (AffineExpr index : op.getMatchingIndexingMap(input).getResults()) {
      auto walks = [&](unsigned loop) { return index.isFunctionOfDim(loop); };
      if (llvm::any_of(kept, walks) && llvm::any_of(folded, walks))
        return input;
    }
  return nullptr;
}
