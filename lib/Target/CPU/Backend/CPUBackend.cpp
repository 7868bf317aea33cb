//===- CPUBackend.cpp - Compiles a program for the CPU --------------------===//

#include "logos/Target/CPU/Backend/Backend.h"

#include "CPUSearch.h"
#include "ChipCode.h"
#include "Profile.h"
#include "Variants.h"

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Driver/Ranks.h"
#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Support/Cores.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/CPU/Report.h"
#include "logos/Target/LLVM/HostCode.h"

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
