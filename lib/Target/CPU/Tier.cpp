//===- Tier.cpp - The table of CPU instruction sets -----------------------===//

#include "logos/Target/CPU/Tier.h"

#include "logos/Dialect/Logos/IR/Knobs.h"
#include "logos/Runtime/CPU.h"
#include "logos/Transforms/ABI.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <unistd.h>

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

using enum DotInstruction;

#define LOGOS_X86_V3 "avx2", "fma", "f16c", "bmi", "bmi2", "lzcnt", "movbe"
#define LOGOS_X86_V4 "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"
static constexpr StringRef kAvx2Features[] = {LOGOS_X86_V3};
static constexpr StringRef kAvxVnniFeatures[] = {"avxvnni", LOGOS_X86_V3};
static constexpr StringRef kAvx512VnniFeatures[] = {LOGOS_X86_V4, "avx512vnni",
                                                    LOGOS_X86_V3};
static constexpr StringRef kAvx512Features[] = {
    LOGOS_X86_V4, "avx512vnni", "avx512bf16", "avx512vpopcntdq", LOGOS_X86_V3};
static constexpr StringRef kNeonFeatures[] = {"neon"};
static constexpr StringRef kDotprodFeatures[] = {"dotprod", "neon"};
static constexpr StringRef kI8mmFeatures[] = {"i8mm", "bf16", "dotprod",
                                              "neon"};
static constexpr StringRef kSme2Features[] = {"sme2", "bf16", "dotprod",
                                              "neon"};

// A tile leaves room, beside its sums, for the operands of its shorter side,
// one of the longer, and the instruction's temporaries.

static constexpr TierInfo kScalar = {.tier = Tier::Scalar,
                                     .lanes = 1,
                                     .floats = {MulAdd, 32, 1, 4, 2},
                                     .int32 = {MulAdd, 32, 1, 2, 2},
                                     .hamming = {XorCountWords, 8, 4, 1, 2},
                                     .codes = {MulAdd, 8, 1, 1, 2}};

static constexpr TierInfo kAvx2 = {
    .tier = Tier::Avx2,
    .family = Family::X86,
    .cpu = "x86-64-v3",
    .features = kAvx2Features,
    .lanes = 8,
    .floats = {Fma, 32, 1, 6, 2, 4},
    .int8 = {NarrowPairs, 8, 4, 4, 2, 1, "llvm.x86.avx2.pmadd.ub.sw"},
    .int16 = {GroupSum, 16, 2, 6, 2, 4, "llvm.x86.avx2.pmadd.wd"},
    .int32 = {MulAdd, 32, 1, 4, 2},
    .hamming = {XorCountBytes, 8, 4, 4, 1, 1, "llvm.x86.avx2.pmadd.ub.sw"},
    .codes = {NarrowPairs, 8, 4, 5, 2, 1, "llvm.x86.avx2.pmadd.ub.sw"},
    .pairSum = "llvm.x86.avx2.pmadd.wd"};

static constexpr TierInfo kAvxVnni = [] {
  TierInfo info = kAvx2;
  info.tier = Tier::AvxVnni;
  info.features = kAvxVnniFeatures;
  info.int8 = {Accumulate, 8, 4, 6, 2, 1, "llvm.x86.avx512.vpdpbusd.256"};
  info.int16 = {Accumulate, 16, 2, 6, 2, 1, "llvm.x86.avx512.vpdpwssd.256"};
  info.codes = {Accumulate, 8, 4, 3, 2, 1, info.int8.intrinsic};
  return info;
}();

static constexpr TierInfo kAvx512Vnni = {
    .tier = Tier::Avx512Vnni,
    .family = Family::X86,
    .cpu = "x86-64-v4",
    .features = kAvx512VnniFeatures,
    .lanes = 16,
    .floats = {Fma, 32, 1, 6, 4},
    .int8 = {Accumulate, 8, 4, 6, 4, 1, "llvm.x86.avx512.vpdpbusd.512"},
    .int16 = {Accumulate, 16, 2, 6, 4, 1, "llvm.x86.avx512.vpdpwssd.512"},
    .int32 = {MulAdd, 32, 1, 6, 4},
    .hamming = {XorCountBytes, 8, 4, 4, 4, 1, "llvm.x86.avx512.pmaddubs.w.512"},
    .codes = {Accumulate, 8, 4, 6, 2, 1, "llvm.x86.avx512.vpdpbusd.512"},
    .pairSum = "llvm.x86.avx512.pmaddw.d.512"};

static constexpr TierInfo kAvx512 = [] {
  TierInfo info = kAvx512Vnni;
  info.tier = Tier::Avx512;
  info.features = kAvx512Features;
  info.withoutBfloats = Tier::Avx512Vnni;
  info.bfloats = {
      Accumulate, 16, 2, 6, 4, 1, "llvm.x86.avx512bf16.dpbf16ps.512"};
  info.hamming = {XorCountWords, 8, 4, 6, 4};
  return info;
}();

/// NEON has no broadcast from memory that spares the vector pipes, so it loads
/// four groups of a row at once.
static constexpr Dot onNeon(DotInstruction instruction, unsigned operandBits,
                            int64_t group, int64_t rows, int64_t vectors,
                            StringRef intrinsic = "",
                            StringRef unsignedIntrinsic = "") {
  Dot dot{instruction, operandBits, group, rows, vectors, 4, intrinsic};
  dot.unsignedIntrinsic = unsignedIntrinsic;
  dot.byLane = instruction != Matrix;
  return dot;
}

