//===- SplitDividedLoops.cpp - A quotient of a loop as a loop of its own --===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace logos {
#define GEN_PASS_DEF_SPLITDIVIDEDLOOPSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
/// `loop floordiv divisor`, where the divisor divides the loop's extent.
struct Quotient {
  AffineExpr whole;
  AffineDimExpr loop;
  int64_t divisor = 1, extent = 1;
};
} // namespace

static std::optional<Quotient> findQuotient(linalg::GenericOp op) {
  if (!op.hasPureTensorSemantics() || op.hasDynamicShape() ||
      op.hasIndexSemantics())
    return std::nullopt;
  for (AffineMap map : op.getIndexingMapsArray()) {
    for (AffineExpr index : map.getResults()) {
      if (index.getKind() != AffineExprKind::FloorDiv)
        continue;
      auto division = cast<AffineBinaryOpExpr>(index);
      auto loop = dyn_cast<AffineDimExpr>(division.getLHS());
      auto divisor = dyn_cast<AffineConstantExpr>(division.getRHS());
      if (!loop || !divisor || divisor.getValue() < 1)
        continue;
      int64_t extent = op.getStaticLoopRanges()[loop.getPosition()];
      if (extent > 0 && extent % divisor.getValue() == 0)
        return Quotient{index, loop, divisor.getValue(), extent};
    }
  }
  return std::nullopt;
}

/// Whether the loop indexes each operand whole, or by an exact quotient.
static bool canSplit(linalg::GenericOp op, const Quotient &q) {
  for (OpOperand &operand : op->getOpOperands())
    for (auto [index, extent] :
         llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                         op.getShape(&operand)))
      if (index != q.loop && index.isFunctionOfDim(q.loop.getPosition()) &&
          (index != q.whole || extent != q.extent / q.divisor ||
           op.isDpsInit(&operand)))
        return false;
  return true;
}

/// The loop keeps its number and counts the quotient. The next is the rest.
static void splitLoop(linalg::GenericOp op, const Quotient &q) {
  IRRewriter b(op);
  unsigned loops = op.getNumLoops(), inner = q.loop.getPosition() + 1;
  SmallVector<AffineMap> maps;
  for (OpOperand &operand : op->getOpOperands()) {
    SmallVector<AffineExpr> indices;
    SmallVector<int64_t> shape;
    SmallVector<ReassociationIndices> parts;
    for (auto [index, extent] :
         llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                         op.getShape(&operand))) {
      parts.push_back({int64_t(shape.size())});
      indices.push_back(index == q.whole ? AffineExpr(q.loop)
                                         : index.shiftDims(loops, 1, inner));
      shape.push_back(index == q.loop ? extent / q.divisor : extent);
      if (index != q.loop)
        continue;
      parts.back().push_back(int64_t(shape.size()));
      indices.push_back(b.getAffineDimExpr(inner));
      shape.push_back(q.divisor);
    }
    maps.push_back(AffineMap::get(loops + 1, 0, indices, b.getContext()));
    if (parts.size() == shape.size())
      continue;

    auto type = cast<RankedTensorType>(operand.get().getType());
    b.setInsertionPoint(op);
    // Upstream's bufferization sees a destination best without a reshape.
    operand.set(
        operand.get().getDefiningOp<tensor::EmptyOp>()
            ? Value(tensor::EmptyOp::create(b, op.getLoc(), type.clone(shape),
                                            ValueRange()))
            : tensor::ExpandShapeOp::create(b, op.getLoc(), type.clone(shape),
                                            operand.get(), parts));
    if (!op.isDpsInit(&operand))
      continue;
    OpResult result = op.getTiedOpResult(&operand);
    result.setType(type.clone(shape));
    b.setInsertionPointAfter(op);
    auto joined =
        tensor::CollapseShapeOp::create(b, op.getLoc(), type, result, parts);
    result.replaceAllUsesExcept(joined, joined);
  }
  SmallVector<Attribute> iterators(op.getIteratorTypes().getValue());
  iterators.insert(iterators.begin() + inner, Attribute(iterators[inner - 1]));
  op.setIteratorTypesAttr(b.getArrayAttr(iterators));
  op.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
}

namespace {
struct SplitDividedLoops
    : logos::impl::SplitDividedLoopsPassBase<SplitDividedLoops> {
  void runOnOperation() override {
    getOperation()->walk([](linalg::GenericOp op) {
      for (std::optional<Quotient> q;
           (q = findQuotient(op)) && canSplit(op, *q);)
        splitLoop(op, *q);
    });
  }
};
} // namespace
