//===- LogosToPlan.cpp - A nest for each chain that computes --------------===//

#include "logos/Conversion/LogosToPlan.h"

#include "Stored.h"

#include "logos/Analysis/ChainAnalysis.h"
#include "logos/Conversion/Passes.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTLOGOSTOPLANPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Erases the stream ops that only `outputs` needed. A chain that never had an
/// output stays, since a ledger counts its contraction.
static void eraseChains(ModuleOp module, DenseSet<Operation *> outputs) {
  module.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (!outputs.erase(op) || !op->use_empty())
      return;
    for (Value operand : op->getOperands())
      if (Operation *producer = operand.getDefiningOp(); isChainOp(producer))
        outputs.insert(producer);
    op->erase();
  });
}

LogicalResult logos::isolateChains(ModuleOp module) {
  from_logos::storeCarriedValues(module);
  return from_logos::expandViews(module);
}

LogicalResult logos::convertChainsToNests(ModuleOp module, bool remarks) {
  if (failed(isolateChains(module)))
    return failure();
  ChainAnalysis analysis(module);
  for (const auto &[op, reason] : analysis.refusals)
    if (remarks)
      emitRemark(op->getLoc())
          << "'" << op->getName() << "' falls back to plain loops: " << reason;

  DenseMap<Value, Value> tensors;
  DenseSet<Operation *> outputs;
  for (auto &[plan, folds, chips] : analysis.plans) {
    for (Plan::Operand *operand : plan.getOperands())
      operand->value = tensors.lookup_or(operand->value, operand->value);
    OpBuilder b(plan.anchor);
    // Errors about a contraction belong at its own op.
    Operation *origin = plan.contraction ? plan.contraction->op : plan.anchor;
    plan::NestOp nest = plan.build(b, origin->getLoc());
    nest.setSealed(true);
    if (!chips.empty())
      nest->setDiscardableAttr(plan::kChipsAttr, b.getDenseI64ArrayAttr(chips));
    tensors[plan.result.value] = nest;
    if (auto output = plan.result.value.getDefiningOp<FromDmOp>()) {
      output.replaceAllUsesWith(nest.getResult());
      outputs.insert(output);
    }
  }
  module.walk([&](ToDmOp op) { outputs.insert(op); });
  eraseChains(module, std::move(outputs));
  if (remarks)
    module.walk([](ContractOp op) {
      emitRemark(op.getLoc()) << "this contraction runs as plain loops";
    });
  return success();
}

namespace {
struct ConvertLogosToPlan
    : logos::impl::ConvertLogosToPlanPassBase<ConvertLogosToPlan> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(convertChainsToNests(getOperation(), remarks)))
      signalPassFailure();
  }
};
} // namespace
