//===- CPUBackend.cpp - Compiles a program for the CPU --------------------===//

#include "Backend.h"
#include "Library.h"

#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Target/CPU/Report.h"

using namespace mlir;
using namespace logos;

static LogicalResult planForCpu(ModuleOp module, std::optional<Tier> tier,
                                int64_t threads, Description &description) {
  CpuPipelineOptions options{.threads = threads};
  if (tier)
    options.tier = stringifyTier(*tier);
  if (failed(runPipeline(module, [&](OpPassManager &pm) {
        buildCpuPlanningPipeline(pm, options);
      })))
    return failure();
  cpu::Report report = cpu::describe(module);
  description.plans += report.explanation;
  description.tolerance.dropsSubnormals =
      llvm::any_of(report.contractions, [](const cpu::ContractionInfo &info) {
        return bool(cpu::findTier(info.tier)->bfloats);
      });
  for (const cpu::ContractionInfo &info : report.contractions)
    description.contractions.push_back({{.tier = info.tier},
                                        info.batch,
                                        info.m,
                                        info.n,
                                        info.k,
                                        info.lhsType,
                                        info.rhsType,
                                        info.resultType});
  return success();
}

std::vector<Contraction> logos::findContractions(const Program &program) {
  OwningOpRef<ModuleOp> module = program.clone();
  Description description;
  // Every machine has this tier, whichever one the program asks for.
  llvm::consumeError(program.diagnose(
      [&] { return planForCpu(*module, Tier::Scalar, 1, description); }));
  for (Contraction &contraction : description.contractions)
    contraction.tier.reset();
  return description.contractions;
}

static InFlightDiagnostic emitUnlocated(const Job &job) {
  return emitError(UnknownLoc::get(ModuleOp(job.module).getContext()));
}

static std::unique_ptr<Runnable> loadForCpu(const Job &job,
                                            Description &description) {
  if (!job.options.tiers.empty()) {
    emitUnlocated(job)
        << "a run takes one tier; only logos-compile takes a list";
    return nullptr;
  }
  if (failed(planForCpu(job.module, job.options.knobs.tier, job.options.threads,
                        description)) ||
      failed(cpu::checkHostRuns(job.module)) ||
      failed(runCodegenPipeline(job.module, buildCpuCodegenPipeline)))
    return nullptr;
  return loadHostCode(job);
}

static bool namesTier(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        auto contract = dyn_cast<ContractOp>(op);
        return op->hasAttr(cpu::tierAttrName) ||
                       (contract && contract.getTier())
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
    if (!info.family || info.family == cpu::getHostFamily())
      tiers.push_back(info.tier);
  return tiers;
}

static FailureOr<Variant> lowerVariant(const Job &job, std::optional<Tier> tier,
                                       Description &description) {
  Variant variant{ModuleOp(job.module).clone()};
  description.contractions.clear();
  if (failed(
          planForCpu(*variant.module, tier, job.options.threads, description)))
    return failure();
  SmallVector<Tier> used{cpu::getModuleTier(*variant.module)};
  for (const Contraction &contraction : description.contractions)
    used.push_back(*contraction.tier);
  variant.tier = *llvm::max_element(used);
  for (Tier each : used)
    variant.features.insert_range(cpu::findTier(each)->features);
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

static LogicalResult emitForCpu(const Job &job, Description &description,
                                std::vector<Artifact> &artifacts) {
  StringRef entry = job.program.getEntry();
  std::unique_ptr<BlockedEntry> blocked;
  if (job.program.countDynamicExtents() != 0) {
    FailureOr<BlockNest> nest =
        splitIntoBlocks(ModuleOp(job.module).lookupSymbol<func::FuncOp>(entry));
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
      ModuleOp(job.module).getContext(), [&](Diagnostic &diagnostic) {
        return success(
            diagnostic.getSeverity() == DiagnosticSeverity::Remark &&
            (!variants.empty() ||
             (blocked && !remarked.insert(diagnostic.getLocation()).second)));
      });
  std::optional<cpu::Family> family;
  for (std::optional<Tier> tier : listVariants(job)) {
    FailureOr<Variant> variant = lowerVariant(job, tier, description);
    if (failed(variant))
      return failure();
    std::optional<cpu::Family> own = cpu::findTier(variant->tier)->family;
    if (family && own != family)
      return emitUnlocated(job) << "one library cannot hold both "
                                << stringifyTier(variants.back().tier)
                                << " and " << stringifyTier(variant->tier)
                                << ", which are for different architectures";
    family = own;
    variants.push_back(std::move(*variant));
  }

  FailureOr<Library> library = buildLibrary(
      variants, entry, family.value_or(cpu::getHostFamily()), blocked.get());
  if (failed(library))
    return failure();
  artifacts.push_back(
      {(entry + ".h").str(), printHeader(job.program, job.options.stationary,
                                         variants, *library, blocked.get())});
  artifacts.push_back(
      {("lib" + entry + ".a").str(), std::move(library->archive)});
  return success();
}

const Backend logos::cpuBackend = {loadForCpu, emitForCpu};
