//===- NoisySums.cpp - A sum, moved by more than any order moves it -------===//
//
// One op gathers statistics of the terms beside the sum, and a second makes the
// noisy sum from those. docs/checking.md explains the constants.
//
//===----------------------------------------------------------------------===//

#include "NoiseBuilder.h"
#include "Sums.h"
#include "logos/Transforms/RoundingNoise.h"
#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

#include <cfloat>

using namespace mlir;
using namespace logos;
using arith::AddFOp;
using arith::CmpFPredicate;
using arith::MulFOp;

/// The noise of a sum, in units of u times its running totals' Euclidean norm.
/// One accumulator errs by 0.42 of those, so a draw is about 14 times that.
constexpr double kSumNoise = 8;
/// Whole numbers whose magnitudes add up to less are summed exactly.
constexpr double kExactCount = 65536;

namespace {
/// All are f64, and count the initial value as a term.
enum SumStatistic {
  Total,
  /// The sums of the magnitudes of the terms, and of the running totals.
  TermMagnitudes,
  TotalMagnitudes,
  /// These two serve only a `Tolerance`: the largest running total, and the sum
  /// of the terms' squares.
  PeakTotal,
  TermSquares,
};

class SumNoise {
public:
  SumNoise(linalg::LinalgOp op, uint64_t site, const Tolerance &tolerance)
      : op(op), b(op, site), tolerance(tolerance),
        statistics(tolerance.drift > 0 ? TermSquares + 1 : PeakTotal),
        mayDrop(tolerance.dropsSubnormals &&
                (tolerance.noise > 0 ||
                 llvm::any_of(op.getDpsInputs(), [](Value input) {
                   return getElementTypeOrSelf(input).isBF16();
                 }))) {
    for (OpOperand &init : op.getDpsInitsMutable())
      if (Operation *sum = matchSum(op, init);
          sum && sum->getResult(0).getType().getIntOrFloatBitWidth() <= 64)
        sums.emplace_back(init.getOperandNumber() - op.getNumDpsInputs(), sum);
  }

  bool run();

private:
  Value mapElements(ValueRange inputs, Type element,
                    function_ref<Value(ValueRange)> body);
  Value drop(Value real);
  Value buildTerm(Operation *sum, Value accumulator, const IRMapping &copies);
  void buildBody(ValueRange arguments);
  Value countTerms();
  Value buildNoisySum(Value plain, ValueRange gathered, Value count);

  linalg::LinalgOp op;
  NoiseBuilder b;
  const Tolerance &tolerance;
  unsigned statistics;
  bool mayDrop;
  /// The number of each result that is a sum, with the op that adds to it.
  SmallVector<std::pair<unsigned, Operation *>> sums;
};
} // namespace

Value SumNoise::mapElements(ValueRange inputs, Type element,
                            function_ref<Value(ValueRange)> body) {
  Value empty = tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), inputs.front()), element);
  unsigned rank = cast<ShapedType>(empty.getType()).getRank();
  return linalg::GenericOp::create(
             b, empty.getType(), inputs, empty,
             SmallVector<AffineMap>(inputs.size() + 1,
                                    b.getMultiDimIdentityMap(rank)),
             SmallVector<utils::IteratorType>(rank,
                                              utils::IteratorType::parallel),
             [&](OpBuilder &, Location, ValueRange arguments) {
               linalg::YieldOp::create(b, body(arguments.drop_back()));
             })
      .getResult(0);
}

Value SumNoise::drop(Value real) {
  if (!mayDrop || !real.getType().isF32())
    return real;
  Value isSubnormal =
      b.compare(CmpFPredicate::OLT, b.absolute(real), double(FLT_MIN));
  return b.select(b.apply<arith::AndIOp>(isSubnormal, b.dropsSubnormals), 0.0,
                  real);
}

