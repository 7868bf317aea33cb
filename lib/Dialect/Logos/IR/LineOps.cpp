//===- LineOps.cpp - Work in order along one dimension --------------------===//

#include "Rules.h"

using namespace mlir;
using namespace logos;
using namespace logos::rules;

unsigned logos::getLineDimension(Operation *op) {
  return unsigned(op->getAttrOfType<IntegerAttr>("dimension").getInt());
}

static LogicalResult verifyLines(Operation *op, uint64_t dimension,
                                 StringRef label) {
  int64_t rank = cast<ShapedType>(op->getOperand(0).getType()).getRank();
  if (dimension >= uint64_t(rank))
    return Rule(op, label).fail()
           << op->getOperand(0).getType() << " has no dimension " << dimension;
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
    if (auto type = cast<RankedTensorType>(value.getType());
        type.getEncoding() || type.getRank() != rank)
      return Rule(op, label).fail() << "expected a tensor of rank " << rank
                                    << " with no encoding, but found " << type;
  return success();
}

static bool mayBeEqual(int64_t a, int64_t b) {
  return a == b || ShapedType::isDynamic(a) || ShapedType::isDynamic(b);
}

LogicalResult SortOp::verify() {
  if (failed(verifyLines(*this, getDimension(), "sort_c1")))
    return failure();
  RankedTensorType input = getInput().getType(), values = getValues().getType();
  if (values.getShape() != getPositions().getType().getShape() ||
      values.getElementType() != input.getElementType())
    return Rule(*this, "sort_c2").fail()
           << values << " must have the elements of " << input
           << " and the shape of " << getPositions().getType();
  for (auto [index, given, kept] :
       llvm::enumerate(input.getShape(), values.getShape())) {
    bool isCut = index == getDimension() && ShapedType::isStatic(kept) &&
                 (ShapedType::isDynamic(given) || kept < given);
    if (kept != given && !isCut)
      return Rule(*this, "sort_c3").fail()
             << "cannot take " << values << " from the lines of " << input;
  }
  return success();
}

LogicalResult CumulateOp::verify() {
  if (failed(verifyLines(*this, getDimension(), "cumulate_c1")))
    return failure();
  if (getLogarithmic() && (getKind() != ReduceKind::Add ||
                           !isa<FloatType>(getType().getElementType())))
    return Rule(*this, "cumulate_c2").fail()
           << "only a sum of floats is logarithmic";
  return success();
}

LogicalResult ScatterOp::verify() {
  if (failed(verifyLines(*this, getDimension(), "scatter_c1")))
    return failure();
  RankedTensorType updates = getUpdates().getType(),
                   positions = getPositions().getType();
  Type element = getType().getElementType();
  for (auto [index, whole, given, placed] : llvm::enumerate(
           getType().getShape(), updates.getShape(), positions.getShape())) {
    bool isAlong = index == getDimension();
    if (updates.getElementType() != element ||
        (!isAlong && !mayBeEqual(whole, given)))
      return Rule(*this, "scatter_c2").fail()
             << updates << " does not have the lines of " << getType();
    if (!mayBeEqual(placed, given) && (isAlong || placed != 1))
      return Rule(*this, "scatter_c3").fail()
             << positions << " does not have a position for each of "
             << updates;
  }
  if (getKind() &&
      element.getIntOrFloatBitWidth() < (isa<FloatType>(element) ? 16 : 8))
    return Rule(*this, "scatter_c4").fail()
           << "elements of " << element << " can only be replaced";
  return success();
}
