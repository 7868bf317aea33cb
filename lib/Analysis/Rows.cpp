//===- Rows.cpp - Nests that run together, a row at a time ----------------===//

#include "logos/Analysis/Rows.h"

#include "logos/Analysis/Loops.h"

using namespace mlir;
using namespace logos;

static int64_t countIterations(const Plan &plan) {
  int64_t iterations = 1;
  for (const Plan::Loop &loop : plan.loops)
    iterations *= loop.extent;
  return iterations;
}

RowShape RowShape::of(const Plan &plan) {
  if (plan.loops.empty())
    return {};
  // A map's loops have merged, so only its result's shape tells where rows end.
  int64_t columns = plan.loops.back().extent, last = 1;
  for (int64_t extent : plan.resultType.getShape())
    last = extent == 1 ? last : extent;
  if (!plan.folds() && !plan.loops.back().limit && columns % last == 0)
    columns = last;
  RowShape shape{countIterations(plan) / columns, columns};
  shape.readLimits(plan);
  return shape;
}

void RowShape::readLimits(const Plan &plan) {
  bool isWide = countIterations(plan) != rows;
  rowLimits.clear();
  int64_t inner = 1;
  for (const Plan::Loop &loop : llvm::reverse(plan.loops)) {
    if (isWide && inner == 1)
      columnLimit = loop.limit;
    else if (loop.limit)
      rowLimits.emplace_back(loop.limit, loop.extent,
                             isWide ? inner / columns : inner);
    inner *= loop.extent;
  }
}

bool RowPlan::walksInOrder(const Operand &operand) const {
  SmallVector<Loop> all = loops;
  for (Loop &loop : all)
    loop.folded = false;
  return operand.offset == 0 && operand.strides == getDenseStrides(all);
}

SmallVector<Dimension> RowPlan::getRowLoops() const {
  SmallVector<Dimension> dimensions;
  for (auto [index, loop] : llvm::enumerate(loops))
    if (index != columns.loop)
      dimensions.push_back(Dimension::of(*this, index));
  return dimensions;
}

/// Whether each row of `member` walks its own row of a dense tensor, which is
/// `wide` or has one element in each row.
static bool walksOwnRow(const RowPlan &member, const Plan::Operand &operand,
                        bool wide) {
  if (wide)
    return member.columns.loop && member.walksInOrder(operand);
  SmallVector<Plan::Loop> loops = member.loops;
  if (member.columns.loop)
    loops.back().folded = true;
  return operand.offset == 0 && operand.strides == getDenseStrides(loops);
}

/// Cuts the loops so that the last is the columns, or there are just the rows.
static bool cutToShape(RowPlan &member, const RowShape &shape) {
  int64_t iterations = countIterations(member);
  if (iterations == shape.rows)
    return !member.folds();
  if (iterations != shape.rows * shape.columns)
    return false;
  int64_t last = member.loops.back().extent;
  if (last != shape.columns && (member.folds() || member.loops.back().limit ||
                                last % shape.columns != 0))
    return false;
  if (last != shape.columns)
    cutLoop(member, member.loops.size() - 1, shape.columns);
  member.columns = Dimension::of(member, member.loops.size() - 1);
  return true;
}

std::optional<RowPlan> RowPlan::fit(const Plan &plan, const RowShape &shape,
                                    FindProducer findProducer) {
  if ((plan.folds() && !plan.reducesRows()) || plan.resultHasPadding() ||
      plan.isShifted() ||
      (plan.destination && findProducer(plan.destination)) ||
      llvm::any_of(plan.getMapOps(),
                   [](Operation *op) { return op->getNumResults() > 1; }))
    return std::nullopt;

  RowPlan member{plan};
  // A map that also transposes runs in the order of the rows that it reads.
  for (const Operand *operand : member.getOperands())
    if (const RowPlan *producer = findProducer(operand->value);
        producer && producer->hasWideResult() && !member.folds())
      normalizeLoops(member, Operand(*operand));
  if (!cutToShape(member, shape))
    return std::nullopt;
  RowShape own = shape;
  own.readLimits(member);
  if (own != shape)
    return std::nullopt;

  for (const Operand *operand : member.getOperands()) {
    const RowPlan *producer = findProducer(operand->value);
    if (!producer)
      continue;
    bool wide = producer->hasWideResult();
    if (operand->isTable || !producer->writesAll() ||
        operand->storedType.getIntOrFloatBitWidth() !=
            producer->result.storedType.getIntOrFloatBitWidth() ||
        !walksOwnRow(*producer, producer->result, wide) ||
        !walksOwnRow(member, *operand, wide))
      return std::nullopt;
  }
  return member;
}

const RowPlan *RowKernel::findProducer(Value tensor) const {
  const auto *found = llvm::find_if(members, [&](const RowPlan &member) {
    return member.result.value == tensor;
  });
  return found == members.end() ? nullptr : found;
}

std::optional<RowKernel> RowKernel::match(plan::KernelOp op) {
  if (!op.getRows())
    return std::nullopt;
  std::optional<RowKernel> kernel =
      match(llvm::map_to_vector<0>(op.getOps<plan::NestOp>(), Plan::of),
            int64_t(*op.getRows()));
  if (kernel)
    kernel->op = op;
  return kernel;
}

std::optional<RowKernel> RowKernel::match(ArrayRef<Plan> plans, int64_t rows) {
  const Plan &widest = *std::ranges::max_element(plans, {}, countIterations);
  RowKernel kernel{.shape = {rows, countIterations(widest) / rows}};
  kernel.shape.readLimits(widest);
  for (const Plan &plan : plans) {
    std::optional<RowPlan> member =
        RowPlan::fit(plan, kernel.shape,
                     [&](Value tensor) { return kernel.findProducer(tensor); });
    if (!member)
      return std::nullopt;
    kernel.members.push_back(std::move(*member));
  }
  return kernel;
}
