//===- MathApproximations.cpp - exp, log and erf on f32 lanes -------------===//

#include "MathApproximations.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <limits>
#include <numbers>

using namespace mlir;
using namespace mlir::arith;
using namespace logos;

using Limits = std::numeric_limits<float>;

constexpr int kFractionBits = Limits::digits - 1;
constexpr int kBias = Limits::max_exponent - 1;
constexpr double kLn2High = std::numbers::ln2_v<float>;
constexpr double kLn2Low = std::numbers::ln2 - kLn2High;

/// Adding this to a small number rounds it to an integer, which the sum's low
/// bits then hold.
constexpr double kRounder = 0x1.8p23;

template <typename Factor, typename Addend>
static Value fma(LaneBuilder &b, Value x, Factor factor, Addend addend) {
  Value y = b.lift(x, factor);
  return math::FmaOp::create(b, x, y, b.lift(x, addend));
}

Value logos::horner(LaneBuilder &b, Value x, ArrayRef<double> coefficients) {
  Value result = b.splat(x, coefficients.front());
  for (double coefficient : coefficients.drop_front())
    result = fma(b, result, x, coefficient);
  return result;
}

/// Clamps with ordered comparisons, so that NaN passes through.
static Value clamp(LaneBuilder &b, Value x, double low, double high) {
  x = b.select(b.compare(CmpFPredicate::OLT, x, low), low, x);
  return b.select(b.compare(CmpFPredicate::OGT, x, high), high, x);
}

/// Returns e^r * 2^n for |r| <= ln(2) / 2, given `shifted` = n + kRounder.
static Value scaledExp(LaneBuilder &b, Value r, Value shifted) {
  Value result = horner(
      b, r, {1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1., 1.});
  // 2^n may not be a normal float, but each half of it is.
  Value n = b.apply<SubIOp>(b.convert<BitcastOp>(shifted, b.getI32Type()),
                            llvm::bit_cast<int32_t>(float(kRounder)));
  Value half = b.apply<ShRSIOp>(n, 1);
  for (Value exponent : {half, b.apply<SubIOp>(n, half)}) {
    Value bits =
        b.apply<ShLIOp>(b.apply<AddIOp>(exponent, kBias), kFractionBits);
    result =
        b.apply<MulFOp>(result, b.convert<BitcastOp>(bits, b.getF32Type()));
  }
  return result;
}

Value logos::buildExp(LaneBuilder &b, Value x) {
  // Beyond these the result is zero or infinite anyway.
  x = clamp(b, x, -105, 89);
  Value shifted = fma(b, x, std::numbers::log2e, kRounder);
  Value n = b.apply<SubFOp>(shifted, kRounder);
  Value r = fma(b, n, -kLn2Low, fma(b, n, -kLn2High, x));
  return scaledExp(b, r, shifted);
}

Value logos::buildExp2(LaneBuilder &b, Value x) {
  x = clamp(b, x, -151, 129);
  Value shifted = b.apply<AddFOp>(x, kRounder);
  Value fraction = b.apply<SubFOp>(x, b.apply<SubFOp>(shifted, kRounder));
  return scaledExp(b, b.apply<MulFOp>(fraction, kLn2High), shifted);
}

/// Splits a positive `x` as m * 2^e with m near 1. Returns e and ln(m).
static std::pair<Value, Value> splitLog(LaneBuilder &b, Value x) {
  Value subnormal = b.compare(CmpFPredicate::OLT, x, Limits::min());
  Value bits = b.convert<BitcastOp>(
      b.select(subnormal, b.apply<MulFOp>(x, 0x1p23), x), b.getI32Type());
  // Counting exponents from sqrt(1/2) puts m in [sqrt(1/2), sqrt(2)).
  auto start = llvm::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2);
  Value e = b.apply<ShRSIOp>(b.apply<SubIOp>(bits, start), kFractionBits);
  Value m = b.convert<BitcastOp>(
      b.apply<SubIOp>(bits, b.apply<ShLIOp>(e, kFractionBits)), b.getF32Type());
  e = b.select(subnormal, b.apply<SubIOp>(e, kFractionBits), e);

  // With f = m - 1 and s = f / (m + 1), ln(m) = 2 atanh(s) = 2s + s * tail.
  // Writing 2s as f - s * f leaves the exact f as the leading term.
  Value f = b.apply<SubFOp>(m, 1.0);
  Value s = b.apply<DivFOp>(f, b.apply<AddFOp>(m, 1.0));
  Value z = b.apply<MulFOp>(s, s);
  Value series = horner(b, z, {2. / 9, 2. / 7, 2. / 5, 2. / 3});
  Value correction = fma(b, series, z, NegFOp::create(b, f).getResult());
  return {b.convert<SIToFPOp>(e, b.getF32Type()), fma(b, s, correction, f)};
}

/// Overrides `result` where `x` is not a positive finite number.
static Value withLogLimits(LaneBuilder &b, Value x, Value result) {
  result =
      b.select(b.compare(CmpFPredicate::OEQ, x, Limits::infinity()), x, result);
  result = b.select(b.compare(CmpFPredicate::OEQ, x, 0.0), -Limits::infinity(),
                    result);
  return b.select(b.compare(CmpFPredicate::ULT, x, 0.0), Limits::quiet_NaN(),
                  result);
}

Value logos::buildLog(LaneBuilder &b, Value x) {
  auto [e, log] = splitLog(b, x);
  return withLogLimits(b, x, fma(b, e, kLn2High, fma(b, e, kLn2Low, log)));
}

Value logos::buildLog2(LaneBuilder &b, Value x) {
  auto [e, log] = splitLog(b, x);
  return withLogLimits(b, x, fma(b, log, std::numbers::log2e, e));
}

/// x * P(x^2) / Q(x^2), a minimax fit of the relative error up to where erf
/// rounds to 1. Upstream's selects among three fits, and takes twice as long.
Value logos::buildErf(LaneBuilder &b, Value x) {
  x = clamp(b, x, -4, 4);
  Value z = b.apply<MulFOp>(x, x);
  Value p = horner(b, z,
                   {2.05073616e-06, 2.84889335e-04, 3.7645197e-03,
                    5.27454726e-02, 0.190376773, 1.12837911});
  Value q = horner(b, z,
                   {3.80987549e-05, 1.16232689e-03, 1.49670048e-02, 0.114097454,
                    0.502049744, 1.});
  return clamp(b, b.apply<MulFOp>(x, b.apply<DivFOp>(p, q)), -1, 1);
}
