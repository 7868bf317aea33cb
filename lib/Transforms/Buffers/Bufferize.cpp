//===- Bufferize.cpp - Tensors as buffers, each op in place ---------------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/PassManager.h"

namespace logos {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
struct Bufferize : logos::impl::BufferizePassBase<Bufferize> {
  void runOnOperation() override {
    OpPassManager copies(ModuleOp::getOperationName());
    copies.addPass(createInsertCopiesPass());
    bufferization::OneShotBufferizationOptions options;
    options.bufferizeFunctionBoundaries = true;
    options.setFunctionBoundaryTypeConversion(
        bufferization::LayoutMapOption::IdentityLayoutMap);
    bufferization::BufferizationState state;
    if (failed(runPipeline(copies, getOperation())) ||
        failed(
            bufferization::bufferizeModuleOp(getOperation(), options, state)))
      signalPassFailure();
  }
};
} // namespace
