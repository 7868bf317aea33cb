//===- LimitRecursion.cpp - An assertion before the stack overflows -------===//

#include "Guard.h"

#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Analysis/CallGraph.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SCCIterator.h"

namespace logos {
#define GEN_PASS_DEF_LIMITRECURSIONPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// That many frames fit in the stack of an ordinary thread.
constexpr int64_t kMostCallDepth = 4096;

/// Gives `function` its depth as a last argument, and keeps its frame small.
static void addDepth(func::FuncOp function) {
  Guard b(&function.front().front());
  b.setLoc(function.getLoc());
  (void)function.insertArgument(function.getNumArguments(), b.getIndexType(),
                                {}, b.getLoc());
  b.require(b.isBelow(function.getArguments().back(),
                      arith::ConstantIndexOp::create(b, kMostCallDepth)),
            "calls nest more than " + std::to_string(kMostCallDepth) + " deep");
  IRRewriter rewriter(function);
  function.walk([&](memref::AllocaOp alloca) { moveToHeap(rewriter, alloca); });
}

namespace {
struct LimitRecursion : logos::impl::LimitRecursionPassBase<LimitRecursion> {
  void runOnOperation() override {
    // By name: those that call themselves, and those that might by any path.
    SetVector<StringAttr> recursive;
    DenseSet<StringAttr> mayRecur;
    const CallGraph graph(getOperation());
    // Callees come before their callers.
    for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
      for (const CallGraphNode *node : *cycle) {
        auto function = node->isExternal()
                            ? nullptr
                            : dyn_cast<func::FuncOp>(
                                  node->getCallableRegion()->getParentOp());
        if (!function)
          continue;
        if (cycle.hasCycle())
          recursive.insert(function.getSymNameAttr());
        auto mayReturnHere = [&](Operation *op) {
          auto call = dyn_cast<func::CallOp>(op);
          return WalkResult(failure(
              isa<func::CallIndirectOp>(op) ||
              (call && mayRecur.contains(call.getCalleeAttr().getAttr()))));
        };
        if (cycle.hasCycle() || function.walk(mayReturnHere).wasInterrupted())
          mayRecur.insert(function.getSymNameAttr());
      }
    }
    WalkResult addresses =
        getOperation().walk([&](func::ConstantOp address) -> WalkResult {
          if (mayRecur.contains(address.getValueAttr().getAttr()))
            return address.emitError("a function that may be recursive cannot "
                                     "be called indirectly");
          return WalkResult::advance();
        });
    if (addresses.wasInterrupted())
      return signalPassFailure();
    if (!recursive.empty())
      passDepths(recursive);
  }

  void passDepths(const SetVector<StringAttr> &recursive) {
    SymbolTable symbols(getOperation());
    for (StringAttr name : recursive)
      addDepth(symbols.lookup<func::FuncOp>(name));
    getOperation().walk([&](func::CallOp call) {
      if (!recursive.contains(call.getCalleeAttr().getAttr()))
        return;
      Guard b(call);
      auto caller = call->getParentOfType<func::FuncOp>();
      bool nests = caller && recursive.contains(caller.getSymNameAttr());
      Value depth = arith::ConstantIndexOp::create(b, nests);
      call.getOperandsMutable().append(
          nests ? b.add(caller.getArguments().back(), depth) : depth);
      call.removeArgAttrsAttr();
    });
  }
};
} // namespace