Value SumNoise::buildTerm(Operation *sum, Value accumulator,
                          const IRMapping &copies) {
  auto multiply = [&](Operation *product) {
    return b.apply<MulFOp>(
        drop(copies.lookupOrDefault(product->getOperand(0))),
        drop(copies.lookupOrDefault(product->getOperand(1))));
  };
  if (isa<math::FmaOp>(sum))
    return multiply(sum);
  Value written = sum->getOperand(sum->getOperand(0) == accumulator ? 1 : 0);
  auto product = written.getDefiningOp<MulFOp>();
  Value term =
      mayDrop && product ? multiply(product) : copies.lookupOrDefault(written);
  return isa<arith::SubFOp>(sum) ? arith::NegFOp::create(b, term) : term;
}

void SumNoise::buildBody(ValueRange arguments) {
  IRMapping copies;
  copies.map(op.getBlock()->getArguments(), arguments);
  for (Operation &original : op.getBlock()->without_terminator())
    b.clone(original, copies);
  auto yielded = llvm::map_to_vector(
      op.getBlock()->getTerminator()->getOperands(),
      [&](Value value) { return copies.lookupOrDefault(value); });

  arguments = arguments.drop_front(op->getNumOperands());
  for (auto [index, sum] : sums) {
    Value accumulator = op.getRegionOutputArgs()[index];
    Value term = buildTerm(sum, accumulator, copies);
    yielded[index] = drop(b.apply<AddFOp>(copies.lookup(accumulator), term));
    term = b.widen(term);
    Value total = b.apply<AddFOp>(arguments[Total], term);
    Value size = b.absolute(total);
    // The magnitude changes nothing, but spares these the cost of compensation.
    auto gather = [&](SumStatistic statistic, Value amount) {
      return b.absolute(b.apply<AddFOp>(arguments[statistic], amount));
    };
    yielded.append({total, gather(TermMagnitudes, b.absolute(term)),
                    gather(TotalMagnitudes, size)});
    if (statistics > PeakTotal)
      yielded.append({b.apply<arith::MaxNumFOp>(arguments[PeakTotal], size),
                      gather(TermSquares, b.apply<MulFOp>(term, term))});
    arguments = arguments.drop_front(statistics);
  }
  linalg::YieldOp::create(b, yielded);
}

/// At least 1.
Value SumNoise::countTerms() {
  Value count = arith::ConstantOp::create(b, b.getF64FloatAttr(1));
  for (auto [range, iterator] : llvm::zip_equal(
           op.createLoopRanges(b, b.getLoc()), op.getIteratorTypesArray())) {
    if (iterator != utils::IteratorType::reduction)
      continue;
    Value extent = b.convert<arith::IndexCastOp>(
        getValueOrCreateConstantIndexOp(b, b.getLoc(), range.size),
        b.getI64Type());
    count = b.apply<MulFOp>(count,
                            b.convert<arith::SIToFPOp>(extent, b.getF64Type()));
  }
  return b.apply<arith::MaxNumFOp>(count, 1.0);
}

