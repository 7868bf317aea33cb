//===- SplitSums.cpp - Sums of a product's rows, as reductions ------------===//
//
// A nest takes a sum over a product's rows or columns for more of K. On Tensix
// that would repeat the other side in DRAM, and round otherwise than the
// product alone does. So the product is stored, and then reduced.
//
//===----------------------------------------------------------------------===//

#include "logos/Analysis/Loops.h"
#include "logos/Target/Tensix/Passes.h"

namespace logos::tensix {
#define GEN_PASS_DEF_SPLITSUMSPASS
#include "logos/Target/Tensix/Passes.h.inc"
} // namespace logos::tensix

using namespace mlir;
using namespace logos;

static void splitSum(const Plan &plan) {
  // The product folds only the loops that both sides walk.
  SmallVector<size_t> kept, folded;
  Plan product = plan;
  for (auto [index, loop] : llvm::enumerate(product.loops)) {
    loop.folded &= plan.input.strides[index] != 0 &&
                   plan.contraction->weights.strides[index] != 0;
    (loop.folded ? folded : kept).push_back(index);
  }
  if (product.countWritten() == plan.countWritten())
    return;

  IRRewriter b(plan.anchor);
  Location loc = plan.anchor->getLoc();
  SmallVector<int64_t> strides = getDenseStrides(product.loops);
  product.stages.clear();
  product.destination = nullptr;
  product.result = {.storedType = b.getF32Type(), .strides = strides};
  product.resultType =
      RankedTensorType::get(product.countWritten(), b.getF32Type());
  selectLoops(product, llvm::to_vector(llvm::concat<size_t>(kept, folded)));

  Plan reduction = plan;
  reduction.contraction.reset();
  reduction.input = Plan::Operand::of(product.build(b, loc), strides);
  reduction.stages.insert(
      reduction.stages.begin(),
      Plan::Reduce::get(arith::AtomicRMWKind::addf, b.getF32Type()));
  selectLoops(reduction, kept);
  b.replaceOp(plan.anchor, reduction.build(b, loc));
}

namespace {
struct SplitSums : tensix::impl::SplitSumsPassBase<SplitSums> {
  void runOnOperation() override {
    getOperation().walk([](plan::NestOp nest) {
      Plan plan = Plan::of(nest);
      if (plan.contraction && isa<FloatType>(plan.input.storedType))
        splitSum(plan);
    });
  }
};
} // namespace
