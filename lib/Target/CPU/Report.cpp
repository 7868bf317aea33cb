//===- Report.cpp - What the CPU target is about to run -------------------===//

#include "logos/Target/CPU/Report.h"

#include "logos/Analysis/Dependence.h"
#include "logos/Target/CPU/Method.h"

#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The shape of a contraction that has no Plan, from the digits that its sides
/// depend on.
static ContractionInfo
describeUnplanned(ContractOp op, const Dependences &dependences, Tier tier) {
  auto count = [](const DigitSet &digits) {
    Count product(1);
    for (const Run &run : digits.runs())
      product *= run.count();
    return int64_t(std::min(product, Count(INT64_MAX)));
  };
  Operation *sum = isFusedContract(op) ? *op->user_begin() : op;
  auto align = op.getInput().getDefiningOp<AlignOp>();
  Value input = align ? align.getInput() : op.getInput();
  Value weights = align ? Value(align.getWeights()) : input;
  DigitSet kept = dependences.of(sum->getResult(0));
  DigitSet rows = kept.intersect(dependences.of(input));
  DigitSet columns = kept.intersect(dependences.of(weights));
  int64_t batch = count(rows.intersect(columns));
  return {batch,
          count(rows) / batch,
          count(columns) / batch,
          count(dependences.foldedBy(sum)),
          llvm::to_string(typeOf(input).getElementType()),
          llvm::to_string(typeOf(weights).getElementType()),
          llvm::to_string(op.getType().getElementType()),
          tier};
}

Report cpu::describe(ModuleOp module) {
  Report report;
  llvm::raw_string_ostream os(report.explanation);
  DenseMap<Operation *, ContractionInfo> planned;
  PlanAnalysis analysis(module);
  for (auto [number, plan] : llvm::enumerate(analysis.getPlans())) {
    std::optional<Machine> machine = Machine::of(plan, module);
    if (!machine)
      continue;
    Tier tier = machine->tier.tier;
    plan.printHeading(os, number);
    plan.print(os);
    os << "  tier     " << stringifyEnum(tier) << "\n";
    Method method = chooseMethod(plan, *machine);
    if (const auto *tiling = std::get_if<Tiling>(&method))
      tiling->print(os);
    if (const auto *scanning = std::get_if<Scanning>(&method))
      scanning->print(os);
    if (Work work = getWork(method); work.threads > 1)
      os << "  threads  " << work.threads << ", sharing " << work.chunks
         << " chunks\n";
    else if (machine->threads > 1)
      os << "  threads  1: too little work to share\n";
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
        tier};
  }
  FailureOr<Dependences> dependences = failure();
  module.walk([&](ContractOp op) {
    if (auto found = planned.find(op); found != planned.end())
      return report.contractions.push_back(found->second);
    if (failed(dependences))
      dependences = Dependences::compute(module);
    if (succeeded(dependences))
      report.contractions.push_back(
          describeUnplanned(op, *dependences, getModuleTier(module)));
  });
  return report;
}
