//===- InlineMath.cpp - The rest of libm, for targets without one ---------===//
//
// Each function of f32 is computed in f64, from a few plain series, and rounded
// once. The spare 29 bits absorb every cancellation, and no f32 overflows or is
// subnormal there.
//
//===----------------------------------------------------------------------===//

#include "MathApproximations.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numbers>

namespace logos {
#define GEN_PASS_DEF_INLINEMATHPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
/// Lanes of f64, or a number that stands for them, as a term of a formula.
struct Real {
  Real(double number) : number(number) {}
  Real(LaneBuilder &b, Value value) : b(&b), value(value) {}

  Value like(const Real &other) const {
    return value ? value : other.b->splat(other.value, number);
  }
  /// `Op` of the operands, at least one of which is not a number.
  template <typename Op, typename... Predicate>
  static Real apply(const Real &x, const Real &y, Predicate... predicate) {
    const Real &known = x.value ? x : y;
    Value lhs = x.like(known);
    return {*known.b, Op::create(*known.b, predicate..., lhs, y.like(known))};
  }
  template <typename Op>
  Real apply() const {
    return {*b, Op::create(*b, value)};
  }
  /// The receiver is a comparison.
  Real select(const Real &then, const Real &otherwise) const {
    Real shape(*b, arith::ConstantOp::create(
                       *b, b->getZeroAttr(
                               withElement(value.getType(), b->getF64Type()))));
    Value fallback = otherwise.like(shape);
    return {*b, b->select(value, then.like(shape), fallback)};
  }

  using Predicate = arith::CmpFPredicate;
  // NOLINTBEGIN(llvm-prefer-static-over-anonymous-namespace)
  friend Real operator+(Real x, Real y) { return apply<arith::AddFOp>(x, y); }
  friend Real operator-(Real x, Real y) { return apply<arith::SubFOp>(x, y); }
  friend Real operator*(Real x, Real y) { return apply<arith::MulFOp>(x, y); }
  friend Real operator/(Real x, Real y) { return apply<arith::DivFOp>(x, y); }
  friend Real operator&(Real x, Real y) { return apply<arith::AndIOp>(x, y); }
  friend Real operator<(Real x, Real y) {
    return apply<arith::CmpFOp>(x, y, Predicate::OLT);
  }
  // NOLINTEND(llvm-prefer-static-over-anonymous-namespace)
  Real operator-() const { return apply<arith::NegFOp>(); }
  Real equals(Real y) const {
    return apply<arith::CmpFOp>(*this, y, Predicate::OEQ);
  }
  Real abs() const { return apply<math::AbsFOp>(); }
  Real floor() const { return apply<math::FloorOp>(); }
  Real round() const { return apply<math::RoundEvenOp>(); }
  Real sqrt() const { return apply<math::SqrtOp>(); }
  Real withSignOf(Real y) const { return apply<math::CopySignOp>(*this, y); }
  Real modulo(double base) const {
    return *this - (*this * (1 / base)).floor() * base;
  }

  /// The sum of `terms` powers of the receiver. Each coefficient is the one
  /// before times `ratio` of its power, and the first is 1.
  Real series(int terms, function_ref<double(double)> ratio) const {
    SmallVector<double> coefficients{1};
    for (int power = 1; power < terms; ++power)
      coefficients.insert(coefficients.begin(),
                          coefficients.front() * ratio(power));
    return {*b, horner(*b, value, coefficients)};
  }

  LaneBuilder *b = nullptr;
  Value value;
  double number = 0;
};

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr int kWideFractionBits = std::numeric_limits<double>::digits - 1;
} // namespace

