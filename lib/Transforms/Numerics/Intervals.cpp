//===- Intervals.cpp - Builds interval arithmetic on scalars --------------===//
//
// docs/numerics.md explains the constants.
//
//===----------------------------------------------------------------------===//

#include "Intervals.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/IRMapping.h"

#include <cmath>

using namespace mlir;
using namespace mlir::arith;
using namespace logos;

/// An approximation's error, plus libm's in the reference.
constexpr double kMathUlps = 10;
/// Multiplies sqrt(K) * u * sum |term|.
constexpr double kSumFactor = 2;
/// Multiplies the root-sum-square of radii that a target can attain.
constexpr double kSteppedFactor = 6;

static const llvm::fltSemantics &getSemantics(Value value) {
  return cast<FloatType>(value.getType()).getFloatSemantics();
}

static double getUnitRoundoff(Value value) {
  return std::exp2(
      -static_cast<double>(APFloat::semanticsPrecision(getSemantics(value))));
}

static double getSmallest(Value value) {
  return APFloat::getSmallest(getSemantics(value)).convertToDouble();
}

static Value absolute(LaneBuilder &b, Value value) {
  return math::AbsFOp::create(b, value);
}

bool logos::isApproximate(Operation *op) {
  return isa_and_present<math::MathDialect>(op->getDialect()) &&
         isa<FloatType>(getElementTypeOrSelf(op->getResult(0))) &&
         !isa<math::AbsFOp, math::CeilOp, math::ClampFOp, math::CopySignOp,
              math::FloorOp, math::FmaOp, math::RoundOp, math::RoundEvenOp,
              math::SqrtOp, math::TruncOp>(op);
}

bool logos::roundsToBf16(Operation *op) {
  return (isa<AddFOp, SubFOp, MulFOp, DivFOp, TruncFOp, math::FmaOp>(op)) &&
         op->getResult(0).getType().isBF16();
}

/// Whether a slight change in an operand can move the result a long way.
static bool isStep(Operation *op) {
  auto type = dyn_cast<FloatType>(op->getResult(0).getType());
  return !type || type.getWidth() < 32 ||
         isa<TruncFOp, math::CeilOp, math::FloorOp, math::RoundOp,
             math::RoundEvenOp, math::TruncOp>(op);
}

/// Extends `interval` to hold `point`, unless that is NaN.
static void include(LaneBuilder &b, Interval &interval, Value point) {
  if (isa<FloatType>(point.getType())) {
    interval.low = b.select(b.compare(CmpFPredicate::OLT, point, interval.low),
                            point, interval.low);
    interval.high =
        b.select(b.compare(CmpFPredicate::OGT, point, interval.high), point,
                 interval.high);
    return;
  }
  if (point.getType().isInteger(1)) {
    interval.low = b.apply<AndIOp>(interval.low, point);
    interval.high = b.apply<OrIOp>(interval.high, point);
    return;
  }
  // Integers are ordered by a difference, which needs no signedness.
  auto precedes = [&](Value x, Value y) {
    return b.compare(CmpIPredicate::slt, b.apply<SubIOp>(x, y), 0);
  };
  interval.low = b.select(precedes(point, interval.low), point, interval.low);
  interval.high =
      b.select(precedes(interval.high, point), point, interval.high);
}

Interval logos::widenByUlps(LaneBuilder &b, Interval interval, double ulps) {
  auto slack = [&](Value end) {
    return b.apply<AddFOp>(
        b.apply<MulFOp>(absolute(b, end), 2 * ulps * getUnitRoundoff(end)),
        ulps * getSmallest(end));
  };
  include(b, interval, b.apply<SubFOp>(interval.low, slack(interval.low)));
  include(b, interval, b.apply<AddFOp>(interval.high, slack(interval.high)));
  return interval;
}

Interval logos::widenByFraction(LaneBuilder &b, Interval interval,
                                double fraction) {
  return widenByUlps(b, interval,
                     fraction / (2 * getUnitRoundoff(interval.value)));
}

/// Returns the values that `op` has at `operands` on some target.
static SmallVector<Value, 2> evaluate(LaneBuilder &b, Operation *op,
                                      ValueRange operands,
                                      const Tolerance &tolerance) {
  double narrowing = roundsToBf16(op) ? tolerance.narrowing : 0;
  bool isExact = !isApproximate(op) && narrowing == 0;
  Type type = op->getResult(0).getType();
  Value result = operands[0];
  if (isExact || !isa<TruncFOp>(op)) {
    Operation *copy = op->clone();
    copy->setOperands(operands);
    result = copy->getResult(0);
    // A small float is computed in f32, where the error arises, and then
    // rounded.
    if (!isExact && type.getIntOrFloatBitWidth() < 32) {
      for (OpOperand &operand : copy->getOpOperands())
        if (operand.get().getType() == type)
          operand.set(b.convert<ExtFOp>(operand.get(), b.getF32Type()));
      result.setType(b.getF32Type());
    }
    b.insert(copy);
  }
  if (isExact)
    return {result};
  Interval range =
      narrowing > 0 ? widenByFraction(b, Interval::exactly(result), narrowing)
                    : widenByUlps(b, Interval::exactly(result), kMathUlps);
  return {b.convert<TruncFOp>(range.low, type),
          b.convert<TruncFOp>(range.high, type)};
}

