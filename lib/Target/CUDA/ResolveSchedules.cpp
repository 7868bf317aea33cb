//===- ResolveSchedules.cpp - Writes the GPU's knobs into the IR ----------===//

#include "logos/Target/CUDA/Passes.h"
#include "logos/Target/CUDA/Tiling.h"

#include "llvm/ADT/TypeSwitch.h"

namespace logos::cuda {
#define GEN_PASS_DEF_RESOLVESCHEDULESPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

static const StringLiteral *findArch(StringRef name) {
  return llvm::find_if(archs, [&](StringRef arch) {
    return normalizeKeyword(arch) == normalizeKeyword(name);
  });
}

StringRef cuda::getArch(ModuleOp module) {
  auto name = module->getAttrOfType<StringAttr>(LogosDialect::archAttrName);
  return *std::min(findArch(name ? name.getValue() : ""), std::end(archs) - 1);
}

namespace {
struct ResolveSchedules
    : cuda::impl::ResolveSchedulesPassBase<ResolveSchedules> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    Knobs forced{.schedule = symbolizeLoosely<Schedule>(schedule)};
    if (writers != 0)
      forced.writers = writers;
    if (!schedule.empty() && !forced.schedule) {
      emitError(module.getLoc())
          << "invalid schedule '" << schedule << "': expected one of "
          << listKeywords<Schedule>();
      return signalPassFailure();
    }
    if (!arch.empty() && findArch(arch) == std::end(archs)) {
      emitError(module.getLoc())
          << "invalid arch '" << arch << "' for a GPU: expected one of "
          << llvm::join(ArrayRef(archs), ", ");
      return signalPassFailure();
    }
    module->setAttr(LogosDialect::archAttrName,
                    StringAttr::get(&getContext(),
                                    arch.empty() ? getArch(module)
                                                 : StringRef(*findArch(arch))));

    for (const Plan &plan : getAnalysis<PlanAnalysis>().getPlans()) {
      FailureOr<Sharing> sharing = resolveSharing(plan, forced);
      if (failed(sharing))
        return signalPassFailure();
      for (Operation *fold : plan.folds)
        TypeSwitch<Operation *>(fold).Case<AccumulateOp, VectorReduceOp>(
            [&](auto op) {
              op.setSchedule(sharing->schedule);
              op.setWriters(sharing->writers);
            });
    }
  }
};
} // namespace
