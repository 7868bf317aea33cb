//===- PlaceWork.cpp - Chooses the nests that the host computes -----------===//

#include "SplitOffHost.h"

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/Tensix/Passes.h"
#include "logos/Target/Tensix/Workload.h"
#include "logos/Transforms/Utils.h"

namespace logos::tensix {
#define GEN_PASS_DEF_PLACEWORKPASS
#include "logos/Target/Tensix/Passes.h.inc"
} // namespace logos::tensix

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using plan::NestOp;

static bool worksOnIntegers(ArrayRef<Plan::Stage> stages) {
  auto isInteger = [](Type type) {
    return type.isIntOrIndex() && !type.isInteger(1);
  };
  for (const Plan::Stage &stage : stages)
    if (const auto *map = std::get_if<Plan::Map>(&stage))
      for (Operation &op : map->body->without_terminator())
        if (!isScalarComputation(&op) ||
            llvm::any_of(op.getOperandTypes(), isInteger) ||
            llvm::any_of(op.getResultTypes(), isInteger))
          return true;
  return false;
}

static bool isForHost(const Plan &plan) {
  return (llvm::any_of(plan.getOperands(), isForeign) ||
          isForeign(&plan.result) || worksOnIntegers(plan.stages)) &&
         !runsOnDevice(plan);
}

/// The type that a Plan folds, or null.
static Type getFoldedType(const Plan &plan) {
  if (plan.contraction)
    return plan::getWorkingType(plan.input.storedType);
  const Plan::Stage *reduce = plan.getReduce();
  return reduce ? std::get<Plan::Reduce>(*reduce).identity.getType() : Type();
}

namespace {
class Placer {
public:
  void visit(Operation *op) {
    if (auto nest = dyn_cast<NestOp>(op))
      return place(nest);
    auto update = dyn_cast<plan::UpdateOp>(op);
    if (update && !update.getDestination() && update.getLimits().empty() &&
        update.getType().getElementType().isInteger())
      leaveToHost(op);
  }

private:
  void leaveToHost(Operation *op) {
    op->setDiscardableAttr(plan::kOnHostAttr, UnitAttr::get(op->getContext()));
  }

  bool isOnDevice(Value value) const {
    auto nest = value ? stripReshapes(value).getDefiningOp<NestOp>() : nullptr;
    return nest && !nest->hasAttr(plan::kOnHostAttr);
  }

  /// Whether a map only carries on from integers, as masks and positions do.
  bool followsIntegers(const Plan &plan) const {
    bool follows = false;
    for (const Plan::Operand *operand : plan.getOperands()) {
      if (operand->isTable && isa<FloatType>(operand->storedType))
        return false;
      bool isOfIntegers = isForeign(operand) ||
                          fromIntegers.contains(stripReshapes(operand->value));
      if (!isOfIntegers && !operand->changesRarely())
        return false;
      follows |= isOfIntegers;
    }
    return follows;
  }

  void place(NestOp nest) {
    Plan plan = Plan::of(nest);
    Type folded = getFoldedType(plan);
    // These are refused later, or else run on the device as they are.
    if (plan.isLimited() || plan.isShifted() ||
        (folded && !folded.isF32() && (plan.contraction || folded.isFloat())))
      return;
    if (!folded && !isOnDevice(plan.destination) && followsIntegers(plan)) {
      fromIntegers.insert(nest);
      return leaveToHost(nest);
    }
    if (plan.moves() && !isOnDevice(plan.input.value) &&
        !isOnDevice(plan.destination))
      return leaveToHost(nest);
    if (!isForHost(plan))
      return;
    if (folded ? folded.isInteger()
               : isForeign(&plan.result) ||
                     llvm::all_of(plan.getOperands(), isForeign))
      return leaveToHost(nest);

    size_t before = hoisted.size();
    NestOp rest = hoistForeignWork(nest, hoisted);
    for (NestOp made : llvm::drop_begin(hoisted, before))
      leaveToHost(made);
    plan = Plan::of(rest);
    if (!isForHost(plan))
      return;
    if (!folded)
      return leaveToHost(rest);
    splitFold(plan);
  }

  /// The fold itself stays on the device.
  void splitFold(const Plan &plan) {
    const Plan::Stage *reduce = plan.getReduce();
    bool isBefore =
        reduce && worksOnIntegers(ArrayRef(plan.stages.data(), reduce));
    if (isBefore || isForeign(&plan.result) || worksOnIntegers(plan.stages))
      for (NestOp part : splitAtFold(cast<NestOp>(plan.anchor), isBefore))
        place(part);
  }

  SmallVector<NestOp> hoisted;
  DenseSet<Value> fromIntegers;
};

struct PlaceWork : tensix::impl::PlaceWorkPassBase<PlaceWork> {
  void runOnOperation() override {
    Placer placer;
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      for (Block &block : function.getFunctionBody())
        for (Operation &op : llvm::make_early_inc_range(block))
          placer.visit(&op);
  }
};
} // namespace
