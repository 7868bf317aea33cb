//===- RoundingModes.cpp - Every rounding, from that to nearest even ------===//

#include "RoundingModes.h"

#include "LaneBuilder.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace logos;

static Value toBits(LaneBuilder &b, Value real) {
  return b.convert<arith::BitcastOp>(
      real,
      b.getIntegerType(getElementTypeOrSelf(real).getIntOrFloatBitWidth()));
}

void logos::expandRoundingMode(arith::TruncFOp op) {
  using arith::CmpFPredicate, arith::RoundingMode;
  RoundingMode mode =
      op.getRoundingmode().value_or(RoundingMode::to_nearest_even);
  op.removeRoundingmodeAttr();
  if (mode == RoundingMode::to_nearest_even)
    return;

  LaneBuilder b(op);
  Value exact = op.getIn();
  Type wide = getElementTypeOrSelf(exact);
  Value size = math::AbsFOp::create(b, exact);
  Value isFinite = b.compare(CmpFPredicate::OLT, size,
                             std::numeric_limits<double>::infinity());
  if (mode == RoundingMode::to_nearest_away) {
    // The lowest bit lifts a tie, and takes nothing else across one.
    Value lifted = b.convert<arith::BitcastOp>(
        b.apply<arith::OrIOp>(toBits(b, exact), 1), wide);
    op.getInMutable().assign(b.select(isFinite, lifted, exact));
    return;
  }

  // The nearest is one step from the answer at most, and has the right sign.
  // What overflowed is one step past the largest number, as infinity or NaN.
  Value nearest = b.clone(*op)->getResult(0), bits = toBits(b, nearest);
  Value rounded =
      math::AbsFOp::create(b, b.convert<arith::ExtFOp>(nearest, wide));
  Value inwards = b.select(b.compare(CmpFPredicate::UGT, rounded, size),
                           b.apply<arith::SubIOp>(bits, 1), bits);
  Value result = inwards;
  if (mode != RoundingMode::toward_zero) {
    Value outwards = b.select(b.compare(CmpFPredicate::OLT, rounded, size),
                              b.apply<arith::AddIOp>(bits, 1), bits);
    result =
        b.select(b.compare(mode == RoundingMode::upward ? CmpFPredicate::OGT
                                                        : CmpFPredicate::OLT,
                           exact, 0.0),
                 outwards, inwards);
  }
  IRRewriter(op).replaceOp(
      op, b.convert<arith::BitcastOp>(b.select(isFinite, result, bits),
                                      getElementTypeOrSelf(nearest)));
}
