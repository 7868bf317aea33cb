//===- GatherTerms.cpp - A sum's step as one addition ---------------------===//

#include "LaneBuilder.h"
#include "Sums.h"
#include "logos/Transforms/Passes.h"

namespace logos {
#define GEN_PASS_DEF_GATHERTERMSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Whether `op` gives the accumulator plus something free of it, if the values
/// in `totals` are such.
static bool addsToTotal(Operation *op, const DenseSet<Value> &totals) {
  auto carries = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return totals.contains(operand);
  });
  if (isa<arith::SelectOp>(op))
    return !carries[0] && carries[1] && carries[2];
  return llvm::count(carries, true) == 1 &&
         (isa<arith::AddFOp>(op) || (isa<arith::SubFOp>(op) && carries[0]) ||
          (isa<math::FmaOp>(op) && carries[2]));
}

static void gatherTerms(linalg::LinalgOp op, OpOperand &init) {
  BlockArgument accumulator = op.getMatchingBlockArgument(&init);
  OpOperand *yielded = op.getMatchingYieldValue(&init);
  if (!isa<FloatType>(accumulator.getType()) || yielded->get() == accumulator ||
      matchSum(op, init))
    return;
  DenseSet<Value> totals{accumulator};
  for (Operation &inner : op.getBlock()->without_terminator())
    if (addsToTotal(&inner, totals))
      totals.insert(inner.getResult(0));
  auto staysInSum = [&](OpOperand &use) {
    return &use == yielded || (use.getOwner()->getNumResults() == 1 &&
                               totals.contains(use.getOwner()->getResult(0)));
  };
  if (!totals.contains(yielded->get()) ||
      !llvm::all_of(totals, [&](Value total) {
        return llvm::all_of(total.getUses(), staysInSum);
      }))
    return;

  // From -0.0, which changes no sum, the same ops give the term alone.
  LaneBuilder b(&op.getBlock()->front());
  accumulator.replaceAllUsesWith(b.splat(accumulator, -0.0));
  b.setInsertionPoint(yielded->getOwner());
  yielded->set(b.apply<arith::AddFOp>(accumulator, yielded->get()));
}

namespace {
struct GatherTerms : logos::impl::GatherTermsPassBase<GatherTerms> {
  void runOnOperation() override {
    getOperation()->walk([](linalg::LinalgOp op) {
      if (isa<linalg::GenericOp, linalg::ReduceOp>(op) &&
          op.getNumReductionLoops() != 0)
        for (OpOperand &init : op.getDpsInitsMutable())
          gatherTerms(op, init);
    });
  }
};
} // namespace
