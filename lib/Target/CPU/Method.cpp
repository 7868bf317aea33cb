//===- Method.cpp - Which kind of kernel runs a Plan ----------------------===//

#include "logos/Target/CPU/Method.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The loop along which the fewest loads and stores move the most elements,
/// and those for each element. Rows are reduced as a row kernel reduces them.
static std::pair<Dimension, double> chooseLanes(const Plan &plan,
                                                int64_t lanes) {
  SmallVector<const Plan::Operand *> operands = plan.getOperands();
  llvm::erase_if(operands, [](const Plan::Operand *x) { return !x->value; });
  if (!plan.folds())
    operands.push_back(&plan.result);
  Dimension best;
  auto leastCost = double(operands.size());
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    int64_t width = std::min(loop.extent, lanes), accesses = 0;
    for (const Plan::Operand *operand : operands)
      accesses += operand->strides[index] <= 1 ? 1 : width;
    if (double cost = double(accesses) / double(width);
        cost <= leastCost || (loop.folded && plan.reducesRows())) {
      leastCost = cost;
      best = Dimension::of(plan, index);
    }
  }
  return {best, leastCost};
}

Traversal::Traversal(const Plan &plan, const Machine &machine)
    : width(machine.tier.lanes) {
  double cycles = 0;
  std::tie(lanes, cycles) = chooseLanes(plan, width);
  for (const Plan::Stage &stage : plan.stages)
    if (const auto *map = std::get_if<Plan::Map>(&stage))
      cycles += double(map->body->getOperations().size()) / double(width);
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    cycles *= double(loop.extent);
    if (index != lanes.loop)
      (loop.folded ? folded : kept).push_back(Dimension::of(plan, index));
  }
  if (plan.folds())
    width = kFoldWidth;
  // A copy of narrow elements still fills a register.
  unsigned bits = plan.result.storedType.getIntOrFloatBitWidth();
  if (plan.moves() && plan.input.widenings.empty() && bits >= 8 && bits < 32 &&
      lanes.strideIn(plan.input) == 1 && lanes.strideIn(plan.result) == 1)
    width *= 32 / bits;

  int64_t units = 1;
  if (machine.getThreadsFor(cycles) > 1 && !kept.empty()) {
    auto *longest = std::ranges::max_element(kept, {}, &Dimension::extent);
    std::rotate(kept.begin(), longest, longest + 1);
  }
  if (!kept.empty())
    units = kept.front().extent;
  if (lanes.loop && !lanes.limit && !plan.loops[*lanes.loop].folded &&
      units < 4 * machine.threads && lanes.extent / width > units) {
    sharesLanes = true;
    units = lanes.extent / width;
  }
  split = machine.split(units, cycles, plan.isLimited());
}

/// The view of a contraction whose columns are made from codes, if there is
/// one.
static std::optional<std::pair<Factors, Dequantization>>
findCodes(const Plan &plan) {
  Factors given(plan);
  if (given.findDepthwise())
    return std::nullopt;
  for (const Factors &factors : {given, given.transpose()})
    if (std::optional<Dequantization> codes =
            factors.hasLimitedColumns() ? std::nullopt
                                        : Dequantization::match(factors);
        codes &&
        (factors.columns.changesRarely() || !factors.rows.changesRarely()))
      return std::pair(factors, std::move(*codes));
  return std::nullopt;
}

static bool shareKernel(const Plan &a, const Plan &b) {
  Operation *parent = a.anchor->getParentOp();
  return isa<plan::KernelOp>(parent) && parent == b.anchor->getParentOp();
}

bool cpu::keepsCodes(plan::KernelOp kernel) {
  auto nests = llvm::to_vector(kernel.getOps<plan::NestOp>());
  if (nests.size() != 2 || !nests[0]->hasOneUse() || !nests[1].getProduct())
    return false;
  auto codes = findCodes(Plan::of(nests[1]));
  return codes && codes->second.plan.anchor == nests[0];
}

static std::optional<Tiling> tileCodes(const Plan &plan,
                                       const Machine &machine) {
  auto found = findCodes(plan);
  if (!found)
    return std::nullopt;
  auto &[factors, codes] = *found;
  bool isFixed = factors.columns.changesRarely();
  factors.widensBfloats = true;
  if (!shareKernel(plan, codes.plan))
    return Tiling(plan, factors, machine, isFixed);
  factors.columns.storedType = Float32Type::get(plan.anchor->getContext());
  factors.columns.widenings.clear();
  return Tiling(plan, factors, machine, isFixed, std::move(codes));
}

/// Tiles take a limit on K only where it is one loop, of single floats.
static bool canTile(const Factors &f) {
  return !f.hasLimitedK() ||
         (f.kLoops.size() == 1 && isa<FloatType>(f.rows.storedType));
}

static std::optional<Factors> findScan(const Factors &given,
                                       const TierInfo &tier) {
  for (const Factors &factors : {given, given.transpose()})
    if (Scanning::suits(factors, tier))
      return factors;
  return std::nullopt;
}

