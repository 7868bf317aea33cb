//===- CPUBackend.cpp - Compiles a program for the CPU --------------------===//

#include "logos/Target/CPU/Backend/Backend.h"

#include "CPUSearch.h"
#include "ChipCode.h"
#include "Library.h"
#include "Profile.h"

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Driver/Ranks.h"
#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Support/Cores.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/CPU/Report.h"
#include "logos/Target/LLVM/HostCode.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

LogicalResult logos::lowerForHost(const Job &job, ArrayRef<Plan> plans) {
  if (!job.options.tiers.empty())
    return job.emitError()
           << "a run takes one tier; only logos-compile takes a list";
  if (int64_t chips = cpu::countChips(job.module); chips > 1) {
    if (llvm::Error error = joinRanks(chips))
      return job.emitError() << StringRef(llvm::toString(std::move(error)))
                                    .split("error: ")
                                    .second.str();
    cpu::setRank(job.module, getRank());
  }
  if (failed(cpu::checkHostRuns(job.module, plans)) ||
      failed(runCodegenPipeline(job.module, buildCpuCodegenPipeline)))
    return failure();
  cpu::dropMissingFeatures(job.module);
  return success();
}

static bool namesTier(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        Knobs own;
        own.readFrom(op);
        return own.tier || op->hasAttr(cpu::tierAttrName)
                   ? WalkResult::interrupt()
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

static void dropBounds(func::FuncOp entry) {
  for (unsigned index : llvm::seq(entry.getNumArguments()))
    entry.removeArgAttr(index, abi::kBoundsAttr);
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
  dropBounds(entry);
  return succeeded(splitIntoBlocks(entry));
}

static LogicalResult writeLibrary(const Job &job, Description &description,
                                  std::vector<OutputFile> &files) {
  StringRef entry = job.program.getEntry();
  std::unique_ptr<BlockedEntry> blocked;
  if (job.program.countDynamicExtents() != 0 &&
      (!abi::hasBounds(job.getEntry()) || needsBlocks(job))) {
    dropBounds(job.getEntry());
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

namespace {
struct CpuBackend final : Backend {
  CpuBackend()
      : Backend({.name = "cpu",
                 .knobOwner = cpu::kKnobOwner,
                 .hasThreads = true,
                 .followsBounds = true,
                 .loopsOverExtents = true}) {}

  void registerDialects(DialectRegistry &registry) const override {
    registerCpuTransformOps(registry);
  }
  void registerPasses() const override { registerCpuPipeline(); }

  void buildPlanningPipeline(OpPassManager &pm,
                             const CompileOptions &options) const override {
    buildCpuPlanningPipeline(
        pm, {.threads = options.threads, .knobs = options.getKnobRequest()});
  }

  LogicalResult describe(const Job &job, ArrayRef<Plan> plans,
                         Description &description) const override {
    description.isRewritten = plan::asksToQuantize(job.module);
    func::FuncOp entry = job.getEntry();
    description.sharesState =
        description.outside.chips && entry &&
        llvm::any_of(llvm::seq(entry.getNumArguments()),
                     std::bind_front(plan::keepsPartOf, entry));
    if (description.isRewritten || description.outside.chips) {
      OwningOpRef<ModuleOp> module = job.module.clone();
      if (getRank() != 0)
        cpu::setRank(*module, getRank());
      if (failed(runPipeline(*module, buildCpuQuantizingPipeline)))
        return failure();
      description.plans +=
          cpu::explain(*module, PlanAnalysis(*module).getPlans());
    } else {
      description.plans += cpu::explain(job.module, plans);
    }
    description.tolerance.dropsSubnormals =
        llvm::any_of(description.contractions, [](const Knobs &knobs) {
          return bool(cpu::getTierInfo(*knobs.tier).bfloats);
        });
    return success();
  }

  void buildRewritingPipeline(OpPassManager &pm) const override {
    pm.addPass(plan::createQuantizePass());
  }

  std::unique_ptr<Artifact> compile(const Job &job, ArrayRef<Plan> plans,
                                    Description &description) const override {
    return failed(lowerForHost(job, plans))
               ? nullptr
               : callWithRanks(compileHostCode(job), job, description);
  }

  LogicalResult writeFiles(const Job &job, Description &description,
                           std::vector<OutputFile> &files) const override {
    return writeLibrary(job, description, files);
  }

  std::unique_ptr<Artifact> readArtifact(ImageReader &reader) const override {
    return readHostCode(reader);
  }

  /// Which features it has, of the tier that is forced or else of all.
  std::string describeHost(const CompileOptions &options) const override {
    std::string features;
    for (const cpu::TierInfo &each : cpu::getTiers())
      if (options.knobs.tier.value_or(each.tier) == each.tier)
        for (StringRef feature : each.features)
          features += cpu::getHostFeatures().lookup(feature) ? '1' : '0';
    return features;
  }

  std::vector<Tier> listHostTiers() const override {
    std::vector<Tier> tiers;
    for (const cpu::TierInfo &each : cpu::getTiers())
      if (!each.findMissingFeature())
        tiers.insert(each.isOnlyByName ? tiers.begin() : tiers.end(),
                     each.tier);
    return tiers;
  }

  /// Each tier that this machine runs, and the best of them with each way to
  /// quantise, on each number of threads.
  llvm::Expected<std::vector<CompileOptions>>
  listTrials(const Program &program, const CompileOptions &options,
             bool fixesThreads) const override {
    CompileOptions trial = options;
    SmallVector<Tier> tiers = std::exchange(trial.tiers, {});
    if (options.knobs.tier)
      tiers = {*options.knobs.tier};
    if (tiers.empty())
      llvm::append_range(tiers, listHostTiers());
    int64_t most = fixesThreads ? options.threads : countUsableCores();
    auto quantizations = listQuantizations(program, trial);
    if (!quantizations)
      return quantizations.takeError();
    auto variants = llvm::map_to_vector(
        tiers, [](Tier tier) { return Knobs{.tier = tier}; });
    for (const Knobs &knobs : *quantizations)
      variants.emplace_back(knobs).tier = tiers.back();
    std::vector<CompileOptions> trials;
    for (const Knobs &variant : variants) {
      trial.fallback = options.fallback;
      trial.fallback.overlay(variant);
      for (trial.threads = fixesThreads ? most : 1; trial.threads <= most;
           ++trial.threads)
        trials.push_back(trial);
    }
    return trials;
  }

  llvm::Error search(const SearchJob &job) const override {
    return searchQuantizations(job);
  }

  llvm::Error printProfile(const Program &program,
                           const CompileOptions &options,
                           ArrayRef<void *> arguments, ArrayRef<void *> results,
                           double seconds, raw_ostream &out) const override {
    return profileKernels(program, options, arguments, results, seconds, out);
  }
};
} // namespace

std::unique_ptr<Backend> logos::createCpuBackend() {
  return std::make_unique<CpuBackend>();
}
