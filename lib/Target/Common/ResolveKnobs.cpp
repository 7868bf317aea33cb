//===- ResolveKnobs.cpp - Writes the knobs that will run into the IR ------===//

#include "logos/Target/Common/ResolveKnobs.h"

#include "logos/Analysis/Plan.h"

using namespace mlir;
using namespace logos;

LogicalResult logos::refuseQuantization(Location loc, StringRef target,
                                        Knobs &knobs) {
  if (std::string asked = spellQuantization(knobs); !asked.empty())
    return emitError(loc) << target << " cannot run " << asked;
  if (knobs.activations == ActivationFormat::Own)
    knobs.activations.reset();
  if (knobs.weights == WeightFormat::Own)
    knobs.weights.reset();
  return success();
}

LogicalResult logos::refuseNarrowFloats(Location loc, StringRef target,
                                        const Knobs &knobs) {
  if (std::string asked = spellNarrowFloats(knobs); !asked.empty())
    return emitError(loc) << target << " cannot run " << asked;
  return success();
}

LogicalResult logos::resolveKnobs(ModuleOp module, ArrayRef<Plan> plans,
                                  StringRef owner, const KnobRequest &request,
                                  KnobCompleter complete) {
  std::vector<ContractionSite> sites = listContractions(module, plans);
  if (!request.contractions.empty() &&
      request.contractions.size() != sites.size())
    return emitError(UnknownLoc::get(module.getContext()))
           << "there are knobs for " << request.contractions.size()
           << " contraction(s), but the program has " << sites.size();

  Knobs ofModule = Knobs::of(module);
  // The knobs of other targets stay as they are written.
  auto resolve = [&](const Knobs &own, std::optional<size_t> position,
                     const Plan *plan, Location loc) -> FailureOr<Knobs> {
    Knobs written = ofModule;
    written.overlay(own);
    Knobs knobs = request.choose(written, position).ownedBy(owner);
    if (failed(complete(plan, loc, knobs)))
      return failure();
    knobs.overlay(own.notOwnedBy(owner));
    return knobs;
  };

  for (auto [position, site] : llvm::enumerate(sites)) {
    FailureOr<Knobs> knobs =
        resolve(site.contraction, position, site.plan, site.op->getLoc());
    if (failed(knobs))
      return failure();
    site.setKnobs(*knobs);
  }

  if (llvm::none_of(getKnobTable(), [&](const KnobInfo &knob) {
        return knob.isOwnedBy(owner) && knob.scope == KnobInfo::Scope::Fold;
      }))
    return success();
  for (const Plan &plan : plans) {
    if (!plan.getReduce())
      continue;
    FailureOr<Knobs> knobs =
        resolve(plan.getKnobs(), std::nullopt, &plan, plan.anchor->getLoc());
    if (failed(knobs))
      return failure();
    setKnobs(plan, *knobs);
  }
  return success();
}
