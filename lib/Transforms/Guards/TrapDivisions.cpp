//===- TrapDivisions.cpp - Bad divisions where there is no status ---------===//

#include "Guard.h"

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace logos {
#define GEN_PASS_DEF_TRAPDIVISIONSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static void replaceByTrap(cf::AssertOp assertion) {
  Guard b(assertion);
  Value fails =
      b.equals(assertion.getArg(), arith::ConstantIntOp::create(b, 0, 1));
  scf::IfOp::create(b, fails, [&](OpBuilder &, Location) {
    LLVM::Trap::create(b);
    scf::YieldOp::create(b);
  });
  assertion.erase();
}

namespace {
struct TrapDivisions : logos::impl::TrapDivisionsPassBase<TrapDivisions> {
  void runOnOperation() override {
    WalkResult walk = getOperation()->walk([](Operation *op) -> WalkResult {
      if (!mayDivideBadly(op))
        return success();
      Operation *before = op->getPrevNode();
      if (failed(guardDivision(op)))
        return failure();
      SmallVector<cf::AssertOp> guards;
      for (Operation *added = op->getPrevNode(); added != before;
           added = added->getPrevNode())
        if (auto assertion = dyn_cast<cf::AssertOp>(added))
          guards.push_back(assertion);
      llvm::for_each(guards, replaceByTrap);
      return success();
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
