//===- ChooseCodes.cpp - The nests that round weights to integers ---------===//
//
// Each group has a *base*, the scale that just holds it. Several scales near
// that are tried, and the one with the least squared error is kept. Every fold
// is of integers, so no order of summation can change a code.
//
// A group that holds NaN, or a size of 2^126 or more, gets NaN as its scale.
//
//===----------------------------------------------------------------------===//

#include "Quantize.h"

#include "logos/Analysis/Loops.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// The norm of a run of 16 before it is rounded, which adds at most 2. By the
/// Cauchy-Schwarz inequality, 215 * 152 then bounds its sum with a run of
/// codes.
static constexpr double kWeightNorm = 213;
static_assert((kWeightNorm + 2) * (QuantizeOp::kNorm + 2) < INT16_MAX);

/// The bits of an f32 that a bf16 has, and the last of them.
static constexpr int32_t kBfloatBits = -0x10000, kBfloatUnit = 0x10000;

namespace {
class CodeChooser {
public:
  CodeChooser(ImplicitLocOpBuilder &b, const Matrix &weights,
              const Grouping &grouping, unsigned bits)
      : b(b), grouping(grouping), isNibble(bits == 4), rows(weights.rows),
        groups(rows * grouping.count), trials(isNibble ? 16 : 8),
        dense(weights.layOut(b, grouping, weights.operand.storedType)) {}

  Value findBases() {
    NestBuilder n(b.getLoc());
    // A size, whose last bit is the sign.
    Value bits = toBits(n, n.read(readWeights({grouping.pitch, 1})));
    Value key = n.reduce(
        n.apply<arith::OrIOp>(n.apply<arith::AndIOp>(bits, INT32_MAX - 1),
                              n.apply<arith::ShRUIOp>(bits, 31)),
        fold(arith::AtomicRMWKind::maxs));
    Value peak = toReal(n, n.apply<arith::AndIOp>(key, INT32_MAX - 1));
    Value base = n.apply<arith::DivFOp>(
        n.apply<arith::MaximumFOp>(peak, QuantizeOp::kLeastPeak),
        isNibble ? -8 : 127);
    // Nibbles have one more negative code, which the peak takes.
    if (isNibble)
      base = toReal(n, n.apply<arith::XOrIOp>(toBits(n, base),
                                              n.apply<arith::ShLIOp>(key, 31)));
    base = arith::SelectOp::create(
        n,
        arith::CmpFOp::create(n, arith::CmpFPredicate::OLT, peak,
                              n.like(peak, QuantizeOp::kPeakLimit)),
        base, n.like(base, std::numeric_limits<double>::quiet_NaN()));
    return finishFold(n, base, {groups}, grouping.pitch, {groups});
  }

  /// Raises each base until no run's norm is above `kWeightNorm`.
  Value boundNorms(Value bases) {
    constexpr int64_t kRun = QuantizeOp::kRun;
    constexpr double kGrain = 16;
    int64_t runs = grouping.pitch / kRun;
    NestBuilder n(b.getLoc());
    Value weight = n.read(readWeights({grouping.pitch, kRun, 1}));
    Value code = n.apply<arith::DivFOp>(
        weight, n.read(Plan::Operand::of(bases, {1, 0, 0})));
    Value squares =
        finishFold(n,
                   n.reduce(n.apply<arith::AddIOp>(
                                countSquare(n, code, n.like(code, kGrain)), 1),
                            fold(arith::AtomicRMWKind::addi)),
                   {groups, runs}, kRun, {groups, runs});

    NestBuilder m(b.getLoc());
    Value most = m.reduce(m.read(Plan::Operand::of(squares, {runs, 1})),
                          fold(arith::AtomicRMWKind::maxs));
    Value norm = math::SqrtOp::create(
        m, m.apply<arith::DivFOp>(toFloat(m, most), kGrain));
    Value excess = m.apply<arith::MaximumFOp>(
        m.apply<arith::DivFOp>(norm, kWeightNorm), 1);
    return finishFold(m,
                      m.apply<arith::MulFOp>(
                          m.read(Plan::Operand::of(bases, {1, 0})), excess),
                      {groups}, runs, {groups});
  }

  Value chooseScales(Value bases) {
    NestBuilder n(b.getLoc());
    Value weight = n.read(readWeights({grouping.pitch, 0, 1}));
    auto readTrial = [&] {
      Value base = n.read(Plan::Operand::of(bases, {1, 0, 0}));
      Value trial =
          n.read({.storedType = b.getIndexType(), .strides = {0, 1, 0}});
      return std::pair(base, varyScale(n, base,
                                       arith::IndexCastOp::create(
                                           n, b.getI32Type(), trial)));
    };
    auto [least, tried] = readTrial();
    Value exact = n.apply<arith::DivFOp>(weight, tried);
    Value miss = n.apply<arith::SubFOp>(exact, toCode(n, exact)),
          grain = n.like(miss, 4096);
    // Clipping a large weight harms a model more than its share of the squared
    // error.
    if (isNibble)
      grain = n.apply<arith::MulFOp>(
          math::AbsFOp::create(n, n.apply<arith::DivFOp>(weight, least)), 1024);
    Value sum =
        n.reduce(countSquare(n, miss, grain), fold(arith::AtomicRMWKind::addi));
    auto [base, scale] = readTrial();
    Value ratio = n.apply<arith::DivFOp>(scale, base);
    Value error = n.apply<arith::MulFOp>(toFloat(n, sum),
                                         n.apply<arith::MulFOp>(ratio, ratio));
    // The error's high half orders the trials, and the scale rides below it.
    Value keys = finishFold(
        n,
        n.apply<arith::OrIOp>(
            n.apply<arith::AndIOp>(toBits(n, error), INT32_MAX & kBfloatBits),
            n.apply<arith::ShRUIOp>(toBits(n, scale), 16)),
        {groups, trials}, grouping.pitch, {groups, trials});

    NestBuilder m(b.getLoc());
    Value best = m.reduce(m.read(Plan::Operand::of(keys, {trials, 1})),
                          fold(arith::AtomicRMWKind::mins));
    return finishFold(
        m,
        m.narrow(toReal(m, m.apply<arith::ShLIOp>(best, 16)), b.getBF16Type()),
        {groups}, trials, {rows, grouping.count});
  }

