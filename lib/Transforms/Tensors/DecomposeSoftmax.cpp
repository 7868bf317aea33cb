//===- DecomposeSoftmax.cpp - Softmax as reductions and maps --------------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace logos {
#define GEN_PASS_DEF_DECOMPOSESOFTMAXPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static LogicalResult decompose(linalg::SoftmaxOp softmax) {
  if (!softmax.hasPureTensorSemantics())
    return softmax.emitOpError("can only be lowered on tensors");
  Type element = softmax.getInputOperandType().getElementType();
  if (!isa<FloatType>(element) ||
      element != softmax.getOutputOperandType().getElementType())
    return softmax.emitOpError("needs one float type for input and output");

  IRRewriter rewriter(softmax);
  FailureOr<SmallVector<Value>> results = softmax.decomposeOperation(rewriter);
  if (failed(results))
    return softmax.emitOpError("could not be decomposed");
  rewriter.replaceOp(softmax, *results);
  return success();
}

namespace {
struct DecomposeSoftmax
    : logos::impl::DecomposeSoftmaxPassBase<DecomposeSoftmax> {
  void runOnOperation() override {
    getOperation()->walk([&](linalg::SoftmaxOp softmax) {
      if (failed(decompose(softmax)))
        signalPassFailure();
    });
  }
};
} // namespace
