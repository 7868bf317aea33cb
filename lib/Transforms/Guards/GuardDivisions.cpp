//===- GuardDivisions.cpp - Divisors of zero, and quotients too large -----===//

#include "Guard.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;

static bool isSignedDivision(Operation *op) {
  return isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
             arith::FloorDivSIOp, index::DivSOp, index::RemSOp,
             index::CeilDivSOp, index::FloorDivSOp>(op);
}

bool logos::mayDivideBadly(Operation *op) {
  bool isSigned = isSignedDivision(op);
  if (!isSigned && !isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp,
                        index::DivUOp, index::RemUOp, index::CeilDivUOp>(op))
    return false;
  APInt known;
  return !matchPattern(op->getOperand(1), m_ConstantInt(&known)) ||
         known.isZero() || (isSigned && known.isAllOnes());
}

LogicalResult logos::guardDivision(Operation *op) {
  if (!mayDivideBadly(op))
    return success();
  if (failed(requireLowered(op)))
    return failure();

  Guard b(op);
  Value dividend = op->getOperand(0), divisor = op->getOperand(1);
  Type element = getElementTypeOrSelf(divisor);
  unsigned width = getScalarWidth(element);
  auto constant = [&](const APInt &bits) -> Value {
    TypedAttr value = b.getIntegerAttr(element, bits);
    if (auto lanes = dyn_cast<VectorType>(divisor.getType()))
      value = SplatElementsAttr::get(lanes, value);
    return arith::ConstantOp::create(b, value);
  };
  auto differs = [&](Value value, const APInt &bits) {
    return b.compare(arith::CmpIPredicate::ne, value, constant(bits));
  };

  b.require(differs(divisor, APInt::getZero(width)),
            "integer division by zero");
  if (!isSignedDivision(op))
    return success();
  Value isOrdinary = differs(divisor, APInt::getAllOnes(width));
  // The remainder by -1 is 0, but the instruction also computes the quotient.
  if (isa<arith::RemSIOp, index::RemSOp>(op))
    op->setOperand(1, arith::SelectOp::create(b, isOrdinary, divisor,
                                              constant(APInt(width, 1))));
  else
    b.require(b.either(isOrdinary,
                       differs(dividend, APInt::getSignedMinValue(width))),
              "integer division overflows");
  return success();
}
