//===- RaiseBroadcasts.cpp - Reads at a loop's own indices, as inputs -----===//

#include "RefineTypes.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;

/// The indexing map that reads what `extract` does, if it reads all of a tensor
/// from outside.
static AffineMap findReadMap(linalg::GenericOp generic,
                             tensor::ExtractOp extract) {
  RankedTensorType type = extract.getTensor().getType();
  if (!type.hasStaticShape() ||
      extract.getTensor().getParentBlock() == generic.getBody())
    return {};
  Builder b(generic);
  SmallVector<int64_t> loops = generic.getStaticLoopRanges();
  SmallVector<AffineExpr> position;
  for (auto [index, extent] :
       llvm::zip_equal(extract.getIndices(), type.getShape())) {
    auto loop = index.getDefiningOp<linalg::IndexOp>();
    if (loop && loop->getParentOp() == generic &&
        loops[loop.getDim()] == extent)
      position.push_back(b.getAffineDimExpr(loop.getDim()));
    else if (extent == 1 && isZeroInteger(index))
      position.push_back(b.getAffineConstantExpr(0));
    else
      return {};
  }
  return AffineMap::get(loops.size(), 0, position, b.getContext());
}

static bool copiesItsInput(linalg::GenericOp generic) {
  Block *body = generic.getBody();
  if (generic->getNumOperands() != 2 || generic->getNumResults() != 1 ||
      !llvm::hasSingleElement(*body) ||
      body->getTerminator()->getOperand(0) != body->getArgument(0) ||
      generic.getOperandTypes()[0] != generic.getResultTypes()[0])
    return false;
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  return maps[1].isIdentity() &&
         llvm::all_of(llvm::zip_equal(maps[0].getResults(),
                                      maps[1].getResults(),
                                      generic.getStaticLoopRanges()),
                      [](auto axis) {
                        auto [read, written, extent] = axis;
                        return read == written || extent == 1;
                      });
}

void shapes::raiseBroadcasts(linalg::GenericOp generic) {
  if (!generic.hasPureTensorSemantics() || generic.hasDynamicShape())
    return;
  IRRewriter b(generic);
  Block *body = generic.getBody();
  bool isRaised = false;
  for (auto extract : llvm::to_vector(body->getOps<tensor::ExtractOp>())) {
    AffineMap map = findReadMap(generic, extract);
    if (!map)
      continue;
    unsigned position = generic.getNumDpsInputs();
    SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
    maps.insert(maps.begin() + position, map);
    generic.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
    generic.getInputsMutable().append(extract.getTensor());
    b.replaceOp(extract, body->insertArgument(position, extract.getType(),
                                              extract.getLoc()));
    isRaised = true;
  }
  if (!isRaised)
    return;
  eraseUnusedOps(generic);
  if (copiesItsInput(generic))
    b.replaceOp(generic, generic.getInputs());
}
