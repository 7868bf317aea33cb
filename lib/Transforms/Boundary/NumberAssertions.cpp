//===- NumberAssertions.cpp - A status for each assertion -----------------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/FormatVariadic.h"

namespace logos {
#define GEN_PASS_DEF_NUMBERASSERTIONSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// The body of a named linalg op has no place, so it takes that of the op.
static FileLineColLoc findPlace(Operation *op) {
  for (; op; op = op->getParentOp()) {
    Location loc = op->getLoc();
    while (auto call = dyn_cast<CallSiteLoc>(loc))
      loc = call.getCallee();
    if (auto place = loc->findInstanceOf<FileLineColLoc>();
        place && place.getLine() != 0)
      return place;
  }
  return {};
}

std::string logos::describeFailure(Operation *op, StringRef message) {
  FileLineColLoc place = findPlace(op);
  if (!place)
    return ("an unknown place: " + message).str();
  return llvm::formatv("{0}:{1}:{2}: {3}", place.getFilename().getValue(),
                       place.getLine(), place.getColumn(), message);
}

namespace {
struct NumberAssertions
    : logos::impl::NumberAssertionsPassBase<NumberAssertions> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    IRRewriter rewriter(module.getContext());
    SmallVector<Attribute> messages;
    module.walk([&](cf::AssertOp assertion) {
      rewriter.setInsertionPoint(assertion);
      Value status = arith::ConstantIntOp::create(
          rewriter, assertion.getLoc(), abi::kFirstAssertion + messages.size(),
          32);
      messages.push_back(rewriter.getStringAttr(
          describeFailure(assertion, assertion.getMsg())));
      rewriter.replaceOpWithNewOp<func::CallOp>(
          assertion, abi::kRequireFunction, TypeRange(),
          ValueRange{assertion.getArg(), status});
    });
    if (messages.empty())
      return;

    module->setAttr(abi::kAssertionsAttr, rewriter.getArrayAttr(messages));
    rewriter.setInsertionPointToStart(module.getBody());
    func::FuncOp::create(rewriter, module.getLoc(), abi::kRequireFunction,
                         rewriter.getFunctionType(
                             {rewriter.getI1Type(), rewriter.getI32Type()}, {}))
        .setPrivate();
  }
};
} // namespace
