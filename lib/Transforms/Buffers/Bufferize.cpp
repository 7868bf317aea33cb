//===- Bufferize.cpp - Tensors as buffers, each op in place ---------------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"

namespace logos {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Upstream would make a view at a negative offset of it.
static WalkResult refuseCrop(tensor::PadOp pad) {
  auto isNegative = [](int64_t amount) {
    return ShapedType::isStatic(amount) && amount < 0;
  };
  if (llvm::any_of(pad.getStaticLow(), isNegative) ||
      llvm::any_of(pad.getStaticHigh(), isNegative))
    return pad.emitOpError("needs logos-expand-tensor-ops first");
  return WalkResult::advance();
}

namespace {
struct Bufferize : logos::impl::BufferizePassBase<Bufferize> {
  void runOnOperation() override {
    if (getOperation().walk(refuseCrop).wasInterrupted())
      return signalPassFailure();
    // Only a tensor can have them.
    getOperation().walk(abi::dropBounds);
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
