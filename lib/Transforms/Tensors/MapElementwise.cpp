//===- MapElementwise.cpp - Arith and math on tensors, as linalg ----------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace logos {
#define GEN_PASS_DEF_MAPELEMENTWISEPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
struct MapElementwise : logos::impl::MapElementwisePassBase<MapElementwise> {
  void runOnOperation() override {
    // Upstream's pass would fold `x ^ x` to a constant, which has no `?`.
    SmallVector<Operation *> dynamic;
    getOperation().walk([&](Operation *op) {
      if (OpTrait::hasElementwiseMappableTraits(op) &&
          llvm::any_of(op->getResultTypes(), [](Type type) {
            auto tensor = dyn_cast<RankedTensorType>(type);
            return tensor && !tensor.hasStaticShape();
          }))
        dynamic.push_back(op);
    });
    RewritePatternSet patterns(&getContext());
    linalg::populateElementwiseToLinalgConversionPatterns(patterns);
    FrozenRewritePatternSet frozen(std::move(patterns));
    auto config = GreedyRewriteConfig()
                      .setStrictness(GreedyRewriteStrictness::ExistingOps)
                      .enableFolding(false)
                      .enableConstantCSE(false);
    for (Operation *op : dynamic)
      (void)applyOpPatternsGreedily(op, frozen, config);

    OpPassManager rest(ModuleOp::getOperationName());
    rest.addPass(createConvertElementwiseToLinalgPass());
    if (failed(runPipeline(rest, getOperation())))
      signalPassFailure();
  }
};
} // namespace
