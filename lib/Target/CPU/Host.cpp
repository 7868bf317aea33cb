//===- Host.cpp - Whether this machine runs a module's tiers --------------===//

#include "logos/Analysis/Plan.h"
#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Target/CPU/Multiplier.h"
#include "logos/Target/CPU/Tier.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static LogicalResult checkFeatures(Location loc, Tier tier, bool usesBfloats) {
  const TierInfo *needed = findTier(tier);
  if (needed && needed->withoutBfloats && !usesBfloats)
    needed = findTier(*needed->withoutBfloats);
  if (auto missing = needed ? needed->findMissingFeature() : std::nullopt)
    return emitError(loc) << "tier " << stringifyEnum(tier) << " needs "
                          << *missing << ", which this CPU lacks; its best is "
                          << stringifyEnum(getHostTier().tier);
  return success();
}

LogicalResult cpu::checkHostRuns(ModuleOp module) {
  Tier outside = getModuleTier(module);
  bool dependsOnTypes = false;
  WalkResult walk = module.walk([&](ContractOp op) -> WalkResult {
    Tier tier = op.getTier().value_or(outside);
    const TierInfo *info = findTier(tier);
    dependsOnTypes |= info && info->findMissingFeature();
    return checkFeatures(op.getLoc(), tier, /*usesBfloats=*/false);
  });
  if (walk.wasInterrupted() ||
      failed(checkFeatures(module.getLoc(), outside, /*usesBfloats=*/false)))
    return failure();
  if (!dependsOnTypes)
    return success();

  PlanAnalysis analysis(module);
  for (const Plan &plan : analysis.getPlans())
    if (plan.contraction &&
        failed(
            checkFeatures(plan.contraction->op->getLoc(),
                          plan.contraction->knobs.tier.value_or(outside),
                          areBfloats(plan.input, plan.contraction->weights))))
      return failure();
  return success();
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
