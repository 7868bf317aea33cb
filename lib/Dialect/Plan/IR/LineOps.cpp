//===- LineOps.cpp - Verifies the ops that work along lines ---------------===//

#include "logos/Dialect/Plan/IR/PlanOps.h"

using namespace mlir;
using namespace logos;

template <typename Op>
static LogicalResult verifySizes(Op op, StringRef label) {
  auto fits = [](int64_t size, int64_t extent) {
    return extent != 0 && (size == extent || ShapedType::isDynamic(size));
  };
  ArrayRef<int64_t> sizes = op.getSizes();
  if (op.getDimension() < sizes.size() &&
      std::ranges::equal(sizes, op.getInput().getType().getShape(), fits) &&
      size_t(llvm::count_if(sizes, ShapedType::isDynamic)) ==
          op.getLimits().size())
    return success();
  return op.emitOpError() << "breaks " << label
                          << ": its lines are not those of "
                          << op.getInput().getType();
}

/// Whether `other` is `input`, with any positive extent along `dimension`.
static bool hasSameLines(ShapedType input, ShapedType other,
                         uint64_t dimension) {
  if (other.getRank() != input.getRank() || other.getDimSize(dimension) == 0)
    return false;
  SmallVector<int64_t> shape(input.getShape());
  shape[dimension] = other.getDimSize(dimension);
  return other == input.clone(shape);
}

LogicalResult plan::SortOp::verify() {
  if (failed(verifySizes(*this, "sort_c1")))
    return failure();
  ShapedType input = getInput().getType(), values = getValues().getType();
  if (!hasSameLines(input, values, getDimension()) ||
      values.getNumElements() > input.getNumElements() ||
      values.getShape() != getPositions().getType().getShape())
    return emitOpError("breaks sort_c2: its results do not fit ") << input;
  return success();
}

LogicalResult plan::UpdateOp::verify() {
  if (failed(verifySizes(*this, "update_c1")))
    return failure();
  ShapedType input = getInput().getType();
  if (!getDestination())
    return getKind() && !getPositions() && !getRoom() && getType() == input
               ? success()
               : emitOpError("breaks update_c2: it needs a kind, and the type ")
                     << input;
  auto fits = [](int64_t placed, int64_t given) {
    return placed == given || placed == 1;
  };
  RankedTensorType positions =
      getPositions() ? getPositions().getType() : nullptr;
  if (getDestination().getType() != getType() || getLogarithmic() ||
      !hasSameLines(input, getType(), getDimension()) || !positions ||
      !std::ranges::equal(positions.getShape(), input.getShape(), fits) ||
      positions.getDimSize(getDimension()) != input.getDimSize(getDimension()))
    return emitOpError(
               "breaks update_c3: its destination and positions do not fit ")
           << input;
  return success();
}
