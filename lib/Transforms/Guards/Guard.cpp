//===- Guard.cpp - Builds the assertions ahead of one op ------------------===//

#include "Guard.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace logos;

constexpr unsigned kNumberBits = 128;

Value Guard::number(OpFoldResult value) {
  Type type = getIntegerType(kNumberBits);
  if (std::optional<int64_t> known = getConstantIntValue(value))
    return arith::ConstantIntOp::create(
        *this, type, APInt(kNumberBits, *known, /*isSigned=*/true));
  auto integer = cast<Value>(value);
  if (integer.getType().isIndex())
    return arith::IndexCastOp::create(*this, type, integer);
  return integer.getType() == type
             ? integer
             : arith::ExtSIOp::create(*this, type, integer);
}

Value Guard::getExtent(Value shaped, int64_t axis) {
  auto type = cast<ShapedType>(shaped.getType());
  if (type.isDynamicDim(axis))
    return linalg::createOrFoldDimOp(*this, getLoc(), shaped, axis);
  return arith::ConstantIndexOp::create(*this, type.getDimSize(axis));
}

SmallVector<OpFoldResult> Guard::getExtents(Value shaped) {
  return llvm::map_to_vector(
      llvm::seq(cast<ShapedType>(shaped.getType()).getRank()),
      [&](int64_t axis) {
        return linalg::createFoldedDimOp(*this, getLoc(), shaped, axis);
      });
}

Value Guard::count(ArrayRef<OpFoldResult> extents) {
  Value product = number(1), most = number(2 * kMaxAddressable);
  for (OpFoldResult extent : extents) {
    Value factor = number(extent);
    require(isAtMost(number(0), factor), "an extent is negative");
    product = createOrFold<arith::MinSIOp>(multiply(product, factor), most);
  }
  return product;
}

void Guard::require(Value condition, StringRef message) {
  if (matchPattern(condition, m_One()))
    return;
  if (auto type = dyn_cast<VectorType>(condition.getType())) {
    Value flat = createOrFold<vector::ShapeCastOp>(
        VectorType::get(type.getNumElements(), getI1Type()), condition);
    condition =
        vector::ReductionOp::create(*this, vector::CombiningKind::AND, flat);
  }
  cf::AssertOp::create(*this, condition, message);
}

void Guard::requireElement(Value shaped, ValueRange indices) {
  ArrayRef<int64_t> shape = cast<ShapedType>(shaped.getType()).getShape();
  Value inside;
  for (auto [axis, index] : llvm::enumerate(indices)) {
    std::optional<int64_t> known = getConstantIntValue(index);
    if (known && *known >= 0 && *known < shape[axis])
      continue;
    Value own = isBelow(index, getExtent(shaped, int64_t(axis)));
    inside = inside ? both(inside, own) : own;
  }
  if (inside)
    require(inside, kOutOfBounds);
}
