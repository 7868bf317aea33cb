//===- RequirePlans.cpp - Names the work that got no nest -----------------===//

#include "Match.h"

#include "logos/Analysis/Plan.h"
#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"

namespace logos {
#define GEN_PASS_DEF_REQUIREPLANSPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
struct RequirePlans : logos::impl::RequirePlansPassBase<RequirePlans> {
  using Base::Base;

  void refuse(Operation *op, StringRef reason) {
    op->emitOpError("cannot run on ") << target << ": " << reason;
    signalPassFailure();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    // A nest that nothing uses may still be a contraction of a ledger's.
    eraseUnusedOps(module, [](Operation *op) {
      return !isa<plan::NestOp, SymbolOpInterface>(op) &&
             isa<FunctionOpInterface>(op->getParentOp());
    });
    auto refuseLines = [&](Operation *op) {
      bool isRefused = isLineOp(op) || (onlyStaticNests &&
                                        isa<plan::SortOp, plan::UpdateOp>(op));
      if (!isRefused || op->hasAttr(plan::kOnHostAttr))
        return WalkResult::advance();
      // The op that the user wrote has gone, so this names none.
      emitError(op->getLoc())
          << "a sort, a running fold or a scatter cannot "
             "run on "
          << target
          << (onlyStaticNests
                  ? ", which has no kernels for them"
                  : " unless its extents are static or have bounds");
      return WalkResult::interrupt();
    };
    if (module.walk(refuseLines).wasInterrupted())
      return signalPassFailure();
    PlanAnalysis analysis(module);
    if (!analysis.getRefusals().empty()) {
      const auto &[op, reason] = analysis.getRefusals().front();
      return refuse(op, reason);
    }
    for (const Plan &plan : analysis.getPlans())
      if (onlyStaticNests && (plan.isLimited() || plan.isShifted()))
        return refuse(plan.anchor,
                      "its extents are not static; specialise the program");
    for (auto function : module.getOps<FunctionOpInterface>())
      for (unsigned index : llvm::seq(function.getNumArguments()))
        if (onlyStaticNests && function.getArgAttr(index, kStateAttr))
          return refuse(function, "it has state");
    // A fill that remains is the accumulator of an op that says more.
    linalg::LinalgOp left;
    module.walk([&](linalg::LinalgOp op) {
      if (!left || isa<linalg::FillOp>(left))
        left = op;
    });
    if (!left)
      return;
    std::string reason = llvm::toString(from_linalg::match(left).takeError());
    refuse(left, reason.empty() ? "it must first pass convert-linalg-to-plan"
                                : reason);
  }
};
} // namespace