Interval logos::buildCorners(LaneBuilder &b, Operation *op, Value value,
                             ArrayRef<Interval> operands,
                             const Tolerance &tolerance) {
  Interval result = Interval::exactly(value);
  result.spread = isStep(op) ? Spread::Stepped : Spread::Small;
  // An operand that appears twice, as in a square, moves as one.
  SmallVector<Interval> varying;
  for (const Interval &operand : operands) {
    auto isSame = [&](const Interval &other) {
      return other.value == operand.value;
    };
    if (!operand.isExact() && llvm::none_of(varying, isSame))
      varying.push_back(operand);
    result.spread = std::max(result.spread, operand.spread);
  }

  IRMapping point;
  auto visit = [&] {
    auto inputs = llvm::map_to_vector(operands, [&](const Interval &operand) {
      return point.lookupOrDefault(operand.value);
    });
    for (Value output : evaluate(b, op, inputs, tolerance))
      include(b, result, output);
  };
  for (unsigned corner = 0; corner < 1U << varying.size(); ++corner) {
    for (auto [index, operand] : llvm::enumerate(varying))
      point.map(operand.value,
                corner >> index & 1 ? operand.high : operand.low);
    visit();
  }

  // Squares, absolute values and roots have an extreme at zero.
  bool isLinear = isa<AddFOp, SubFOp, NegFOp, ExtFOp, TruncFOp>(op) ||
                  (isa<MulFOp>(op) && operands[0].value != operands[1].value);
  if (!isLinear && varying.size() == 1 &&
      isa<FloatType>(varying[0].value.getType())) {
    Value floor = b.apply<MaxNumFOp>(varying[0].low, 0.0);
    point.map(varying[0].value, b.apply<MinNumFOp>(floor, varying[0].high));
    visit();
  }
  return result;
}

static Value toF64(LaneBuilder &b, Value value) {
  return b.convert<ExtFOp>(value, b.getF64Type());
}

static Value getRadius(LaneBuilder &b, const Interval &interval) {
  Value value = toF64(b, interval.value);
  return b.apply<MaxNumFOp>(b.apply<SubFOp>(toF64(b, interval.high), value),
                            b.apply<SubFOp>(value, toF64(b, interval.low)));
}

SmallVector<Value> logos::addTerm(LaneBuilder &b, ValueRange statistics,
                                  const Interval &term) {
  SmallVector<Value> updated(statistics);
  auto add = [&](SumStatistic statistic, Value amount) {
    updated[statistic] = b.apply<AddFOp>(statistics[statistic], amount);
  };
  Value value = toF64(b, term.value);
  add(Total, value);
  add(Magnitude, absolute(b, value));
  if (updated.size() > Squares) {
    updated[Peak] =
        b.apply<MaxNumFOp>(statistics[Peak], absolute(b, updated[Total]));
    add(Squares, b.apply<MulFOp>(value, value));
  }
  if (!term.isExact()) {
    Value radius = getRadius(b, term);
    add(Radius, radius);
    add(SquaredRadius, b.apply<MulFOp>(radius, radius));
  }
  return updated;
}

Interval logos::boundSum(LaneBuilder &b, Value value, const Interval &init,
                         ValueRange statistics, double count, Spread spread,
                         const Tolerance &tolerance) {
  Value start = toF64(b, init.value);
  Value centre = toF64(b, value);
  Value magnitude = b.apply<AddFOp>(statistics[Magnitude], absolute(b, start));
  Value rounding = b.apply<AddFOp>(
      b.apply<MulFOp>(magnitude, kSumFactor * std::sqrt(count + 1) *
                                     getUnitRoundoff(value)),
      count * getSmallest(value));

  // Equal terms round the same way each time, which the square root does not
  // allow for. The reference's own error shows it, and a target's may match it.
  Value total = b.apply<AddFOp>(statistics[Total], start);
  Value bias =
      b.apply<MulFOp>(absolute(b, b.apply<SubFOp>(centre, total)), 2.0);

  Value inherited = math::SqrtOp::create(b, statistics[SquaredRadius]);
  if (spread == Spread::Repeated)
    inherited = statistics[Radius];
  else if (spread == Spread::Stepped)
    inherited = b.apply<MinimumFOp>(b.apply<MulFOp>(inherited, kSteppedFactor),
                                    statistics[Radius]);

  Value radius = getRadius(b, init);
  for (Value part : {rounding, bias, inherited})
    radius = b.apply<AddFOp>(radius, part);
  if (statistics.size() > Squares) {
    Value spread = math::SqrtOp::create(b, statistics[Squares]);
    for (Value part : {b.apply<MulFOp>(statistics[Peak], tolerance.drift),
                       b.apply<MulFOp>(spread, tolerance.noise)})
      radius = b.apply<AddFOp>(radius, part);
  }
  // An infinite or NaN sum has a NaN radius, and so stays exact.
  Interval result = Interval::exactly(value);
  result.spread = init.spread;
  for (Value end :
       {b.apply<SubFOp>(centre, radius), b.apply<AddFOp>(centre, radius)})
    include(b, result, b.convert<TruncFOp>(end, value.getType()));
  return result;
}
