//===- ResolveTiers.cpp - Writes the tier that will run into the IR -------===//

#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/CPU/Tier.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/Process.h"

namespace logos::cpu {
#define GEN_PASS_DEF_RESOLVETIERSPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
struct ResolveTiers : cpu::impl::ResolveTiersPassBase<ResolveTiers> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    std::string requested =
        tier.empty() ? llvm::sys::Process::GetEnv("LOGOS_TIER").value_or("")
                     : tier;
    std::optional<Tier> forced = symbolizeLoosely<Tier>(requested);
    if (!requested.empty() && !forced) {
      emitError(module.getLoc())
          << "invalid " << (tier.empty() ? "LOGOS_TIER" : "tier") << " '"
          << requested << "': expected one of " << listKeywords<Tier>();
      return signalPassFailure();
    }

    if (threads < 0) {
      emitError(module.getLoc()) << "invalid threads " << int64_t(threads)
                                 << ": expected a positive integer";
      return signalPassFailure();
    }

    Tier fallback = forced.value_or(getModuleTier(module));
    std::optional<Tier> lowest;
    std::optional<Family> family;
    auto admit = [&](Tier used, Location loc) -> const TierInfo * {
      const TierInfo *info = requireTier(used, loc);
      if (info && info->family &&
          family.value_or(*info->family) != info->family) {
        emitError(loc) << "tier " << stringifyEnum(used)
                       << " is for another architecture than the module's "
                          "other tiers";
        return nullptr;
      }
      if (info && info->family)
        family = info->family;
      return info;
    };
    WalkResult walk = module.walk([&](ContractOp op) {
      Tier resolved = forced.value_or(op.getTier().value_or(fallback));
      op.setTier(resolved);
      lowest = std::min(lowest.value_or(resolved), resolved);
      return WalkResult(success(admit(resolved, op.getLoc())));
    });

    Tier outside =
        module->hasAttr(tierAttrName) ? fallback : lowest.value_or(fallback);
    const TierInfo *info =
        walk.wasInterrupted() ? nullptr : admit(outside, module.getLoc());
    if (!info)
      return signalPassFailure();
    module->setAttr(tierAttrName,
                    StringAttr::get(&getContext(), stringifyEnum(outside)));
    info->applyTo(module);

    Builder b(module);
    if (family && family != getHostFamily())
      module->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                      b.getStringAttr(getTriple(*family)));
    int64_t count = threads > 0 ? threads : abi::getThreads(module);
    module->setAttr(abi::kThreadsAttr, b.getI64IntegerAttr(count));
  }
};
} // namespace
