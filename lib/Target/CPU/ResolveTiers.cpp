//===- ResolveTiers.cpp - Writes the tier that will run into the IR -------===//

#include "logos/Analysis/Plan.h"
#include "logos/Dialect/Plan/Transforms/Layers.h"
#include "logos/Target/CPU/Method.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/Common/ResolveKnobs.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace logos::cpu {
#define GEN_PASS_DEF_RESOLVETIERSPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// A program has one number of chips, wherever that is named.
static FailureOr<int64_t> chooseChips(ModuleOp module, ArrayRef<Plan> plans,
                                      const KnobRequest &request) {
  Knobs written = Knobs::of(module);
  std::optional<int64_t> chips = request.choose(written).chips;
  for (auto [position, site] :
       llvm::enumerate(listContractions(module, plans))) {
    std::optional<int64_t> own =
        request.choose(site.contraction, position).chips;
    if (own && chips && own != chips)
      return emitError(site.op->getLoc())
             << "this contraction has chips=" << *own
             << ", but the rest of the program has " << *chips;
    chips = chips ? chips : own;
  }
  if (chips > kMostChips)
    return emitError(module.getLoc())
           << "invalid chips " << *chips << ": the most are " << kMostChips;
  return chips.value_or(1);
}

namespace {
struct ResolveTiers
    : ResolvingPass<cpu::impl::ResolveTiersPassBase<ResolveTiers>,
                    cpu::kKnobOwner> {
  using ResolvingPass::ResolvingPass;

  LogicalResult resolve(ModuleOp module, const KnobRequest &request) override {
    if (threads < 0)
      return emitError(module.getLoc())
             << "invalid threads " << int64_t(threads)
             << ": expected a positive integer";

    std::optional<Tier> lowest;
    std::optional<Family> family;
    auto admit = [&](Tier used, Location loc) -> const TierInfo * {
      const TierInfo *info = &getTierInfo(used);
      if (info->family && family.value_or(*info->family) != info->family) {
        emitError(loc) << "tier " << stringifyEnum(used)
                       << " is for another architecture than the module's "
                          "other tiers";
        return nullptr;
      }
      if (info->family)
        family = info->family;
      return info;
    };
    ArrayRef<Plan> plans = getAnalysis<PlanAnalysis>().getPlans();
    FailureOr<int64_t> chips = chooseChips(module, plans, request);
    if (failed(chips))
      return failure();
    std::optional<int64_t> chipsKnob = chips;
    if (chipsKnob == 1)
      chipsKnob.reset();
    plan::QuantizationResolver quantization(plans);
    auto complete = [&](const Plan *plan, Location loc, Knobs &knobs) {
      knobs.chips = chipsKnob;
      Tier own = knobs.tier.value_or(getHostTier().tier);
      knobs.tier = own;
      lowest = std::min(lowest.value_or(own), own);
      const TierInfo *info = admit(own, loc);
      if (!info || failed(refuseNarrowFloats(loc, "the CPU", knobs)) ||
          failed(quantization.complete(plan, knobs)))
        return failure();
      if (plan) {
        Plan asked = *plan;
        asked.contraction->knobs = knobs;
        knobs.order = chooseOrder(asked, *info);
      }
      return success();
    };
    if (failed(resolveKnobs(module, plans, kKnobOwner, request, complete)) ||
        failed(quantization.finish(module)))
      return failure();

    Knobs written = Knobs::of(module);
    if (!written.tier)
      written.tier = lowest;
    Knobs chosen = request.choose(written);
    Knobs outside =
        plan::QuantizationResolver::completeOutside(chosen, written);
    outside.chips = chipsKnob;
    outside.tier = chosen.tier.value_or(getHostTier().tier);
    const TierInfo *info = admit(*outside.tier, module.getLoc());
    if (!info)
      return failure();
    outside.writeTo(module);
    // A contraction without a Plan runs as part of the code outside.
    for (ContractionSite &site : listContractions(module, plans)) {
      site.contraction.tier = outside.tier;
      if (!site.plan)
        site.setKnobs(site.contraction);
    }
    info->applyTo(module);

    Builder b(module);
    if (family && family != getHostFamily())
      module->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                      b.getStringAttr(getTriple(*family)));
    int64_t count = threads > 0 ? threads : abi::getThreads(module);
    module->setAttr(abi::kThreadsAttr, b.getI64IntegerAttr(count));
    return success();
  }
};
} // namespace

std::unique_ptr<Pass>
cpu::createResolveTiersPass(ResolveTiersPassOptions options,
                            KnobRequest request) {
  return std::make_unique<ResolveTiers>(options, std::move(request));
}
