//===- ChannelsLast.cpp - Gives every convolution one layout --------------===//

#include "Convert.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using linalg::LinalgOp;

/// The other tensor that a convolution multiplies. A pool has none that it
/// reads.
static OpOperand *findFilter(LinalgOp op, OpOperand *image) {
  for (OpOperand *input : op.getDpsInputOperands())
    if (input != image && op.getRank(input) != 0 &&
        op.payloadUsesValueFromOperand(input))
      return input;
  return nullptr;
}

static Value buildTranspose(ImplicitLocOpBuilder &b, Value tensor,
                            ArrayRef<int64_t> order) {
  if (isIdentityPermutation(order))
    return tensor;
  Value start = tensor::EmptyOp::create(
      b, applyPermutation(tensor::getMixedSizes(b, b.getLoc(), tensor), order),
      getElementTypeOrSelf(tensor));
  if (Value scalar = lookThroughFill(tensor); scalar != tensor)
    return linalg::FillOp::create(b, scalar, start).getResult(0);
  return linalg::TransposeOp::create(b, tensor, start, order)->getResult(0);
}

static void putChannelsLast(LinalgOp op, OpOperand *image, OpOperand *filter) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  auto operands = llvm::to_vector(op->getOperands());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  auto turn = [&](OpOperand *operand) {
    AffineMap &map = maps[operand->getOperandNumber()];
    auto order = llvm::to_vector(llvm::seq<int64_t>(map.getNumResults()));
    std::ranges::stable_partition(order, [&](int64_t axis) {
      auto loop = dyn_cast<AffineDimExpr>(map.getResult(axis));
      return !loop || !op.getMatchingIndexingMap(filter).isFunctionOfDim(
                          loop.getPosition());
    });
    map = AffineMap::get(map.getNumDims(), 0,
                         applyPermutation(map.getResults(), order),
                         b.getContext());
    operands[operand->getOperandNumber()] =
        buildTranspose(b, operand->get(), order);
    return order;
  };
  turn(image);
  SmallVector<int64_t> order = turn(op.getDpsInitOperand(0));

  auto turned = linalg::GenericOp::create(
      b, operands.back().getType(), ArrayRef(operands).drop_back(),
      operands.back(), maps, op.getIteratorTypesArray());
  turned.getRegion().takeBody(op->getRegion(0));
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (isa_and_present<LogosDialect>(attribute.getNameDialect()))
      turned->setAttr(attribute.getName(), attribute.getValue());
  turned->setAttr("logos.order",
                  b.getStringAttr(stringifyEnum(Order::Ascending)));
  Value result =
      buildTranspose(b, turned.getResult(0), invertPermutationVector(order));
  IRRewriter(b).replaceOp(
      op, b.createOrFold<tensor::CastOp>(op->getResult(0).getType(), result));
}

void from_linalg::putChannelsLast(Operation *root) {
  root->walk([](LinalgOp op) {
    OpOperand *image = findImage(op);
    OpOperand *filter = image ? findFilter(op, image) : nullptr;
    if (filter && op.hasPureTensorSemantics() && op->getNumResults() == 1 &&
        isElementType(getElementTypeOrSelf(op->getResult(0))))
      ::putChannelsLast(op, image, filter);
  });
}
