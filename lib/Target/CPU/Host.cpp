//===- Host.cpp - Whether this machine runs a module's tiers --------------===//

#include "logos/Analysis/Contractions.h"
#include "logos/Analysis/Plan.h"
#include "logos/Target/CPU/Multiplier.h"
#include "logos/Target/CPU/Tier.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static LogicalResult checkFeatures(Location loc, Tier tier, bool usesBfloats) {
  const TierInfo *needed = &getTierInfo(tier);
  if (needed->withoutBfloats && !usesBfloats)
    needed = &getTierInfo(*needed->withoutBfloats);
  if (auto missing = needed->findMissingFeature())
    return emitError(loc) << "tier " << stringifyEnum(tier) << " needs "
                          << *missing << ", which this CPU lacks; its best is "
                          << stringifyEnum(getHostTier().tier);
  return success();
}

LogicalResult cpu::checkHostRuns(ModuleOp module, ArrayRef<Plan> plans) {
  Tier outside = getModuleTier(module);
  for (const auto &[contraction, plan, op] : listContractions(module, plans))
    if (failed(checkFeatures(
            op->getLoc(), contraction.tier.value_or(outside),
            plan && areBfloats(plan->input, plan->contraction->weights))))
      return failure();
  return checkFeatures(module.getLoc(), outside, /*usesBfloats=*/false);
}

void cpu::dropMissingFeatures(ModuleOp module) {
  auto isKept = [](StringAttr feature) {
    auto found = getHostFeatures().find(feature.getValue().drop_front());
    return found == getHostFeatures().end() || found->second;
  };
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (LLVM::TargetFeaturesAttr features = function.getTargetFeaturesAttr())
      function.setTargetFeaturesAttr(LLVM::TargetFeaturesAttr::get(
          module.getContext(),
          llvm::filter_to_vector(features.getFeatures(), isKept)));
}
