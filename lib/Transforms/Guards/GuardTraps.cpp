//===- GuardTraps.cpp - Asserts what would raise a signal -----------------===//

#include "Guard.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace logos {
#define GEN_PASS_DEF_GUARDTRAPSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

bool logos::mayFail(Operation *op) {
  if (isa<cf::AssertOp, math::IPowIOp>(op) || mayDivideBadly(op))
    return true;
  if (abi::isKernel(op->getParentOfType<func::FuncOp>()))
    return false;
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return !isInBounds(structured);
  if (auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op);
      slice &&
      op->getNumOperands() > slice.getOffsetSizeAndStrideStartOperandIndex())
    return true;
  return llvm::any_of(op->getOperandTypes(), isDynamic) ||
         llvm::any_of(op->getResultTypes(), isDynamic) ||
         isa<LoopLikeOpInterface, tensor::ExtractOp, tensor::InsertOp,
             tensor::DimOp, tensor::ReshapeOp, linalg::PackOp,
             linalg::UnPackOp>(op) ||
         (isa<tensor::PadOp>(op) && op->getNumOperands() > 1) ||
         isa_and_present<affine::AffineDialect, vector::VectorDialect>(
             op->getDialect());
}

/// Where extents that agree are not enough, each access gets its own guard.
static LogicalResult guardStructuredOp(linalg::LinalgOp op) {
  if (guardExtents(op))
    return success();
  if (!op.hasPureBufferSemantics())
    return op.emitOpError("must be bufferized before this pass");
  IRRewriter rewriter(op);
  if (failed(linalg::linalgOpToLoops(rewriter, op)))
    return op.emitOpError("cannot be checked, since it has no plain loops");
  rewriter.eraseOp(op);
  return success();
}

namespace {
struct GuardTraps : logos::impl::GuardTrapsPassBase<GuardTraps> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    bool isKernel = abi::isKernel(function);
    auto guardOperands = [](linalg::LinalgOp op) -> WalkResult {
      return guardStructuredOp(op);
    };
    auto guard = [&](Operation *op) -> WalkResult {
      // The last of these may replace the op.
      return success(succeeded(guardDivision(op)) &&
                     (isKernel || (succeeded(guardVectorOp(op)) &&
                                   succeeded(guardMemRefOp(op)))));
    };
    if (function.walk(guardOperands).wasInterrupted() ||
        function.walk(guard).wasInterrupted())
      return signalPassFailure();
    // What folded away has left its constants behind.
    if (!isKernel)
      eraseUnusedOps(function,
                     llvm::IsaPred<arith::ConstantOp, arith::IndexCastOp,
                                   memref::ExtractStridedMetadataOp>);
  }
};
} // namespace
