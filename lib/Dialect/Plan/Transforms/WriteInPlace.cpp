//===- WriteInPlace.cpp - Results that go straight to their destination ---===//

#include "Fuse.h"

#include "logos/Analysis/Loops.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

static SmallVector<Value> listKeptLimits(const Plan &plan) {
  SmallVector<Value> limits;
  for (const Plan::Loop &loop : plan.loops)
    if (loop.limit && !loop.folded)
      limits.push_back(loop.limit);
  return limits;
}

/// The Plan that writes to where `copy` puts its result, if there is one.
static std::optional<Plan> redirect(const Plan &source, const Plan &copy) {
  // Work on weights is done once, unless it has to wait for its destination.
  if (!source.writesAll() || source.isShifted() || copy.isShifted() ||
      listKeptLimits(source) != listKeptLimits(copy) ||
      source.result.storedType != copy.result.storedType ||
      llvm::all_of(source.getOperands(),
                   std::mem_fn(&Plan::Operand::changesRarely)))
    return std::nullopt;
  Plan direct = source;
  std::optional<LoopMap> map = follow(
      direct, direct.result, {.loops = copy.loops, .result = copy.input});
  if (!map)
    return std::nullopt;
  direct.result = map->apply(copy.result);
  direct.resultType = copy.resultType;
  direct.destination = copy.destination;
  normalizeLoops(direct);
  nameLoops(direct);
  if (source.contraction && !sumsAscending(source) &&
      !sumsAlike(source, direct))
    return std::nullopt;
  return direct;
}

/// Whether `destination` exists before `op`, or has been moved there.
static bool makeAvailable(Value destination, Operation *op) {
  Operation *maker = destination ? destination.getDefiningOp() : nullptr;
  if (!maker || maker->getBlock() != op->getBlock() ||
      maker->isBeforeInBlock(op))
    return true;
  if (isa<tensor::SplatOp>(maker)
          ? !makeAvailable(maker->getOperand(0), op) ||
                maker->getNumOperands() != 1
          : maker->getNumOperands() != 0 || maker->getNumRegions() != 0 ||
                !isPure(maker))
    return false;
  maker->moveBefore(op);
  return true;
}

/// To read such a tensor any later could take a copy of all of it.
static bool mayBeUpdated(Value tensor) {
  return llvm::any_of(tensor.getUses(), [](OpOperand &use) {
    return isDestination(use) || (getReshapeSource(use.getOwner()) &&
                                  mayBeUpdated(use.getOwner()->getResult(0)));
  });
}

void plan::writeInPlace(Operation *root) {
  for (NestOp nest : listLoneNests(root)) {
    Plan copy = Plan::of(nest);
    if (!copy.moves() || copy.writesAll() || !copy.input.widenings.empty() ||
        !coversTensor(copy, copy.input) ||
        llvm::is_contained(copy.input.strides, 0))
      continue;
    // A destination that something else reads would have to be copied.
    auto source = copy.input.value.getDefiningOp<NestOp>();
    if (!source || !source->hasOneUse() ||
        source->getBlock() != nest->getBlock() ||
        (copy.destination && !copy.destination.hasOneUse()))
      continue;
    std::optional<Plan> direct = redirect(Plan::of(source), copy);
    if (!direct)
      continue;
    // Contractions and assertions keep their order.
    bool stays = makeAvailable(copy.destination, source);
    if (!stays && (direct->contraction || !isMemoryEffectFree(source) ||
                   llvm::any_of(source.getInputs(), mayBeUpdated)))
      continue;
    replaceNest(OpBuilder(stays ? source : nest), nest, *direct);
    source.erase();
  }
}
