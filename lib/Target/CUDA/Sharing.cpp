//===- Sharing.cpp - Which kernel runs a Plan, and with what knobs --------===//

#include "logos/Target/CUDA/Sharing.h"

#include "logos/Dialect/Plan/Transforms/Passes.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

/// The writers of a fold whose length may change from call to call.
constexpr int64_t kSteadyWriters = 4;
/// A writer takes at least so many steps.
constexpr int64_t kLeastSteps = 4, kMostWriters = 16;

static int64_t countColumns(const Plan &plan) {
  Plan::Shape shape = plan.getShape();
  return swapsSides(plan) ? shape.m : shape.n;
}

/// Only sums may be reassociated, so a product of floats keeps its order.
static bool multipliesFloats(const Plan &plan) {
  const Plan::Stage *reduce = plan.getReduce();
  return reduce &&
         std::get<Plan::Reduce>(*reduce).combiner == arith::AtomicRMWKind::mulf;
}

bool cuda::lacksAccumulator(const Plan &plan) {
  const Plan::Stage *stage = plan.getReduce();
  if (!stage)
    return false;
  // A sum from -0.0 can take the accumulator of one from +0.0, which starts
  // from its first partial.
  const auto &reduce = std::get<Plan::Reduce>(*stage);
  return !Plan::Reduce::get(reduce.combiner, reduce.identity.getType())
              .isOfChain();
}

static plan::NestOp getFirstNest(const Plan &plan) {
  auto kernel = dyn_cast<plan::KernelOp>(plan.anchor->getParentOp());
  return kernel && kernel.getRows() ? *kernel.getOps<plan::NestOp>().begin()
                                    : nullptr;
}

bool cuda::isInAttention(const Plan &plan) {
  plan::NestOp first = getFirstNest(plan);
  return first && first.getProduct();
}

static bool suitsOneThread(const Plan &plan) {
  return Span::folded(plan).size <= kReductionRun || multipliesFloats(plan) ||
         lacksAccumulator(plan);
}

KernelKind cuda::getKernelKind(const Plan &plan, Sharing sharing) {
  if (plan.contraction && countColumns(plan) > 1)
    return KernelKind::Product;
  return sharing.writers == 1 && suitsOneThread(plan) ? KernelKind::Map
                                                      : KernelKind::Reduction;
}

/// Enough warps to fill the device, as long as each has a few steps to take.
static int64_t chooseWriters(const Plan &plan) {
  constexpr int64_t kWarpsToFill = 2048;
  Span k = Span::folded(plan);
  if (multipliesFloats(plan))
    return 1;
  if (k.isLimited() || isInAttention(plan))
    return kSteadyWriters;
  int64_t steps = k.size / (kReductionRun * kWarpSize),
          wanted = kMostWriters / 2;
  if (getKernelKind(plan, {}) == KernelKind::Product) {
    Tiling tiling(plan, {});
    steps = tiling.steps();
    // The most leave few registers for a tall box, and are for narrow outputs.
    int64_t fragments = tiling.columns.fragments();
    if (!tiling.columns.lines.isLimited())
      wanted = fragments < kMultiprocessors / 2
                   ? kMostWriters
                   : std::min<int64_t>(
                         wanted, llvm::PowerOf2Ceil(llvm::divideCeilSigned(
                                     kWarpsToFill, fragments)));
  }
  int64_t allowed = llvm::bit_floor(uint64_t(steps / kLeastSteps));
  return std::clamp<int64_t>(allowed, 1, wanted);
}

Sharing cuda::chooseSharing(const Plan &plan, const Knobs &knobs) {
  if (!plan.folds())
    return {};
  // One thread sums each score of attention. Other warps have nowhere to meet,
  // whatever the rest of the program asks for.
  bool isAlone = lacksAccumulator(plan) ||
                 (plan.contraction && getFirstNest(plan) == plan.anchor);
  return {knobs.schedule.value_or(Schedule::Slots),
          isAlone         ? 1
          : knobs.writers ? std::min(*knobs.writers, smem::kMaxWarps)
                          : chooseWriters(plan)};
}

int64_t cuda::chooseSplits(const Plan &plan, const Knobs &knobs) {
  constexpr int64_t kMostSplits = 1024, kMostByDefault = 64;
  if (!plan.contraction || isInAttention(plan))
    return 1;
  if (knobs.splits)
    return plan::findSplits(plan, std::min(*knobs.splits, kMostSplits));
  // A record that has writers and no splits says that there were none.
  if (knobs.writers || getKernelKind(plan, {}) != KernelKind::Product)
    return 1;
  Tiling tiling(plan, {});
  int64_t fragments = tiling.columns.fragments();
  if (fragments > kMultiprocessors / 4 || tiling.columns.lines.isLimited() ||
      tiling.k.isLimited())
    return 1;
  int64_t wanted = std::min({kMultiprocessors / fragments, kMostByDefault,
                             tiling.steps() / (kMostWriters * kLeastSteps)});
  // Parts of whole groups keep quantised weights narrow.
  return plan::findSplits(plan, wanted, /*unit=*/128);
}

std::optional<int64_t> cuda::countWarps(const RowKernel &rows) {
  std::optional<int64_t> warps;
  for (const RowPlan &member : rows.members) {
    Sharing sharing = getSharing(member);
    if (!member.folds() || (getKernelKind(member, sharing) == KernelKind::Map &&
                            !isInAttention(member)))
      continue;
    if (warps.value_or(sharing.writers) != sharing.writers)
      return std::nullopt;
    warps = sharing.writers;
  }
  return warps.value_or(1);
}
