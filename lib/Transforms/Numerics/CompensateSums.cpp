//===- CompensateSums.cpp - Long sums in plain loops, without drift -------===//

#include "LaneBuilder.h"
#include "Sums.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace logos {
#define GEN_PASS_DEF_COMPENSATESUMSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Whether more terms may reach one element of `init` than one accumulator
/// takes in a kernel.
static bool isLongSum(linalg::LinalgOp op, OpOperand &init, Operation *sum) {
  AffineMap map = op.getMatchingIndexingMap(&init);
  uint64_t terms = 1;
  for (auto [loop, extent] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!map.getResultPosition(getAffineDimExpr(loop, op.getContext())))
      terms = llvm::SaturatingMultiply<uint64_t>(terms, extent);
  bool multiplies =
      isa<math::FmaOp>(sum) || llvm::any_of(sum->getOperands(), [](Value term) {
        auto product = term.getDefiningOp<arith::MulFOp>();
        return product && product.getLhs() != product.getRhs();
      });
  bool contracts = multiplies && op.getNumDpsInputs() > 1;
  return terms > uint64_t(contracts ? kContractionSpan : kCascadeRadix);
}

/// Kahan's summation. `excess` is how much the accumulator holds beyond the
/// true sum. Returns the next such.
static Value compensate(Operation *sum, Value accumulator, Value excess) {
  LaneBuilder b(sum);
  Value term = sum->getOperand(sum->getOperand(0) == accumulator);
  if (isa<math::FmaOp>(sum))
    term = math::FmaOp::create(b, sum->getOperand(0), sum->getOperand(1),
                               arith::NegFOp::create(b, excess));
  else
    term = b.apply<arith::SubFOp>(
        isa<arith::SubFOp>(sum) ? arith::NegFOp::create(b, term) : term,
        excess);
  Value total = b.apply<arith::AddFOp>(accumulator, term);
  Value error =
      b.apply<arith::SubFOp>(b.apply<arith::SubFOp>(total, accumulator), term);
  // An infinite sum must not turn into NaN.
  Value isFinite = b.compare(arith::CmpFPredicate::OEQ,
                             b.apply<arith::SubFOp>(error, error), 0.0);
  Value next = b.select(isFinite, error, b.splat(error, 0.0));
  IRRewriter(sum).replaceOp(sum, total);
  return next;
}

static void compensateSums(linalg::LinalgOp op) {
  if (!op.hasPureBufferSemantics())
    return;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<Value> outputs(op.getDpsInits());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  SmallVector<std::pair<Operation *, Value>> sums;
  for (OpOperand &init : op.getDpsInitsMutable()) {
    Operation *sum = matchSum(op, init);
    if (!sum || !isLongSum(op, init, sum))
      continue;
    sums.emplace_back(sum, op.getMatchingBlockArgument(&init));
    Type type = sum->getResult(0).getType();
    outputs.push_back(memref::AllocOp::create(
        b, memref::getMixedSizes(b, b.getLoc(), init.get()), type));
    Value zero = arith::ConstantOp::create(b, b.getZeroAttr(type));
    linalg::FillOp::create(b, zero, outputs.back());
    maps.push_back(op.getMatchingIndexingMap(&init));
  }
  if (sums.empty())
    return;

  auto generic = linalg::GenericOp::create(b, op.getDpsInputs(), outputs, maps,
                                           op.getIteratorTypesArray());
  generic.getRegion().takeBody(op->getRegion(0));
  op.erase();
  Operation *yield = generic.getBody()->getTerminator();
  for (auto [sum, accumulator] : sums) {
    Value excess =
        generic.getBody()->addArgument(accumulator.getType(), b.getLoc());
    yield->insertOperands(yield->getNumOperands(),
                          compensate(sum, accumulator, excess));
  }
}

namespace {
struct CompensateSums : logos::impl::CompensateSumsPassBase<CompensateSums> {
  void runOnOperation() override { getOperation()->walk(compensateSums); }
};
} // namespace
