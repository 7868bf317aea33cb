//===- Shares.cpp - Tensors and nests that chips share out ----------------===//

#include "Shares.h"

#include "logos/Analysis/Loops.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

Division Division::evenly(int64_t parts, int64_t chips) {
  // Whole panels of columns are worth 3% more work for the busiest chip.
  constexpr int64_t kWidestPanel = 32;
  constexpr double kSlack = 1.03;
  auto most = [&](int64_t unit) {
    return double(llvm::divideCeilSigned(parts / unit, chips) * unit);
  };
  int64_t unit = kWidestPanel;
  while (parts % unit != 0 || most(unit) > kSlack * most(1))
    unit /= 2;

  Division division{parts};
  int64_t units = parts / unit, start = 0;
  for (int64_t rank : llvm::seq(chips)) {
    int64_t end = start + (units / chips + (rank < units % chips)) * unit;
    division.ranges.emplace_back(std::exchange(start, end), end);
  }
  return division;
}

int64_t Sharing::countOwn(int64_t count, const Cuts &cuts, int64_t rank) const {
  for (const Cut &cut : cuts)
    count = divisions[cut.division].getSize(rank, count);
  return count;
}

void Sharing::compact(Plan::Operand &access, const Cuts &cuts,
                      int64_t rank) const {
  for (auto [period, number] : cuts) {
    const Division &division = divisions[number];
    auto shrink = [&](int64_t &position) {
      position = position / period * division.getSize(rank, period) +
                 position % period;
    };
    llvm::for_each(access.strides, shrink);
    shrink(access.offset);
    access.offset -= division.getStart(rank, period);
  }
}

bool Sharing::restrict(Plan &plan, int64_t rank) const {
  const Share &share = *find(plan.result.value);
  int64_t count = countOwn(plan.resultType.getNumElements(), share.cuts, rank);
  if (count == 0)
    return false;
  SmallVector<size_t> loops = *findLoops(plan, plan.result, share.cuts);
  for (auto [loop, cut] : llvm::zip_equal(loops, share.cuts)) {
    const Division &division = divisions[cut.division];
    int64_t extent = plan.loops[loop].extent;
    narrowLoop(plan, loop, division.getStart(rank, extent),
               division.getSize(rank, extent));
  }
  for (auto [operand, isOwn] :
       llvm::zip_equal(plan.getOperands(), share.readsOwn))
    if (isOwn && !partialState.contains(operand->value))
      compact(*operand, find(operand->value)->cuts, rank);
  if (!share.isInPlace) {
    compact(plan.result, share.cuts, rank);
    plan.resultType = plan.resultType.clone(count);
  }
  return true;
}

void plan::narrowLoop(Plan &plan, size_t loop, int64_t start, int64_t size) {
  plan.loops[loop].extent = size;
  for (Plan::Operand *access : plan.getAccesses())
    access->offset += start * access->strides[loop];
}

/// Whether `loop` alone decides the part of the period that `access` is in.
static bool walksPeriod(const Plan &plan, const Plan::Operand &access,
                        size_t loop, int64_t period) {
  if (plan.loops[loop].folded || plan.loops[loop].limit ||
      access.strides[loop] * plan.loops[loop].extent != period)
    return false;
  int64_t reach = access.offset % period;
  for (auto [index, other] : llvm::enumerate(plan.loops))
    if (index != loop)
      reach += access.strides[index] % period * (other.extent - 1);
  return reach < access.strides[loop];
}

std::optional<SmallVector<size_t>>
plan::findLoops(Plan &plan, const Plan::Operand &access, const Cuts &cuts) {
  for (const Cut &cut : cuts) {
    for (size_t loop : llvm::seq(plan.loops.size())) {
      int64_t stride = access.strides[loop],
              span = stride * plan.loops[loop].extent;
      if (!plan.loops[loop].folded && !plan.loops[loop].limit &&
          stride < cut.period && cut.period < span &&
          cut.period % stride == 0 && span % cut.period == 0) {
        cutLoop(plan, loop, cut.period / stride);
        break;
      }
    }
  }
  SmallVector<size_t> loops;
  for (const Cut &cut : cuts) {
    auto all = llvm::seq(plan.loops.size());
    auto found = llvm::find_if(all, [&](size_t loop) {
      return walksPeriod(plan, access, loop, cut.period);
    });
    if (found == all.end())
      return std::nullopt;
    loops.push_back(*found);
  }
  return loops;
}

std::optional<Cuts> plan::findCuts(const Plan &plan,
                                   const Plan::Operand &access,
                                   ArrayRef<size_t> loops, const Cuts &cuts) {
  auto type = cast<ShapedType>(access.value.getType());
  if (countPacked(access.storedType, type) != 1)
    return std::nullopt;
  Cuts found;
  for (auto [loop, cut] : llvm::zip_equal(loops, cuts)) {
    int64_t period = access.strides[loop] * plan.loops[loop].extent;
    if (period == 0)
      continue;
    if (type.getNumElements() % period != 0 ||
        !walksPeriod(plan, access, loop, period))
      return std::nullopt;
    found.push_back({period, cut.division});
  }
  llvm::sort(found, std::greater());
  return found;
}

const Plan::Operand *plan::findWeights(const Plan &plan) {
  if (!plan.contraction)
    return nullptr;
  const Plan::Operand &second = plan.contraction->weights;
  bool isFirstFixed = plan.input.changesRarely();
  if (isFirstFixed != second.changesRarely())
    return isFirstFixed ? &plan.input : &second;
  if (isFirstFixed)
    return nullptr;
  Plan::Shape shape = plan.getShape();
  return shape.n == 1 && shape.m > 1 ? &plan.input : &second;
}