/// `plain` is the sum in the order written.
Value SumNoise::buildNoisySum(Value plain, ValueRange gathered, Value count) {
  auto add = [&](Value x, auto y) { return b.apply<AddFOp>(x, y); };
  auto times = [&](Value x, auto y) { return b.apply<MulFOp>(x, y); };
  auto over = [&](Value x, auto y) { return b.apply<arith::DivFOp>(x, y); };
  auto most = [&](Value x, auto y) { return b.apply<arith::MaxNumFOp>(x, y); };
  auto least = [&](Value x, auto y) { return b.apply<arith::MinNumFOp>(x, y); };
  auto root = [&](Value x) -> Value { return math::SqrtOp::create(b, x); };
  double unit = getUnitRoundoff(plain);
  Value total = gathered[Total], terms = gathered[TermMagnitudes];
  Value run = least(count, double(kContractionSpan));

  // The norm of the running totals: in the order written, in a random order,
  // and if the largest terms come first. Squares could overflow.
  Value norm = most(most(over(gathered[TotalMagnitudes], root(count)), terms),
                    times(b.absolute(total), times(root(count), 0.5)));
  Value radius = times(times(norm, root(over(run, count))), kSumNoise * unit);
  Value underflow = b.splat(run, getLeastPositive(plain));
  if (mayDrop)
    underflow = b.select(b.dropsSubnormals, double(FLT_MIN), underflow);
  radius = add(radius, times(underflow, add(run, 2.0)));

  // Equal terms round the same way each time. The sum as written shows how far.
  Value bias = b.apply<arith::SubFOp>(b.widen(plain), total);
  Value limit = times(terms, times(run, unit / 4));
  Value lean = times(
      least(most(bias, arith::NegFOp::create(b, limit).getResult()), limit),
      2.0);

  // A longer contraction is compensated here, but not in a kernel's spans.
  if (op.getNumDpsInputs() > 1)
    lean = b.select(b.compare(CmpFPredicate::OGT, count, run),
                    times(total, kContractionSpan * unit / 2), lean);

  Value isCount = b.compare(CmpFPredicate::OLT, terms, kExactCount);
  for (Value holds : {b.compare(CmpFPredicate::OEQ, bias, 0.0),
                      b.isWhole(terms), b.isWhole(gathered[TotalMagnitudes])})
    isCount = b.apply<arith::AndIOp>(isCount, holds);
  radius = b.select(isCount, 0.0, radius);

  if (statistics > PeakTotal) {
    lean = add(lean, times(total, tolerance.drift / 2));
    radius = add(add(radius, times(gathered[PeakTotal], tolerance.drift / 2)),
                 times(root(gathered[TermSquares]), tolerance.noise));
  }
  Value noisy = add(add(total, times(lean, b.drawLean())),
                    times(radius, b.draw(add(total, norm))));

  // Whether a sum overflows can depend on its order, so half of the runs keep
  // what the written one gives.
  Value keeps =
      b.select(b.isFinite(plain), b.compare(CmpFPredicate::OEQ, b.gain, 0.0),
               b.compare(CmpFPredicate::OGE, b.gain, 0.0));
  return b.select(b.select(b.isFinite(noisy), keeps, b.splat(keeps, 1)), plain,
                  b.resize(noisy, plain.getType()));
}

bool SumNoise::run() {
  SmallVector<Value> outputs(op.getDpsInits());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (auto [index, sum] : sums) {
    OpOperand *init = op.getDpsInitOperand(index);
    for (unsigned statistic = 0; statistic < statistics; ++statistic) {
      maps.push_back(op.getMatchingIndexingMap(init));
      outputs.push_back(
          mapElements(init->get(), b.getF64Type(), [&](ValueRange start) {
            Value wide = b.widen(start[0]);
            return statistic == Total         ? wide
                   : statistic == TermSquares ? b.apply<MulFOp>(wide, wide)
                                              : b.absolute(wide);
          }));
    }
  }
  auto gathering = linalg::GenericOp::create(
      b, ValueRange(outputs).getTypes(), op.getDpsInputs(), outputs, maps,
      op.getIteratorTypesArray(),
      [&](OpBuilder &, Location, ValueRange arguments) {
        buildBody(arguments);
      });

  Value count = countTerms();
  SmallVector<Value> results(
      gathering.getResults().take_front(op->getNumResults()));
  ValueRange gathered = gathering.getResults().drop_front(results.size());
  for (auto [index, sum] : sums) {
    SmallVector<Value> inputs{results[index]};
    llvm::append_range(inputs, gathered.take_front(statistics));
    gathered = gathered.drop_front(statistics);
    results[index] = mapElements(
        inputs, getElementTypeOrSelf(inputs[0]), [&](ValueRange elements) {
          return buildNoisySum(elements[0], elements.drop_front(), count);
        });
  }
  op->replaceAllUsesWith(results);
  op->erase();
  walkAlongRows(gathering);
  return mayDrop;
}

bool logos::addNoiseToSums(linalg::LinalgOp op, uint64_t site,
                           const Tolerance &tolerance) {
  return SumNoise(op, site, tolerance).run();
}
