//===- ExpandQuantize.cpp - The meaning of plan.quantize, as nests --------===//

#include "Quantize.h"

#include "logos/Analysis/Loops.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

namespace {
/// Every nest walks the rows, their blocks, and some loops within a block.
class QuantizeExpander {
  static constexpr int64_t kBlock = QuantizeOp::kBlock, kRun = QuantizeOp::kRun;

public:
  explicit QuantizeExpander(QuantizeOp op) : op(op), b(op.getLoc(), op) {
    ArrayRef<int64_t> shape = op.getScales().getType().getShape();
    SmallVector<Value> limits = op.getRowLimits();
    limits.emplace_back();
    for (auto [extent, limit] : llvm::zip_equal(shape, limits))
      blocks.push_back({.extent = extent, .limit = limit});
  }

  SmallVector<Value> expand() {
    Value needs = findNeeds(), scales = findScales(needs);
    Value values = findValues(needs, scales);
    NestBuilder n(b.getLoc());
    Value sum =
        n.reduce(n.read(walk(values, kBlock, {1})),
                 Plan::Reduce::get(arith::AtomicRMWKind::addi, b.getI32Type()));
    return {values, scales,
            finish(n, arith::SIToFPOp::create(n, b.getF32Type(), sum),
                   {{.extent = kBlock, .folded = true}},
                   op.getTotals().getType())};
  }

private:
  /// A tensor that has `size` elements for each block.
  Plan::Operand walk(Value tensor, int64_t size, ArrayRef<int64_t> within,
                     int64_t offset = 0) const {
    Plan::Operand operand = Plan::Operand::of(tensor, getDenseStrides(blocks));
    for (int64_t &stride : operand.strides)
      stride *= size;
    llvm::append_range(operand.strides, within);
    operand.offset = offset;
    return operand;
  }

  Value finish(NestBuilder &n, Value element, ArrayRef<Plan::Loop> within,
               RankedTensorType type) {
    SmallVector<Plan::Loop> loops = blocks;
    llvm::append_range(loops, within);
    return buildPreparation(
        b, n.finish(element, loops, getDenseStrides(loops), type));
  }

  Value findNeeds() {
    NestBuilder n(b.getLoc());
    SmallVector<Value> terms;
    for (int64_t j = 0; j < kRun; ++j)
      terms.push_back(n.read(walk(op.getInput(), kBlock, {kRun}, j)));
    Value peak = n.like(terms.front(), QuantizeOp::kLeastPeak);
    for (int64_t j = 0; j < kRun / 2; ++j) {
      Value low = terms[j], high = terms[j + kRun / 2];
      for (Value term : {low, high, n.apply<arith::AddFOp>(low, high)})
        peak = n.apply<arith::MaximumFOp>(peak,
                                          Value(math::AbsFOp::create(n, term)));
    }
    Value inverse = n.apply<arith::DivFOp>(n.like(peak, 1), peak);
    for (Value &term : terms) {
      term = n.apply<arith::MulFOp>(term, inverse);
      term = n.apply<arith::MulFOp>(term, term);
    }
    for (int64_t apart = kRun / 2; apart > 0; apart /= 2)
      for (int64_t j = 0; j < apart; ++j)
        terms[j] = n.apply<arith::AddFOp>(terms[j], terms[j + apart]);
    Value share = n.apply<arith::MaximumFOp>(
        n.apply<arith::MulFOp>(math::SqrtOp::create(n, terms.front()),
                               1 / QuantizeOp::kNorm),
        1 / QuantizeOp::kMostCode);
    Value need = arith::SelectOp::create(
        n,
        arith::CmpFOp::create(n, arith::CmpFPredicate::OLT, peak,
                              n.like(peak, QuantizeOp::kPeakLimit)),
        n.apply<arith::MulFOp>(peak, share),
        n.like(peak, std::numeric_limits<double>::quiet_NaN()));
    int64_t runs = op.getValues().getType().getNumElements() / kRun;
    return finish(n, need, {{.extent = kBlock / kRun}},
                  RankedTensorType::get(runs, b.getF32Type()));
  }

  Value findScales(Value needs) {
    NestBuilder n(b.getLoc());
    Value first = n.read(walk(needs, 2, {}));
    Value top =
        n.apply<arith::MaximumFOp>(first, n.read(walk(needs, 2, {}, 1)));
    return finish(n,
                  n.apply<arith::MulFOp>(top, 1 / QuantizeOp::kMostMultiplier),
                  {}, op.getScales().getType());
  }

  Value findValues(Value needs, Value scales) {
    NestBuilder n(b.getLoc());
    Value real = n.read(walk(op.getInput(), kBlock, {kRun, 1}));
    Value need = n.read(walk(needs, 2, {1, 0}));
    Value scale = n.read(walk(scales, 1, {0, 0}));
    auto toWhole = [&](Value x) -> Value {
      return arith::FPToSIOp::create(
          n, b.getI32Type(),
          n.apply<arith::MinNumFOp>(x, QuantizeOp::kMostCode));
    };
    Value multiplier =
        n.apply<arith::AddIOp>(toWhole(n.apply<arith::DivFOp>(need, scale)), 1);
    Value step = n.apply<arith::MulFOp>(
        arith::SIToFPOp::create(n, b.getF32Type(), multiplier), scale);
    Value code = toWhole(math::RoundEvenOp::create(
        n, n.apply<arith::MulFOp>(
               real, n.apply<arith::DivFOp>(n.like(step, 1), step))));
    return finish(
        n, n.narrow(n.apply<arith::MulIOp>(code, multiplier), b.getI16Type()),
        {{.extent = kBlock / kRun}, {.extent = kRun}},
        op.getValues().getType());
  }

  QuantizeOp op;
  ImplicitLocOpBuilder b;
  SmallVector<Plan::Loop> blocks;
};
} // namespace

void plan::expandIntoNests(QuantizeOp op) {
  SmallVector<Value> results = QuantizeExpander(op).expand();
  op->replaceAllUsesWith(results);
  op.erase();
  for (Value result : llvm::reverse(results))
    if (result.use_empty())
      result.getDefiningOp()->erase();
}
