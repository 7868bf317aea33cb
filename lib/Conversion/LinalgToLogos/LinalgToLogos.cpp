//===- LinalgToLogos.cpp - Contractions, maps and reductions as chains ----===//

#include "logos/Conversion/LinalgToLogos.h"

#include "Fusion.h"

#include "logos/Conversion/Passes.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTLINALGTOLOGOSPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;

/// Converts each op that `isRoot`, with its consumers. All groups are found
/// before the IR changes, which keeps order queries, and so the pass, linear.
static void convert(ModuleOp module,
                    function_ref<bool(const Computation &)> isRoot) {
  DenseSet<Operation *> taken;
  std::vector<Group> groups = findGroups(module, taken, isRoot);
  SmallVector<Value> tensors;
  for (Group &group : groups)
    tensors.push_back(emitChain(group, taken));
  for (auto [group, tensor] : llvm::zip_equal(groups, tensors))
    group.steps.back().result.replaceAllUsesWith(tensor);
  eraseDeadOps(module);
}

std::string logos::whyLeftAlone(linalg::LinalgOp op) {
  return llvm::toString(match(op).takeError());
}

namespace {
struct ConvertLinalgToLogos
    : logos::impl::ConvertLinalgToLogosPassBase<ConvertLinalgToLogos> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    OpPassManager softmax(ModuleOp::getOperationName());
    softmax.addPass(createDecomposeSoftmaxPass());
    if (failed(runPipeline(softmax, module)))
      return signalPassFailure();
    eraseDeadOps(module);

    // A move costs nothing as the layout of its reader, so it gets a chain of
    // its own only if something else still needs it.
    convert(module, [](const Computation &c) { return !getMovedInput(c); });
    convert(module, [](const Computation &) { return true; });

    if (!remarks)
      return;
    module.walk([](linalg::LinalgOp op) {
      if (!isa<linalg::FillOp>(op) && !isInRowGroup(op))
        emitRemark(op.getLoc())
            << "'" << op->getName()
            << "' is left alone, to run as plain loops: " << whyLeftAlone(op);
    });
  }
};
} // namespace
