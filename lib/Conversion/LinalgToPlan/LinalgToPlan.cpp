//===- LinalgToPlan.cpp - A nest for each op ------------------------------===//

#include "Convert.h"

#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTLINALGTOPLANPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;

/// A dead user would keep a value from fusing.
static void eraseDeadOps(ModuleOp module) {
  eraseUnusedOps(module, [](Operation *op) {
    return isLineOp(op) ||
           isa_and_present<arith::ArithDialect, linalg::LinalgDialect,
                           tensor::TensorDialect>(op->getDialect());
  });
}

/// Whether `op` gives a tensor that only repeats a number.
static bool isPlainFill(Operation *op) {
  return isa<linalg::FillOp>(op) && op->getNumResults() == 1 &&
         lookThroughFill(op->getResult(0)) != op->getResult(0);
}

/// The linalg that remains keeps the fills that it starts from.
static void splatFill(linalg::FillOp fill) {
  Value result = fill.getResult(0);
  auto isOutsideLinalg = [](OpOperand &use) {
    return !isa<linalg::LinalgOp>(use.getOwner());
  };
  if (!isPlainTensor(result.getType()) ||
      !fill.value().getType().isIntOrIndexOrFloat())
    return;
  OpBuilder b(fill);
  result.replaceUsesWithIf(
      tensor::SplatOp::create(b, fill.getLoc(), fill.value(), result.getType()),
      isOutsideLinalg);
}

/// Whether only the ops of `function` have `?`, as a decoder's step has for the
/// length of its cache once its tokens are fixed.
static bool hidesExtents(func::FuncOp function) {
  auto isStatic = [](Type type) {
    return !isa<ShapedType>(type) || isPlainTensor(type);
  };
  return function.getBody().hasOneBlock() &&
         llvm::all_of(function.getArgumentTypes(), isStatic) &&
         llvm::all_of(function.getResultTypes(), isStatic) &&
         llvm::any_of(function.getOps<linalg::LinalgOp>(),
                      [](linalg::LinalgOp op) { return op.hasDynamicShape(); });
}

namespace {
struct ConvertLinalgToPlan
    : logos::impl::ConvertLinalgToPlanPassBase<ConvertLinalgToPlan> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    OpPassManager softmax(ModuleOp::getOperationName());
    softmax.addPass(createDecomposeSoftmaxPass());
    if (failed(runPipeline(softmax, module)))
      return signalPassFailure();
    // An op that never runs gives its accumulator, since a loop cannot be
    // empty.
    module.walk([](linalg::LinalgOp op) {
      if (op.hasPureTensorSemantics() &&
          llvm::is_contained(op.getStaticLoopRanges(), 0))
        op->replaceAllUsesWith(op.getDpsInits());
    });
    if (!onlyChains) {
      splitExtremes(module);
      putChannelsLast(module);
    }
    eraseDeadOps(module);

    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
      if (onlyChains || !(abi::hasBounds(function) ||
                          (findsBounds && hidesExtents(function))))
        continue;
      if (failed(convertBoundedOps(function)))
        return signalPassFailure();
      eraseDeadOps(module);
    }

    SmallVector<linalg::FillOp> fills;
    module.walk([&](Operation *op) {
      if (isPlainFill(op))
        fills.push_back(cast<linalg::FillOp>(op));
      else if (auto structured = dyn_cast<linalg::LinalgOp>(op))
        convert(structured);
      else if (isLineOp(op) && !onlyChains)
        convertLineOp(op);
      else if (plan::NestOp nest = onlyChains ? nullptr : convertMovement(op))
        IRRewriter(op).replaceOp(op, nest);
    });
    if (!onlyChains)
      llvm::for_each(fills, splatFill);
    eraseDeadOps(module);
  }

  void convert(linalg::LinalgOp op) {
    llvm::Expected<Computation> computation = match(op);
    if (!computation)
      return leaveAlone(op, llvm::toString(computation.takeError()));
    if (onlyChains && findImage(op))
      return leaveAlone(op, "no chain slides a window");
    plan::NestOp nest = convertComputation(*computation);
    if (std::string reason = onlyChains ? plan::whyNoChain(Plan::of(nest)) : "";
        !reason.empty()) {
      nest.erase();
      return leaveAlone(op, reason);
    }
    computation->getResult().replaceAllUsesWith(nest);
    op.erase();
  }

  void leaveAlone(linalg::LinalgOp op, StringRef reason) {
    if (remarks && !isa<linalg::FillOp>(op))
      emitRemark(op.getLoc())
          << "'" << op->getName()
          << "' is left alone, to run as plain loops: " << reason;
  }
};
} // namespace
