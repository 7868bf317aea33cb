//===- GroupCodes.cpp - Weights that a contraction can dequantise itself --===//

#include "Fuse.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// The nest that makes `side` from codes, if the contraction may repeat it.
static NestOp findCodes(const Plan &plan, const Plan::Operand &side,
                        const Plan::Operand &other) {
  auto nest = side.value.getDefiningOp<NestOp>();
  if (!nest || !Plan::of(nest).dequantizes())
    return nullptr;
  // What changes rarely is prepared once, so it is the side to keep as codes.
  bool pays =
      side.changesRarely() ||
      (!other.changesRarely() && nest->getBlock() == plan.anchor->getBlock());
  return pays ? nest : nullptr;
}

void plan::groupCodes(Operation *root) {
  for (NestOp nest : listLoneNests(root)) {
    if (!nest.getProduct())
      continue;
    Plan plan = Plan::of(nest);
    const Plan::Operand &weights = plan.contraction->weights;
    NestOp source = findCodes(plan, weights, plan.input);
    if (!source)
      source = findCodes(plan, plan.input, weights);
    // The kernel would have to store what anything but that one side reads.
    if (!source || llvm::count(nest->getOperands(), source.getResult()) != 1)
      continue;
    auto copy = cast<NestOp>(OpBuilder(nest).clone(*source));
    nest->replaceUsesOfWith(source, copy);
    enclose({copy, nest}, std::nullopt);
  }
  eraseUnusedNests(root);
}
