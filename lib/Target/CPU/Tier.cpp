//===- Tier.cpp - The table of CPU instruction sets -----------------------===//

#include "logos/Target/CPU/Tier.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Transforms/ABI.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

using enum DotInstruction;

static constexpr StringRef x86v3[] = {"avx2", "fma",   "f16c", "bmi",
                                      "bmi2", "lzcnt", "movbe"};

// Slowest first. A tile leaves room, beside its sums, for a row of weights, a
// broadcast input and the instruction's temporaries.
static constexpr TierInfo tiers[] = {
    {.tier = Tier::Scalar,
     .lanes = 1,
     .floats = {MulAdd, 32, 4, 2},
     .int16 = {MulAdd, 32, 2, 2},
     .int32 = {MulAdd, 32, 2, 2},
     .hamming = {XorPopcount, 8, 1, 2}},
    {.tier = Tier::Avx2,
     .cpu = "x86-64-v3",
     .features = x86v3,
     .lanes = 8,
     .floats = {Fma, 32, 6, 2},
     // vpmaddubsw takes bytes, but saturates on full-range operands.
     .int16 = {GroupSum, 16, 6, 2, 4, "llvm.x86.avx2.pmadd.wd"},
     .int32 = {MulAdd, 32, 4, 2},
     .hamming = {XorPopcount, 8, 4, 1}},
};

const Dot &TierInfo::getDot(Arithmetic arithmetic) const {
  switch (arithmetic) {
  case Arithmetic::Float:
    return floats;
  case Arithmetic::Int16:
    return int16;
  case Arithmetic::Int32:
    return int32;
  case Arithmetic::Hamming:
    return hamming;
  }
  llvm_unreachable("every case returns");
}

std::optional<StringRef> TierInfo::findMissingFeature() const {
  static const llvm::StringMap<bool> host = llvm::sys::getHostCPUFeatures();
  for (StringRef feature : features)
    if (!host.lookup(feature))
      return feature;
  return std::nullopt;
}

void TierInfo::applyTo(Operation *op) const {
  std::string enabled =
      features.empty() ? "" : "+" + llvm::join(features, ",+");
  op->setAttr(abi::kTargetCpuAttr, StringAttr::get(op->getContext(), cpu));
  op->setAttr(abi::kTargetFeaturesAttr,
              StringAttr::get(op->getContext(), enabled));
}

const TierInfo *cpu::findTier(Tier tier) {
  for (const TierInfo &info : tiers)
    if (info.tier == tier)
      return &info;
  return nullptr;
}

const TierInfo *cpu::requireTier(Tier tier, Location loc) {
  if (const TierInfo *info = findTier(tier))
    return info;
  InFlightDiagnostic error = emitError(loc)
                             << "tier " << stringifyEnum(tier)
                             << (tier == Tier::Sme2 ? " is reserved"
                                                    : " has no code generator")
                             << "; the available tiers are ";
  llvm::interleaveComma(tiers, error, [&](const TierInfo &info) {
    error << stringifyEnum(info.tier);
  });
  return nullptr;
}

const TierInfo &cpu::getHostTier() {
  return *llvm::find_if(llvm::reverse(tiers), [](const TierInfo &info) {
    return !info.findMissingFeature();
  });
}

Tier cpu::getModuleTier(ModuleOp module) {
  auto name = module->getAttrOfType<StringAttr>(tierAttrName);
  return symbolizeKeyword<Tier>(name ? name.getValue() : "")
      .value_or(getHostTier().tier);
}

LogicalResult cpu::checkHostRuns(ModuleOp module) {
  auto check = [](Location loc, Tier tier) -> LogicalResult {
    const TierInfo *info = findTier(tier);
    if (auto missing = info ? info->findMissingFeature() : std::nullopt)
      return emitError(loc) << "tier " << stringifyEnum(tier) << " needs "
                            << *missing << ", which this CPU lacks";
    return success();
  };
  Tier outside = getModuleTier(module);
  WalkResult walk = module.walk([&](ContractOp op) -> WalkResult {
    return check(op.getLoc(), op.getTier().value_or(outside));
  });
  return walk.wasInterrupted() ? failure() : check(module.getLoc(), outside);
}