/// e^x less `minus`, which is 0 or 1.
static Real wideExp(Real x, double minus = 0) {
  LaneBuilder &b = *x.b;
  // Adding this rounds to an integer, and leaves it biased in the low bits.
  constexpr double kRounder = 0x1.8p52 + 1023;
  x = (x < -200).select(-200, (200 < x).select(200, x));
  Real shifted = x * std::numbers::log2e + kRounder;
  Real r = x - (shifted - kRounder) * std::numbers::ln2;
  Value bits = b.convert<arith::BitcastOp>(shifted.value, b.getI64Type());
  Real scale(
      b, b.convert<arith::BitcastOp>(
             b.apply<arith::ShLIOp>(bits, kWideFractionBits), b.getF64Type()));
  Real tail = r * r.series(11, [](double n) { return 1 / (n + 1); });
  return scale * tail + (scale - minus);
}

/// atanh(s) for `sign` 1, and atan(s) for -1, where |s| < 0.2.
static Real arcSeries(Real s, double sign) {
  return s * (s * s).series(
                 9, [&](double n) { return sign * (2 * n - 1) / (2 * n + 1); });
}

static Real wideLog(Real x) {
  LaneBuilder &b = *x.b;
  Value bits = b.convert<arith::BitcastOp>(x.value, b.getI64Type());
  Value e = b.apply<arith::ShRSIOp>(
      b.apply<arith::SubIOp>(bits,
                             llvm::bit_cast<int64_t>(std::numbers::sqrt2 / 2)),
      kWideFractionBits);
  Real m(b, b.convert<arith::BitcastOp>(
                b.apply<arith::SubIOp>(
                    bits, b.apply<arith::ShLIOp>(e, kWideFractionBits)),
                b.getF64Type()));
  Real result = Real(b, b.convert<arith::SIToFPOp>(e, b.getF64Type())) *
                    std::numbers::ln2 +
                2 * arcSeries((m - 1) / (m + 1), 1);
  result = (x < kInfinity).select(result, x);
  return (x < 0).select(kNan, x.equals(0).select(-kInfinity, result));
}

static Real wideLog1p(Real x) {
  return (x.abs() < 0x1p-20).select(x * (1 - x * 0.5), wideLog(1 + x));
}

static Real widePow(Real x, Real y) {
  Real power = x.abs().equals(1).select(1, wideExp(y * wideLog(x.abs())));
  power = y.modulo(2).equals(1).select(power.withSignOf(x), power);
  Real needsRoot = (x < 0) & (-kInfinity < x);
  power = y.equals(y.floor()).select(power, needsRoot.select(kNan, power));
  return y.equals(0).select(1, power);
}

static Real wideAtan2(Real y, Real x) {
  using std::numbers::pi;
  Real steep = x.abs() < y.abs();
  Real t = (steep.select(x, y) / steep.select(y, x)).abs();
  t = x.abs().equals(y.abs()).select(x.equals(0).select(0, 1), t);
  for (int halving = 0; halving < 2; ++halving)
    t = t / (1 + (1 + t * t).sqrt());
  Real angle = 4 * arcSeries(t, -1);
  angle = steep.select(pi / 2 - angle, angle);
  return (Real(1).withSignOf(x) < 0).select(pi - angle, angle).withSignOf(y);
}

/// Each piece of 2/pi has 28 bits, so its product with an f32 is exact, and
/// whole turns drop out however large the angle is.
static std::pair<Real, Real> wideSinCos(Real x) {
  Real fraction = 0, quadrant = 0;
  for (double piece :
       {0xa2f9836p-28, 0xe4e4415p-56, 0x29fc275p-84, 0x7d1f534p-112,
        0xddc0db6p-140, 0x295993cp-168, 0x439041fp-196}) {
    Real term = x * piece;
    fraction = fraction + (term - (term * 0.25).round() * 4);
    Real whole = fraction.round();
    fraction = fraction - whole;
    quadrant = quadrant + whole;
  }
  Real r = fraction * (std::numbers::pi / 2), z = r * r;
  Real sin = r * z.series(7, [](double n) { return -0.5 / n / (2 * n + 1); });
  Real cos = z.series(7, [](double n) { return -0.5 / n / (2 * n - 1); });
  auto turn = [&](Real quarters) {
    Real value = quarters.modulo(2).equals(0).select(sin, cos);
    return (quarters.modulo(4) < 2).select(value, -value);
  };
  return {x.equals(0).select(x, turn(quadrant)), turn(quadrant + 1)};
}

