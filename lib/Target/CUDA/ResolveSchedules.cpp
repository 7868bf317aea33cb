//===- ResolveSchedules.cpp - Writes the GPU's knobs into the IR ----------===//

#include "logos/Dialect/Plan/Transforms/Layers.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Target/CUDA/Sharing.h"
#include "logos/Target/Common/ResolveKnobs.h"

namespace logos::cuda {
#define GEN_PASS_DEF_RESOLVESCHEDULESPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

static const StringRef *findArch(StringRef name) {
  return llvm::find_if(kArchs, [&](StringRef arch) {
    return normalizeKeyword(arch) == normalizeKeyword(name);
  });
}

StringRef cuda::getArch(ModuleOp module) {
  auto name = module->getAttrOfType<StringAttr>(kArchAttr);
  return *std::min(findArch(name ? name.getValue() : ""), std::end(kArchs) - 1);
}

static LogicalResult completeSharing(const Plan *plan, Location loc,
                                     Knobs &knobs) {
  if (knobs.writers > smem::kMaxWarps)
    return emitError(loc)
           << "cannot have " << *knobs.writers
           << " writers: each is a warp, and a workgroup has 1 to "
           << smem::kMaxWarps;
  Sharing sharing = plan ? chooseSharing(*plan, knobs) : Sharing();
  int64_t splits = plan ? chooseSplits(*plan, knobs) : 1;
  knobs.schedule = sharing.schedule;
  knobs.writers = sharing.writers;
  knobs.splits = splits > 1 ? std::optional(splits) : std::nullopt;
  return success();
}

/// The GPU rounds weights to integers, and has no other format.
static LogicalResult refuseFormats(Location loc, Knobs &knobs) {
  Knobs rows{.activations = knobs.activations};
  if (failed(refuseQuantization(loc, "the GPU", rows)) ||
      failed(refuseNarrowFloats(loc, "the GPU", knobs)))
    return failure();
  knobs.activations.reset();
  return success();
}

namespace {
struct ResolveSchedules
    : ResolvingPass<cuda::impl::ResolveSchedulesPassBase<ResolveSchedules>,
                    cuda::kKnobOwner> {
  using ResolvingPass::ResolvingPass;

  LogicalResult resolve(ModuleOp module, const KnobRequest &request) override {
    if (!arch.empty() && findArch(arch) == std::end(kArchs))
      return emitError(module.getLoc())
             << "invalid arch '" << arch << "' for a GPU: expected one of "
             << llvm::join(ArrayRef(kArchs), ", ");
    module->setAttr(kArchAttr,
                    StringAttr::get(&getContext(),
                                    arch.empty() ? getArch(module)
                                                 : StringRef(*findArch(arch))));
    ArrayRef<Plan> plans = getAnalysis<PlanAnalysis>().getPlans();
    plan::QuantizationResolver quantization(plans);
    auto complete = [&](const Plan *plan, Location loc, Knobs &knobs) {
      return success(succeeded(refuseFormats(loc, knobs)) &&
                     succeeded(quantization.complete(
                         plan && plan->contraction ? plan : nullptr, knobs)) &&
                     succeeded(completeSharing(plan, loc, knobs)));
    };
    if (failed(resolveKnobs(module, plans, kKnobOwner, request, complete)) ||
        failed(quantization.finish(module)))
      return failure();

    Knobs written = Knobs::of(module);
    Knobs outside = written.notOwnedBy(kKnobOwner),
          chosen = request.choose(written);
    chosen.activations.reset();
    outside.overlay(
        plan::QuantizationResolver::completeOutside(chosen, written));
    outside.writeTo(module);
    return success();
  }
};
} // namespace

std::unique_ptr<Pass>
cuda::createResolveSchedulesPass(ResolveSchedulesPassOptions options,
                                 KnobRequest request) {
  return std::make_unique<ResolveSchedules>(std::move(options),
                                            std::move(request));
}