static constexpr TierInfo kNeonWiden = {
    .tier = Tier::NeonWiden,
    .family = Family::Arm,
    // Armv8.0, scheduled as out of order: for the baseline, LLVM hoists loads
    // until it spills.
    .cpu = "cortex-a72",
    .features = kNeonFeatures,
    // In LLVM's models of Neoverse cores, a paired load of vectors takes more
    // slots to dispatch than two single ones, and the tiles are short of slots.
    .tuning = "disable-ldp",
    .lanes = 4,
    .floats = onNeon(Fma, 32, 1, 5, 4),
    // Two products of -128 overflow i16, so each is widened before any sum.
    .int8 = onNeon(WideProducts, 8, 2, 2, 8, "llvm.aarch64.neon.smull",
                   "llvm.aarch64.neon.umull"),
    .int16 = onNeon(MulAdd, 16, 1, 5, 4),
    .int32 = onNeon(MulAdd, 32, 1, 5, 4),
    .hamming = {XorCountBytes, 8, 4, 4, 4},
    .codes = onNeon(WideProducts, 8, 2, 2, 2, "llvm.aarch64.neon.smull",
                    "llvm.aarch64.neon.umull")};

static constexpr TierInfo kNeonDotprod = [] {
  TierInfo info = kNeonWiden;
  info.tier = Tier::NeonDotprod;
  info.features = kDotprodFeatures;
  info.int8 = onNeon(Accumulate, 8, 4, 5, 4, "llvm.aarch64.neon.sdot",
                     "llvm.aarch64.neon.udot");
  info.codes = info.int8;
  info.codes.rows = 4;
  info.codes.vectors = 2;
  return info;
}();

static constexpr TierInfo kNeonI8mm = [] {
  TierInfo info = kNeonDotprod;
  info.tier = Tier::NeonI8mm;
  info.features = kI8mmFeatures;
  info.bfloats = onNeon(Matrix, 16, 4, 6, 4, "llvm.aarch64.neon.bfmmla");
  info.int8 = onNeon(Matrix, 8, 8, 6, 4, "llvm.aarch64.neon.smmla",
                     "llvm.aarch64.neon.ummla");
  return info;
}();

/// Few rows, and all but matrix products, run on NEON.
static constexpr TierInfo kSme2 = [] {
  TierInfo info = kNeonDotprod;
  info.tier = Tier::Sme2;
  info.features = kSme2Features;
  info.isOnlyByName = true;
  info.floats.outer = "llvm.aarch64.sme.mopa";
  info.bfloats = onNeon(Accumulate, 16, 2, 5, 4, "llvm.aarch64.neon.bfdot");
  info.bfloats.outer = "llvm.aarch64.sme.mopa.wide";
  info.int8.outer = "llvm.aarch64.sme.smopa.wide";
  info.int8.unsignedOuter = "llvm.aarch64.sme.umopa.wide";
  return info;
}();

/// In the order of `Tier`.
static constexpr TierInfo kTiers[] = {kScalar,      kAvx2,     kAvxVnni,
                                      kAvx512Vnni,  kAvx512,   kNeonWiden,
                                      kNeonDotprod, kNeonI8mm, kSme2};

ArrayRef<TierInfo> cpu::getTiers() { return kTiers; }

std::optional<StringRef> TierInfo::findMissingFeature() const {
  for (StringRef feature : features)
    if (!getHostFeatures().lookup(feature))
      return feature;
  return std::nullopt;
}

Caches TierInfo::getCaches() const {
  Caches caches;
  if (findMissingFeature())
    return caches;
  if (int64_t size = sysconf(_SC_LEVEL1_DCACHE_SIZE); size > 0)
    caches.l1 = size;
  if (int64_t size = sysconf(_SC_LEVEL2_CACHE_SIZE); size > 0)
    caches.l2 = size;
  return caches;
}

void TierInfo::applyTo(Operation *op) const {
  std::string enabled =
      features.empty() ? "" : "+" + llvm::join(features, ",+");
  if (!tuning.empty())
    enabled += (",+" + tuning).str();
  op->setAttr(abi::kTargetCpuAttr, StringAttr::get(op->getContext(), cpu));
  op->setAttr(abi::kTargetFeaturesAttr,
              StringAttr::get(op->getContext(), enabled));
}

const TierInfo &cpu::getTierInfo(Tier tier) { return kTiers[size_t(tier)]; }

const llvm::StringMap<bool> &cpu::getHostFeatures() {
  static const llvm::StringMap<bool> host = [] {
    llvm::StringMap<bool> found;
    for (const TierInfo &info : kTiers)
      for (StringRef feature : info.features)
        if (!found.contains(feature))
          found[feature] = logosHasFeature(feature.str().c_str());
    return found;
  }();
  return host;
}

const TierInfo &cpu::getHostTier() {
  return *llvm::find_if(llvm::reverse(kTiers), [](const TierInfo &info) {
    return !info.isOnlyByName && !info.findMissingFeature();
  });
}

Family cpu::getHostFamily() {
  return llvm::Triple(llvm::sys::getProcessTriple()).isAArch64() ? Family::Arm
                                                                 : Family::X86;
}

StringRef cpu::getTriple(Family family) {
  return family == Family::Arm ? "aarch64-unknown-linux-gnu"
                               : "x86_64-unknown-linux-gnu";
}

Tier cpu::getModuleTier(ModuleOp module) {
  auto name = module->getAttrOfType<StringAttr>(kTierAttr);
  return symbolizeKeyword<Tier>(name ? name.getValue() : "")
      .value_or(getHostTier().tier);
}