/// The series of erf near zero, and a continued fraction further out.
static Real wideErfc(Real x) {
  Real a = x.abs(), z = a * a;
  Real gauss = wideExp(-z) * std::numbers::inv_sqrtpi;
  Real near =
      1 - 2 * a * gauss * z.series(28, [](double n) { return 1 / (n + 0.5); });
  Real denominator = a;
  for (int depth = 24; depth > 0; --depth)
    denominator = a + depth * 0.5 / denominator;
  Real result = (a < 2).select(near, gauss / denominator);
  return (x < 0).select(2 - result, result);
}

/// Long division, 28 bits at a time, in which every step is exact.
static Real wideRemainder(Real x, Real y) {
  Real rest = x.abs();
  for (int shift = 252; shift >= 0; shift -= 28) {
    Real divisor = y.abs() * std::ldexp(1, shift);
    Real less = rest - (rest / divisor).floor() * divisor;
    rest =
        (rest < divisor).select(rest, (less < 0).select(less + divisor, less));
  }
  return rest.withSignOf(x);
}

/// The results of `op`, for the operands `x` and `y`.
static SmallVector<Real> expandWide(Operation *op, Real x, Real y) {
  using Results = SmallVector<Real>;
  using namespace math;
  if (isa<SinOp, CosOp, TanOp, SincosOp>(op)) {
    auto [sin, cos] = wideSinCos(x);
    if (isa<SincosOp>(op))
      return {sin, cos};
    return {isa<SinOp>(op) ? sin : isa<CosOp>(op) ? cos : sin / cos};
  }
  auto other = [&] { return (1 - x * x).sqrt(); };
  return Results{
      TypeSwitch<Operation *, Real>(op)
          .Case([&](ExpM1Op) { return wideExp(x, 1).withSignOf(x); })
          .Case([&](Log1pOp) { return wideLog1p(x); })
          .Case([&](Log10Op) { return wideLog(x) * std::numbers::log10e; })
          .Case<PowFOp, FPowIOp>([&](auto) { return widePow(x, y); })
          .Case([&](CbrtOp) {
            return wideExp(wideLog(x.abs()) / 3).withSignOf(x);
          })
          .Case([&](SinhOp) {
            Real e = wideExp(x.abs(), 1);
            return ((e + e / (e + 1)) * 0.5).withSignOf(x);
          })
          .Case([&](CoshOp) {
            Real e = wideExp(x);
            return (e + 1 / e) * 0.5;
          })
          .Case([&](AsinhOp) {
            Real far = wideLog(x.abs() + (x * x + 1).sqrt()).withSignOf(x);
            return (x.abs() < 0x1p-15).select(x, far);
          })
          .Case([&](AcoshOp) {
            return (x < 1).select(kNan, wideLog(x + (x * x - 1).sqrt()));
          })
          .Case([&](AtanhOp) { return (wideLog1p(x) - wideLog1p(-x)) * 0.5; })
          .Case([&](AtanOp) { return wideAtan2(x, {*x.b, Real(1).like(x)}); })
          .Case([&](Atan2Op) { return wideAtan2(x, y); })
          .Case([&](AsinOp) { return wideAtan2(x, other()); })
          .Case([&](AcosOp) { return wideAtan2(other(), x); })
          .Case([&](ErfcOp) { return wideErfc(x); })
          .Default([&](Operation *) { return wideRemainder(x, y); })};
}

static void inlineWide(Operation *op) {
  LaneBuilder b(op);
  auto widen = [&](Value operand) {
    return Real(b, getElementTypeOrSelf(operand).isInteger()
                       ? b.convert<arith::SIToFPOp>(operand, b.getF64Type())
                       : b.convert<arith::ExtFOp>(operand, b.getF64Type()));
  };
  Real x = widen(op->getOperand(0));
  Real y = op->getNumOperands() > 1 ? widen(op->getOperand(1)) : x;
  for (auto [result, wide] :
       llvm::zip_equal(op->getResults(), expandWide(op, x, y)))
    result.replaceAllUsesWith(
        b.convert<arith::TruncFOp>(wide.value, b.getF32Type()));
  op->erase();
}