  Value roundWeights(Value scales) {
    NestBuilder n(b.getLoc());
    Value weight = n.read(readWeights({grouping.pitch, 1}));
    Value code =
        toCode(n, n.apply<arith::DivFOp>(
                      weight, n.read(Plan::Operand::of(scales, {1, 0}))));
    Type type = b.getIntegerType(isNibble ? 4 : 8);
    return buildPreparation(
        b, n.finish(
               n.narrow(arith::FPToSIOp::create(n, b.getI32Type(), code), type),
               {{.extent = groups}, {.extent = grouping.pitch}},
               {grouping.pitch, 1},
               RankedTensorType::get({rows, grouping.count, grouping.pitch},
                                     type)));
  }

private:
  Plan::Operand readWeights(ArrayRef<int64_t> strides) const {
    return Plan::Operand::of(dense, strides);
  }
  Plan::Reduce fold(arith::AtomicRMWKind kind) const {
    return Plan::Reduce::get(kind, b.getI32Type());
  }
  static Value toBits(NestBuilder &n, Value real) {
    return arith::BitcastOp::create(n, n.getI32Type(), real);
  }
  static Value toReal(NestBuilder &n, Value bits) {
    return arith::BitcastOp::create(n, n.getF32Type(), bits);
  }
  static Value toFloat(NestBuilder &n, Value number) {
    return arith::SIToFPOp::create(n, n.getF32Type(), number);
  }

  /// The square of `real` as a whole number of `1 / grain`, and finite for NaN.
  static Value countSquare(NestBuilder &n, Value real, Value grain) {
    Value square =
        n.apply<arith::MulFOp>(n.apply<arith::MulFOp>(real, real), grain);
    return arith::FPToSIOp::create(n, n.getI32Type(),
                                   n.apply<arith::MinNumFOp>(square, 0x1p20));
  }

  Value toCode(NestBuilder &n, Value exact) const {
    Value held = n.apply<arith::MinNumFOp>(
        n.apply<arith::MaxNumFOp>(exact, isNibble ? -8 : -127),
        isNibble ? 7 : 127);
    // This rounds to the nearest even, where math.roundeven might need libm.
    constexpr double kRounder = 0x1.8p23;
    return n.apply<arith::SubFOp>(n.apply<arith::AddFOp>(held, kRounder),
                                  kRounder);
  }

  /// The scale of a trial, which bf16 holds.
  Value varyScale(NestBuilder &n, Value base, Value trial) const {
    auto round = [&](Value real, Value addend) {
      return toReal(
          n, n.apply<arith::AndIOp>(
                 n.apply<arith::AddIOp>(toBits(n, real), addend), kBfloatBits));
    };
    // Bytes gain nothing from clipping, so theirs are the next few above.
    if (!isNibble)
      return round(base, n.apply<arith::AddIOp>(
                             n.apply<arith::MulIOp>(trial, kBfloatUnit),
                             kBfloatUnit - 1));
    // The longer a group, the more it pays to clip its peak. The last trial
    // gives the peak the code 7.
    auto [unclipped, steps] = grouping.size <= 32    ? std::pair(9, 64)
                              : grouping.size <= 256 ? std::pair(12, 40)
                                                     : std::pair(13, 28);
    Value factor = n.apply<arith::DivFOp>(
        toFloat(n, n.apply<arith::AddIOp>(trial, steps - unclipped)), steps);
    factor = arith::SelectOp::create(
        n,
        arith::CmpIOp::create(n, arith::CmpIPredicate::eq, trial,
                              n.like(trial, double(trials - 1))),
        n.like(factor, 8.0 / 7), factor);
    return round(n.apply<arith::MulFOp>(base, factor),
                 n.like(trial, kBfloatUnit / 2.0));
  }

  /// Builds a nest on the loops `kept` and a folded one of `depth`.
  Value finishFold(NestBuilder &n, Value element, ArrayRef<int64_t> kept,
                   int64_t depth, ArrayRef<int64_t> shape) {
    auto loops = llvm::map_to_vector(
        kept, [](int64_t extent) { return Plan::Loop{.extent = extent}; });
    loops.push_back({.extent = depth, .folded = true});
    return buildPreparation(
        b, n.finish(element, loops, getDenseStrides(loops),
                    RankedTensorType::get(shape, element.getType())));
  }

  ImplicitLocOpBuilder &b;
  const Grouping &grouping;
  bool isNibble;
  int64_t rows, groups, trials;
  Value dense;
};
} // namespace

Codes plan::chooseCodes(ImplicitLocOpBuilder &b, const Matrix &weights,
                        const Grouping &grouping, unsigned bits,
                        bool forIntegers) {
  CodeChooser chooser(b, weights, grouping, bits);
  Value bases = chooser.findBases();
  if (forIntegers && bits == 8)
    bases = chooser.boundNorms(bases);
  Value scales = chooser.chooseScales(bases);
  return {grouping, chooser.roundWeights(scales), scales, nullptr, forIntegers};
}