Order cpu::chooseOrder(const Plan &plan, const TierInfo &tier) {
  Factors given(plan);
  if (!canTile(given))
    return Order::Lanes;
  // With a stationary side or a limit, one row must be summed as many are.
  if (plan.contraction->knobs.order == Order::Ascending || plan.isLimited() ||
      isa<plan::KernelOp>(plan.anchor->getParentOp()) ||
      given.rows.changesRarely() || given.columns.changesRarely() ||
      findCodes(plan))
    return Order::Ascending;
  if (findScan(given, tier))
    return Order::Lanes;
  Factors wide = given.n.extent == 1 ? given.transpose() : given;
  bool tiles =
      wide.m.extent > 1 || wide.product != Product::Mul ||
      (wide.n.strideIn(wide.columns) == 1 && wide.n.extent >= tier.lanes);
  return tiles ? Order::Ascending : Order::Lanes;
}

Method cpu::chooseMethod(const Plan &plan, const Machine &machine) {
  if (!plan.contraction)
    return Traversal(plan, machine);
  Factors given(plan);
  if (chooseOrder(plan, machine.tier) == Order::Lanes) {
    std::optional<Factors> scan =
        plan.isLimited() ? std::nullopt : findScan(given, machine.tier);
    return scan ? Method(Scanning(*scan, machine)) : Traversal(plan, machine);
  }
  if (std::optional<Factors> depthwise = given.findDepthwise()) {
    // Integer sums are exact in any order, and dot instructions do not suit.
    if (!isa<FloatType>(given.rows.storedType))
      return Traversal(plan, machine);
    return Tiling(plan, *depthwise, machine, given.columns.changesRarely());
  }
  if (std::optional<Tiling> tiling = tileCodes(plan, machine))
    return *tiling;
  bool rowsAreFixed = given.rows.changesRarely(),
       columnsAreFixed = given.columns.changesRarely();
  bool transposes = !columnsAreFixed && (rowsAreFixed || given.n.extent == 1);
  given.widensBfloats = given.hasLimitedK();
  return Tiling(plan, transposes ? given.transpose() : given, machine,
                rowsAreFixed || columnsAreFixed);
}

std::pair<Plan, Method> cpu::chooseMethod(Operation *op,
                                          const Machine &machine) {
  auto kernel = dyn_cast<plan::KernelOp>(op);
  if (std::optional<ScaledProduct> scaled =
          kernel ? ScaledProduct::match(kernel) : std::nullopt) {
    const Plan &plan = scaled->plan;
    return {plan, Tiling(plan, Factors(plan), machine,
                         plan.contraction->weights.changesRarely(),
                         std::nullopt, scaled)};
  }
  Plan plan = Plan::of(getLastNest(op));
  return {plan, chooseMethod(plan, machine)};
}

plan::NestOp cpu::getLastNest(Operation *op) {
  auto kernel = dyn_cast<plan::KernelOp>(op);
  return cast<plan::NestOp>(
      kernel ? kernel.getBody()->getTerminator()->getPrevNode() : op);
}

std::optional<Attention> cpu::matchAttention(plan::KernelOp kernel) {
  std::optional<Attention> attention = Attention::match(kernel);
  // Longer scores would go on in another accumulator.
  if (!attention || attention->scores.loops.back().extent > kContractionSpan ||
      attention->scores.getKnobs().tier != attention->output.getKnobs().tier)
    return std::nullopt;
  return attention;
}

Strips::Strips(const Attention &attention, const Machine &machine)
    : narrowWidth(machine.tier.lanes) {
  constexpr int64_t kUsualLanes = 16;
  const Dot &dot = machine.tier.floats;
  width =
      narrowWidth *
      std::min(dot.vectors, std::max<int64_t>(2, kUsualLanes / narrowWidth));
  sums = dot.rows * dot.vectors * narrowWidth;
  const RowShape &shape = attention.middle.shape;
  work.chunks =
      shape.rows / attention.groupRows * divideUp(attention.groupRows, width);
  int64_t depth =
      attention.scores.loops.back().extent + getAcross(attention.output).extent;
  double cycles = double(work.chunks) * double(shape.columns) *
                  double(depth * width) / double(2 * narrowWidth);
  work.threads = std::min(machine.getThreadsFor(cycles), work.chunks);
}

Work cpu::getWork(const Method &method) {
  if (const auto *tiling = std::get_if<Tiling>(&method))
    return tiling->work;
  if (const auto *scanning = std::get_if<Scanning>(&method))
    return scanning->split;
  return std::get<Traversal>(method).split;
}

Split cpu::splitRows(const RowKernel &kernel, const Machine &machine) {
  // A reduction ends in a run of steps that each wait for the last.
  constexpr double kFoldCycles = 40;
  auto vectors = double(divideUp(kernel.shape.columns, machine.tier.lanes));
  double cycles = 0;
  // An op costs about a cycle, and so do the loads and stores that go with it.
  for (const RowPlan &member : kernel.members)
    cycles += double(2 * member.getMapOps().size() + 1) *
                  (member.columns.loop ? vectors : 1) +
              (member.folds() ? kFoldCycles : 0);
  return machine.split(kernel.shape.rows, cycles * double(kernel.shape.rows),
                       !kernel.shape.rowLimits.empty());
}