/// Squares and multiplies for each bit. A negative power leaves only 1 and -1.
static void inlineIntegerPower(math::IPowIOp op) {
  using arith::CmpIPredicate;
  LaneBuilder b(op);
  Value base = op.getLhs(), power = op.getRhs(), result = b.splat(base, 1);
  for (unsigned bit = 0;
       bit < getElementTypeOrSelf(base).getIntOrFloatBitWidth(); ++bit) {
    Value isSet = b.convert<arith::TruncIOp>(
        b.apply<arith::ShRUIOp>(power, bit), b.getI1Type());
    result = b.select(isSet, b.apply<arith::MulIOp>(result, base), result);
    base = b.apply<arith::MulIOp>(base, base);
  }
  Value isLarge =
      b.compare(CmpIPredicate::ugt, b.apply<arith::AddIOp>(op.getLhs(), 1), 2);
  Value vanishes =
      b.apply<arith::AndIOp>(isLarge, b.compare(CmpIPredicate::slt, power, 0));
  op.replaceAllUsesWith(b.select(vanishes, 0, result));
  op.erase();
}

/// Only vectors are approximated by `logos-lower-math`.
static void makeVector(Operation *op) {
  Type scalar = op->getResult(0).getType();
  if (isa<VectorType>(scalar))
    return;
  LaneBuilder b(op);
  auto type = VectorType::get(1, scalar);
  op->setOperand(0, vector::BroadcastOp::create(b, type, op->getOperand(0)));
  op->getResult(0).setType(type);
  b.setInsertionPointAfter(op);
  auto lane = vector::ExtractOp::create(b, op->getResult(0), 0);
  op->getResult(0).replaceAllUsesExcept(lane, lane);
}

static LogicalResult inlineFunction(Operation *op) {
  using namespace math;
  if (auto power = dyn_cast<IPowIOp>(op)) {
    if (getElementTypeOrSelf(power.getType()).isIndex())
      return op->emitOpError("is not supported on an index");
    inlineIntegerPower(power);
    return success();
  }
  bool approximated = isa<ExpOp, Exp2Op, LogOp, Log2Op, ErfOp, TanhOp>(op);
  if (!approximated &&
      !isa<AcosOp, AcoshOp, AsinOp, AsinhOp, AtanOp, Atan2Op, AtanhOp, CbrtOp,
           CosOp, CoshOp, ErfcOp, ExpM1Op, FPowIOp, Log10Op, Log1pOp, PowFOp,
           SinOp, SincosOp, SinhOp, TanOp, arith::RemFOp>(op))
    return success();
  if (Type type = getElementTypeOrSelf(op->getResult(0)); !type.isF32())
    return op->emitOpError("needs a math library for ")
           << type << ", and this target has none";
  if (failed(requireLowered(op)))
    return failure();
  if (approximated)
    makeVector(op);
  else
    inlineWide(op);
  return success();
}

namespace {
struct InlineMath : logos::impl::InlineMathPassBase<InlineMath> {
  using Base::Base;

  bool takes(Operation *op) const {
    using namespace math;
    return !onlyVectors || (isa<SinOp, CosOp, PowFOp, ExpM1Op, Log1pOp>(op) &&
                            isa<VectorType>(op->getResultTypes()[0]) &&
                            getElementTypeOrSelf(op->getResult(0)).isF32() &&
                            abi::hasFusedMultiplyAdd(op));
  }

  void runOnOperation() override {
    auto visit = [&](Operation *op) {
      return WalkResult(takes(op) ? inlineFunction(op) : success());
    };
    if (getOperation()->walk(visit).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
