//===- Plans.cpp - The Plans that Tensix runs -----------------------------===//

#include "logos/Target/Tensix/Workload.h"

using namespace mlir;
using namespace logos;

/// Keeps only the loops that satisfy `keep`.
static void filterLoops(Plan &plan, function_ref<bool(size_t)> keep) {
  SmallVector<Plan::Operand *> operands = plan.getOperands();
  operands.push_back(&plan.result);
  for (size_t loop = plan.loops.size(); loop-- > 0;) {
    if (keep(loop))
      continue;
    plan.loops.erase(&plan.loops[loop]);
    for (Plan::Operand *operand : operands)
      operand->strides.erase(&operand->strides[loop]);
  }
}

/// A Plan takes a sum over a product's rows or columns for more of K. Here that
/// would repeat the other side in DRAM, and round otherwise than the product
/// alone does. So the product is stored, and then reduced.
static void appendSplit(const Plan &plan, std::vector<Plan> &plans) {
  auto isInK = [&](size_t loop) {
    return plan.loops[loop].folded && plan.input.strides[loop] != 0 &&
           plan.contraction->weights.strides[loop] != 0;
  };
  auto sumsProduct = [&](size_t loop) {
    return plan.loops[loop].folded && !isInK(loop);
  };
  if (!plan.contraction || !isa<FloatType>(plan.input.storedType) ||
      llvm::none_of(llvm::seq(plan.loops.size()), sumsProduct))
    return plans.push_back(plan);

  Plan product = plan, reduction = plan;
  Type sumType = Float32Type::get(plan.anchor->getContext());
  product.stages.clear();
  product.result = {plan.contraction->op->getResult(0), sumType,
                    SmallVector<int64_t>(plan.loops.size())};
  int64_t count = 1;
  for (size_t loop = plan.loops.size(); loop-- > 0;) {
    product.loops[loop].folded = isInK(loop);
    if (!isInK(loop))
      product.result.strides[loop] =
          std::exchange(count, count * plan.loops[loop].extent);
  }
  product.resultType = RankedTensorType::get(count, sumType);
  plans.push_back(product);

  reduction.contraction.reset();
  reduction.input = product.result;
  reduction.stages.insert(reduction.stages.begin(), Plan::Reduce());
  filterLoops(reduction, [&](size_t loop) { return !isInK(loop); });
  plans.push_back(reduction);
}

FailureOr<std::vector<Plan>> tensix::getPlans(Operation *root) {
  PlanAnalysis analysis(root);
  if (!analysis.getRefusals().empty()) {
    const auto &[op, reason] = analysis.getRefusals().front();
    return op->emitOpError("cannot run on Tensix: ") << reason;
  }
  std::vector<Plan> plans;
  for (const Plan &plan : analysis.getPlans())
    appendSplit(plan, plans);
  return plans;
}
