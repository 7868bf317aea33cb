//===- Bounds.cpp - Bounds for the host's dynamic extents -----------------===//

#include "Bounds.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using namespace logos;

std::optional<SmallVector<int64_t>> embedding::findBounds(Value value) {
  constexpr int64_t kMostElements = int64_t(1) << 24;
  SmallVector<int64_t> bounds;
  auto type = dyn_cast<ShapedType>(value.getType());
  int64_t room = kMostElements;
  for (int64_t dim : llvm::seq(type && type.hasRank() ? type.getRank() : 0)) {
    if (!type.isDynamicDim(dim))
      continue;
    FailureOr<int64_t> bound = ValueBoundsConstraintSet::computeConstantBound(
        presburger::BoundType::UB, {value, dim}, /*stopCondition=*/nullptr,
        /*closedUB=*/true);
    if (failed(bound) || *bound > room)
      return std::nullopt;
    room /= bounds.emplace_back(std::max<int64_t>(*bound, 1));
  }
  return bounds;
}

/// Upstream slices an operand correctly only at such an index.
static bool isSumOfLoops(AffineExpr index) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (!binary)
    return isa<AffineDimExpr>(index);
  auto factor = dyn_cast<AffineConstantExpr>(binary.getRHS());
  return isSumOfLoops(binary.getLHS()) &&
         (index.getKind() == AffineExprKind::Add
              ? isSumOfLoops(binary.getRHS())
              : index.getKind() == AffineExprKind::Mul && factor &&
                    factor.getValue() > 0);
}

/// Whether each loop reaches a `?`.
static SmallVector<bool> findDynamicLoops(linalg::LinalgOp op) {
  SmallVector<bool> loops(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands())
    for (auto [extent, index] :
         llvm::zip(op.getShape(&operand),
                   op.getMatchingIndexingMap(&operand).getResults()))
      for (auto [loop, isDynamic] : llvm::enumerate(loops))
        isDynamic |=
            ShapedType::isDynamic(extent) && index.isFunctionOfDim(loop);
  return loops;
}

/// Tiles keep the order of a fold's terms, unless they cut one of its inner
/// loops.
static bool allowsTiles(linalg::LinalgOp op) {
  auto hasPlainIndices = [](AffineMap map) {
    return llvm::all_of(map.getResults(), isSumOfLoops);
  };
  if (!llvm::all_of(op.getIndexingMapsArray(), hasPlainIndices))
    return false;
  SmallVector<bool> isDynamic = findDynamicLoops(op);
  return llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
    AffineMap map = op.getMatchingIndexingMap(&init);
    auto folded =
        llvm::filter_to_vector(llvm::seq(op.getNumLoops()), [&](unsigned loop) {
          return !map.isFunctionOfDim(loop);
        });
    SmallVector<Operation *> combiners;
    return map.isProjectedPermutation() &&
           (folded.empty() ||
            llvm::none_of(llvm::drop_begin(folded),
                          [&](unsigned loop) { return isDynamic[loop]; }) ||
            (matchReduction(op.getRegionOutputArgs(),
                            init.getOperandNumber() - op.getNumDpsInputs(),
                            combiners) &&
             combiners.size() == 1 &&
             arith::getNeutralElement(combiners.front())));
  });
}

std::optional<int64_t> embedding::chooseTile(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured || !allowsTiles(structured))
    return std::nullopt;
  // An operand's tile has about 2^18 elements.
  constexpr size_t kBits = 18, kMostBits = 10;
  size_t most = 1;
  for (OpOperand &operand : op->getOpOperands())
    most = std::max<size_t>(most, llvm::count_if(structured.getShape(&operand),
                                                 ShapedType::isDynamic));
  return int64_t(1) << std::min(kBits / most, kMostBits);
}

FailureOr<Operation *> embedding::boundByTiling(RewriterBase &rewriter,
                                                Operation *op) {
  std::optional<int64_t> tile = chooseTile(op);
  if (!tile || llvm::all_of(op->getOperands(), findBounds))
    return op;
  auto sizes = llvm::map_to_vector(
      findDynamicLoops(cast<linalg::LinalgOp>(op)),
      [&](bool isDynamic) { return isDynamic ? *tile : 0; });
  rewriter.setInsertionPoint(op);
  FailureOr<scf::SCFTilingResult> tiled =
      scf::tileUsingSCF(rewriter, cast<TilingInterface>(op),
                        scf::SCFTilingOptions().setTileSizes(
                            getAsIndexOpFoldResult(op->getContext(), sizes)));
  if (failed(tiled) || tiled->tiledOps.size() != 1)
    return op->emitOpError(
        "has a `?` with no bound, and cannot be cut into tiles");
  rewriter.replaceAllOpUsesWith(op, tiled->replacements);
  rewriter.eraseOp(op);
  return tiled->tiledOps.front();
}
