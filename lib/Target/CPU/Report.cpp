//===- Report.cpp - What the CPU target is about to run -------------------===//

#include "logos/Target/CPU/Report.h"

#include "logos/Target/CPU/Tiling.h"

#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// A contraction that has no Plan has only its types to go by: the digits that
/// its sums lack are K, and those of the weights that they keep are N.
static ContractionInfo describeUnplanned(ContractOp op, Tier tier) {
  auto count = [](const DigitSet &digits) {
    Count product(1);
    for (const Run &run : digits.runs())
      product *= run.count();
    return int64_t(std::min(product, Count(INT64_MAX)));
  };
  StreamType pairs = op.getInput().getType(), sums = op.getType();
  if (auto next =
          op->use_empty() ? nullptr : dyn_cast<AccumulateOp>(*op->user_begin()))
    sums = next.getType();
  DigitSet kept = sums.getFrame().digits();
  ContractionInfo info{.lhsType = llvm::to_string(pairs.getElementType()),
                       .resultType = llvm::to_string(sums.getElementType()),
                       .tier = tier};
  info.rhsType = info.lhsType;
  if (auto align = op.getInput().getDefiningOp<AlignOp>()) {
    TrfType weights = align.getWeights().getType();
    const Frame &frame = weights.getFrame();
    info.n = count(kept.intersect(DigitSet::of({frame.row, frame.element})));
    info.rhsType = llvm::to_string(weights.getElementType());
  }
  info.m = count(kept) / info.n;
  info.k =
      llvm::divideCeilSigned(count(pairs.getFrame().digits()), count(kept));
  return info;
}

Report cpu::describe(ModuleOp module) {
  Report report;
  llvm::raw_string_ostream os(report.explanation);
  DenseMap<Operation *, ContractionInfo> planned;
  PlanAnalysis analysis(module);
  for (auto [number, plan] : llvm::enumerate(analysis.getPlans())) {
    const TierInfo *tier = findTierFor(plan, module);
    if (!tier)
      continue;
    os << "plan " << number;
    if (auto place = plan.anchor->getLoc()->findInstanceOf<FileLineColLoc>())
      os << ", line " << place.getLine();
    os << "\n";
    plan.print(os);
    os << "  tier     " << stringifyEnum(tier->tier) << "\n";
    if (isTiled(plan))
      Tiling(plan, *tier, Caches::ofHost()).print(os);
    if (!plan.contraction)
      continue;
    auto [batch, m, n, k] = plan.getShape();
    planned[plan.contraction->op] = {
        batch,
        m,
        n,
        k,
        llvm::to_string(plan.input.storedType),
        llvm::to_string(plan.contraction->weights.storedType),
        llvm::to_string(plan.result.storedType),
        tier->tier};
  }
  module.walk([&](ContractOp op) {
    auto found = planned.find(op);
    report.contractions.push_back(
        found != planned.end() ? found->second
                               : describeUnplanned(op, getModuleTier(module)));
  });
  return report;
}
