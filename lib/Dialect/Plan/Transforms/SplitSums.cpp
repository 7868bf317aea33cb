//===- SplitSums.cpp - A contraction as a sum of shorter ones -------------===//

#include "Fuse.h"

#include "logos/Analysis/Loops.h"

namespace logos::plan {
#define GEN_PASS_DEF_SPLITSUMSPASS
#include "logos/Dialect/Plan/Transforms/Passes.h.inc"
} // namespace logos::plan

using namespace mlir;
using namespace logos;
using namespace logos::plan;

static size_t countKeptLoops(const Plan &plan) {
  return llvm::count_if(plan.loops, std::not_fn(&Plan::Loop::folded));
}

int64_t plan::findSplits(const Plan &plan, int64_t wanted, int64_t unit) {
  ArrayRef<Plan::Loop> k =
      ArrayRef(plan.loops).drop_front(countKeptLoops(plan));
  if (k.empty() || k.front().limit)
    return 1;
  int64_t extent = k.front().extent, length = plan.getShape().k;
  for (int64_t parts = std::min(wanted, extent / 2); parts > 1; --parts)
    if (extent % parts == 0 && length / parts % unit == 0)
      return parts;
  return 1;
}

static int64_t getSplits(NestOp nest) {
  if (!nest.getProduct())
    return 1;
  Plan plan = Plan::of(nest);
  return findSplits(plan, plan.getKnobs().splits.value_or(1));
}

static void splitSum(NestOp nest, int64_t parts) {
  Plan whole = Plan::of(nest), partial = whole;
  size_t kept = countKeptLoops(whole);
  Type type = getAccumulatorType(whole.input.getType());
  partial.stages.clear();
  partial.destination = nullptr;
  partial.contraction->knobs.splits.reset();
  cutLoop(partial, kept, whole.loops[kept].extent / parts);
  partial.loops[kept].folded = false;
  // The parts lie furthest apart, so neighbouring sums stay neighbours.
  SmallVector<int64_t> strides = getDenseStrides(whole.loops);
  strides.insert(&strides[kept], whole.countWritten());
  partial.result = {.storedType = type, .strides = strides};
  partial.resultType = RankedTensorType::get(partial.countWritten(), type);
  nameLoops(partial);
  OpBuilder b(nest);
  Value sums = partial.build(b, nest.getLoc());

  whole.stages.insert(
      whole.stages.begin(),
      Plan::Reduce::get(toArithKind(ReduceKind::Add, type), type,
                        {.schedule = whole.getKnobs().schedule, .writers = 1}));
  whole.contraction.reset();
  selectLoops(whole, llvm::to_vector(llvm::seq(kept + 1)));
  whole.loops.back().extent = parts;
  whole.input = Plan::Operand::of(sums, ArrayRef(strides).take_front(kept + 1));
  nameLoops(whole);
  replaceNest(b, nest, whole);
}

namespace {
struct SplitSums : plan::impl::SplitSumsPassBase<SplitSums> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    splitKernels(module, [](KernelOp kernel) {
      return llvm::all_of(kernel.getOps<NestOp>(),
                          [](NestOp nest) { return getSplits(nest) == 1; });
    });
    bool hasSplit = false;
    for (NestOp nest : listLoneNests(module)) {
      if (int64_t parts = getSplits(nest); parts > 1) {
        splitSum(nest, parts);
        hasSplit = true;
      }
    }
    if (hasSplit)
      groupCodes(module);
  }
};
} // namespace
