//===- NumberAssertions.cpp - A status for each assertion -----------------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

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

static std::string describe(cf::AssertOp assertion) {
  auto place = assertion.getLoc()->findInstanceOf<FileLineColLoc>();
  if (!place)
    return assertion.getMsg().str();
  return llvm::formatv("{0}:{1}:{2}: {3}", place.getFilename().getValue(),
                       place.getLine(), place.getColumn(), assertion.getMsg());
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
      messages.push_back(rewriter.getStringAttr(describe(assertion)));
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
