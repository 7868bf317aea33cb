//===- Variants.cpp - Lowers a library for each tier and rank -------------===//

#include "Variants.h"

#include "ChipCode.h"
#include "Library.h"

#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Transforms/ABI.h"

using namespace mlir;
using namespace logos;

static bool namesTier(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        Knobs own = Knobs::of(op);
        return own.tier || op->hasAttr(cpu::kTierAttr) ? WalkResult::interrupt()
                                                       : WalkResult::advance();
      })
      .wasInterrupted();
}

/// What each variant of a library forces on the program, if anything.
static SmallVector<std::optional<Tier>> listVariants(const Job &job) {
  if (!job.options.tiers.empty())
    return llvm::to_vector_of<std::optional<Tier>>(job.options.tiers);
  if (job.options.knobs.tier || namesTier(job.module))
    return {job.options.knobs.tier};
  SmallVector<std::optional<Tier>> tiers;
  for (const cpu::TierInfo &info : cpu::getTiers())
    if (!info.isOnlyByName &&
        (!info.family || info.family == cpu::getHostFamily()))
      tiers.push_back(info.tier);
  return tiers;
}

static FailureOr<Variant> lowerVariant(const Job &job, std::optional<Tier> tier,
                                       int64_t rank, Description &description) {
  Variant variant{.module = job.module.clone(), .rank = rank};
  cpu::setRank(*variant.module, rank);
  CompileOptions options = job.options;
  options.knobs.tier = tier;
  if (failed(planModule({job.backend, *variant.module, job.program, options},
                        description)))
    return failure();
  SmallVector<Tier> used{cpu::getModuleTier(*variant.module)};
  for (const Contraction &contraction : description.contractions)
    used.push_back(*contraction.tier);
  variant.tier = *llvm::max_element(used);
  for (Tier each : used)
    variant.features.insert_range(cpu::getTierInfo(each).features);
  if (failed(runCodegenPipeline(*variant.module, buildCpuCodegenPipeline)))
    return failure();
  return variant;
}

static std::string explainBlocks(const BlockNest &nest) {
  std::string text;
  for (const BlockLoop &loop : nest.loops)
    text += llvm::formatv(
        "loop over dimension {0} of argument {1}, in blocks of {2:$[, ]}\n",
        loop.dimension, loop.argument, llvm::iterator_range(loop.sizes));
  return text;
}

/// Whether kernels cannot follow the entry's bounds, but its rows are
/// independent, and so need none.
static bool needsBlocks(const Job &job) {
  ScopedDiagnosticHandler quiet(job.module.getContext(),
                                [](Diagnostic &) { return success(); });
  OwningOpRef<ModuleOp> planned = job.module.clone(),
                        split = job.module.clone();
  Description unused;
  if (succeeded(planModule({job.backend, *planned, job.program, job.options},
                           unused)))
    return false;
  auto entry = split->lookupSymbol<func::FuncOp>(job.program.getEntry());
  abi::dropBounds(entry);
  return succeeded(splitIntoBlocks(entry));
}

LogicalResult logos::writeLibrary(const Job &job, Description &description,
                                  std::vector<OutputFile> &files) {
  StringRef entry = job.program.getEntry();
  std::unique_ptr<BlockedEntry> blocked;
  if (job.program.countDynamicExtents() != 0 &&
      (!abi::hasBounds(job.getEntry()) || needsBlocks(job))) {
    abi::dropBounds(job.getEntry());
    FailureOr<BlockNest> nest = splitIntoBlocks(job.getEntry());
    if (failed(nest))
      return failure();
    description.plans = explainBlocks(*nest);
    blocked = std::make_unique<BlockedEntry>(
        BlockedEntry{entry, std::move(*nest), job.options.stationary,
                     job.program.getSignature().results.size()});
  }

  SmallVector<Variant, 0> variants;
  // Every variant and block would repeat the first one's remarks.
  DenseSet<Location> remarked;
  ScopedDiagnosticHandler once(
      job.module.getContext(), [&](Diagnostic &diagnostic) {
        return success(
            diagnostic.getSeverity() == DiagnosticSeverity::Remark &&
            (!variants.empty() ||
             (blocked && !remarked.insert(diagnostic.getLocation()).second)));
      });
  std::optional<cpu::Family> family;
  for (std::optional<Tier> tier : listVariants(job)) {
    FailureOr<Variant> variant = lowerVariant(job, tier, 0, description);
    if (failed(variant))
      return failure();
    std::optional<cpu::Family> own = cpu::getTierInfo(variant->tier).family;
    if (family && own != family)
      return job.emitError() << "one library cannot hold both "
                             << stringifyTier(variants.back().tier) << " and "
                             << stringifyTier(variant->tier)
                             << ", which are for different architectures";
    family = own;
    variants.push_back(std::move(*variant));
  }

  size_t tierCount = variants.size();
  for (int64_t rank :
       llvm::seq<int64_t>(1, description.outside.chips.value_or(1))) {
    for (std::optional<Tier> tier : listVariants(job)) {
      Description unused;
      FailureOr<Variant> variant = lowerVariant(job, tier, rank, unused);
      if (failed(variant))
        return failure();
      variants.push_back(std::move(*variant));
    }
  }

  // The description is of the last variant, whose tiers are not the library's.
  if (tierCount > 1) {
    description.outside.tier.reset();
    for (Contraction &contraction : description.contractions)
      contraction.tier.reset();
  }

  std::optional<ChipEntry> chips;
  if (description.outside.chips)
    chips.emplace(*description.outside.chips,
                  fingerprintProgram(job, description),
                  job.program.getSignature().arguments, job.options.stationary);
  FailureOr<Library> library = buildLibrary(
      variants, entry, family.value_or(cpu::getHostFamily()), blocked.get(),
      blocked ? 0 : job.program.countDynamicExtents(),
      chips ? &*chips : nullptr);
  if (failed(library))
    return failure();
  files.push_back({(entry + ".h").str(),
                   printHeader(job.program, job.options.stationary,
                               ArrayRef(variants).take_front(tierCount),
                               *library, blocked.get())});
  files.push_back({("lib" + entry + ".a").str(), std::move(library->archive)});
  return success();
}
