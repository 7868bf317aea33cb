//===- LinalgToLogos.cpp - Contractions, maps and reductions as chains ----===//
//
// The chains are the nests that a compilation of the same linalg would have
// after the fuser's first step. So they compile to the same kernels.
//
//===----------------------------------------------------------------------===//

#include "EmitChain.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTLINALGTOLOGOSPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
struct ConvertLinalgToLogos
    : logos::impl::ConvertLinalgToLogosPassBase<ConvertLinalgToLogos> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    OpPassManager nests(ModuleOp::getOperationName());
    nests.addPass(createConvertLinalgToPlanPass(
        {.remarks = remarks, .onlyChains = true}));
    nests.addPass(plan::createFusePass({.onlyChains = true}));
    if (failed(runPipeline(nests, module)))
      return signalPassFailure();

    module.walk([](plan::NestOp nest) {
      Plan plan = Plan::of(nest);
      if (!isa<plan::KernelOp>(nest->getParentOp()) && !plan.isLimited() &&
          plan::whyNoChain(plan).empty())
        IRRewriter(nest).replaceOp(nest, emitChain(plan));
    });
  }
};
} // namespace
