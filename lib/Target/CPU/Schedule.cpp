//===- Schedule.cpp - The kernel for each of a module's Plans -------------===//

#include "logos/Target/CPU/Schedule.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

using Sources = DenseMap<Value, const Plan *>;

/// The tiling that dequantises one side of `plan` itself, if there is one.
static std::optional<Tiling> tileCodes(const Plan &plan, const Machine &machine,
                                       const Sources &sources) {
  if (!plan.contraction)
    return std::nullopt;
  Factors given(plan);
  for (Factors factors : {given, given.transpose()}) {
    const Plan *source = sources.lookup(factors.columns.value);
    if (!source)
      continue;
    bool isFixed = factors.columns.changesRarely();
    std::optional<Dequantization> codes =
        Dequantization::match(*source, factors);
    if (!codes || (!isFixed && factors.rows.changesRarely()))
      continue;
    factors.columns.storedType = Float32Type::get(plan.anchor->getContext());
    factors.columns.widenings.clear();
    return Tiling(plan, factors, machine, isFixed, std::move(codes));
  }
  return std::nullopt;
}

std::optional<std::vector<ScheduledPlan>>
cpu::schedulePlans(ArrayRef<Plan> plans, ModuleOp module) {
  std::vector<ScheduledPlan> schedule;
  Sources sources;
  // How often Plans read each value, and how often as codes.
  DenseMap<Value, int64_t> reads, readsAsCodes;
  for (const Plan &plan : plans) {
    std::optional<Machine> machine = Machine::of(plan, module);
    if (!machine)
      return std::nullopt;
    std::optional<Tiling> tiling = tileCodes(plan, *machine, sources);
    if (tiling)
      ++readsAsCodes[tiling->columns.value];
    for (const Plan::Operand *operand : plan.getOperands())
      ++reads[operand->value];
    schedule.push_back(
        {plan, *machine, tiling ? *tiling : chooseMethod(plan, *machine)});
    sources[plan.result.value] = &plan;
  }

  for (ScheduledPlan &step : schedule) {
    Value result = step.plan.result.value;
    if (readsAsCodes.contains(result) &&
        readsAsCodes[result] == reads[result] &&
        llvm::all_of(result.getUsers(), [](Operation *user) {
          return isa_and_present<LogosDialect>(user->getDialect());
        }))
      step.method.reset();
  }
  return schedule;
}
