//===- Method.cpp - Which kind of kernel runs a Plan ----------------------===//

#include "logos/Target/CPU/Method.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The loop along which the fewest loads and stores move the most elements,
/// and those for each element.
static std::pair<Dimension, double> chooseLanes(const Plan &plan,
                                                int64_t lanes) {
  SmallVector<const Plan::Operand *> operands = plan.getOperands();
  if (!plan.getReduce() && !plan.contraction)
    operands.push_back(&plan.result);
  Dimension best;
  auto leastCost = double(operands.size());
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    int64_t width = std::min(loop.extent, lanes), accesses = 0;
    for (const Plan::Operand *operand : operands)
      accesses += operand->strides[index] <= 1 ? 1 : width;
    if (double cost = double(accesses) / double(width); cost <= leastCost) {
      leastCost = cost;
      best = {index, loop.extent};
    }
  }
  return {best, leastCost};
}

Sweeping::Sweeping(const Plan &plan, const Machine &machine)
    : width(machine.tier.lanes) {
  double cycles = 0;
  std::tie(lanes, cycles) = chooseLanes(plan, width);
  for (const Plan::Stage &stage : plan.stages)
    if (const auto *map = std::get_if<Plan::Map>(&stage))
      cycles += double(map->body->getOperations().size()) / double(width);
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    cycles *= double(loop.extent);
    if (index != lanes.loop)
      (loop.folded ? folded : kept).push_back({index, loop.extent});
  }
  if (plan.getReduce() || plan.contraction)
    width = getFoldWidth(machine.tier);

  int64_t units = 1;
  if (machine.getThreadsFor(cycles) > 1 && !kept.empty()) {
    auto *longest = std::ranges::max_element(kept, {}, &Dimension::extent);
    std::rotate(kept.begin(), longest, longest + 1);
  }
  if (!kept.empty())
    units = kept.front().extent;
  if (lanes.loop && !plan.loops[*lanes.loop].folded &&
      units < 4 * machine.threads && lanes.extent / width > units) {
    sharesLanes = true;
    units = lanes.extent / width;
  }
  split = machine.split(units, cycles);
}

Method cpu::chooseMethod(const Plan &plan, const Machine &machine) {
  if (!plan.contraction)
    return Sweeping(plan, machine);
  Factors given(plan), transposed = given.transpose();
  bool rowsAreFixed = given.rows.changesRarely(),
       columnsAreFixed = given.columns.changesRarely();
  auto tile = [&](const Factors &factors) {
    return Tiling(plan, factors, machine, rowsAreFixed || columnsAreFixed);
  };

  // With a stationary side, one row must be summed in the same order as many.
  if (rowsAreFixed || columnsAreFixed)
    return tile(columnsAreFixed ? given : transposed);

  for (const Factors *factors : {&given, &transposed})
    if (Scanning::suits(*factors, machine.tier))
      return Scanning(*factors, machine);
  const Factors &wide = given.n.extent == 1 ? transposed : given;
  if (wide.m.extent > 1 || wide.product != Product::Mul ||
      (wide.n.strideIn(wide.columns) == 1 &&
       wide.n.extent >= machine.tier.lanes))
    return tile(wide);
  return Sweeping(plan, machine);
}

Work cpu::getWork(const Method &method) {
  if (const auto *tiling = std::get_if<Tiling>(&method))
    return tiling->work;
  if (const auto *scanning = std::get_if<Scanning>(&method))
    return scanning->split;
  return std::get<Sweeping>(method).split;
}

Split cpu::splitRows(const RowGroup &group, const Machine &machine) {
  // A reduction ends in a run of steps that each wait for the last.
  constexpr double foldCycles = 40;
  auto vectors = double(divideUp(group.shape.columns, machine.tier.lanes));
  double cycles = 0;
  for (const RowOp &member : group.members)
    cycles += double(member.body.size() + 1) *
                  (member.isWide(group.shape) ? vectors : 1) +
              (member.combiner ? foldCycles : 0);
  return machine.split(group.shape.rows, cycles * double(group.shape.rows));
}
