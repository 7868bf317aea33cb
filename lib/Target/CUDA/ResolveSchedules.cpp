//===- ResolveSchedules.cpp - Writes the GPU's knobs into the IR ----------===//

#include "logos/Target/CUDA/Passes.h"
#include "logos/Target/CUDA/Tiling.h"
#include "logos/Target/Common/ResolveKnobs.h"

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

static LogicalResult completeSharing(const Plan *plan, Location loc,
                                     Knobs &knobs) {
  if (failed(refuseQuantization(loc, "the GPU", knobs)) ||
      failed(refuseNarrowFloats(loc, "the GPU", knobs)))
    return failure();
  // The other formats are Tensix's.
  knobs.weights.reset();
  FailureOr<Sharing> sharing = plan ? resolveSharing(*plan, knobs) : Sharing();
  if (failed(sharing))
    return failure();
  knobs.schedule = sharing->schedule;
  knobs.writers = sharing->writers;
  return success();
}

namespace {
struct ResolveSchedules
    : ResolvingPass<cuda::impl::ResolveSchedulesPassBase<ResolveSchedules>,
                    cuda::kKnobOwner> {
  using ResolvingPass::ResolvingPass;

  LogicalResult resolve(ModuleOp module, const KnobRequest &request) override {
    if (!arch.empty() && findArch(arch) == std::end(archs))
      return emitError(module.getLoc())
             << "invalid arch '" << arch << "' for a GPU: expected one of "
             << llvm::join(ArrayRef(archs), ", ");
    module->setAttr(LogosDialect::archAttrName,
                    StringAttr::get(&getContext(),
                                    arch.empty() ? getArch(module)
                                                 : StringRef(*findArch(arch))));
    return resolveKnobs(module, getAnalysis<PlanAnalysis>().getPlans(),
                        kKnobOwner, request, completeSharing);
  }
};
} // namespace

std::unique_ptr<Pass>
cuda::createResolveSchedulesPass(ResolveSchedulesPassOptions options,
                                 KnobRequest request) {
  return std::make_unique<ResolveSchedules>(std::move(options),
                                            std::move(request));
}
