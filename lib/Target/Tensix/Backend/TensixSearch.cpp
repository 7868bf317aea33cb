//===- TensixSearch.cpp - The fastest Tensix knobs within a budget --------===//
//
// Where the combinations of knobs are few, all are tried in the order of their
// time. Otherwise the layers share the budget by their sensitivity.
//
//===----------------------------------------------------------------------===//

#include "TensixSearch.h"

#include "LayerSearch.h"
#include "SimulatedCode.h"
#include "logos/Pipelines/TensixPipeline.h"
#include "logos/Support/Cores.h"
#include "logos/Support/Errors.h"
#include "logos/Target/Common/ResolveKnobs.h"

using namespace mlir;
using namespace logos;
using tensix::Settings;
using Combination = Settings::Combination;

namespace {
/// A program's Plans, and every way to set the knobs that are still open.
struct TensixSpace {
  /// It must not outlive `program`.
  static llvm::Expected<TensixSpace> get(const Program &program,
                                         const CompileOptions &options);
  LogicalResult fill(const Job &job);

  /// Puts the knobs of each layer at the position of its contraction.
  std::vector<Knobs> place(ArrayRef<Knobs> ofLayers) const {
    std::vector<Knobs> placed(sites.size());
    for (auto [layer, knobs] : llvm::zip_equal(settings.layers, ofLayers))
      placed[positions.at(layer.plan)] = knobs;
    return placed;
  }

  OwningOpRef<ModuleOp> module;
  /// Each has the knobs that are fixed, or none.
  std::vector<Plan> plans, usualPlans;
  tensix::Agenda agenda;
  std::vector<ContractionSite> sites;
  /// From the position of a Plan to that of its contraction.
  DenseMap<size_t, size_t> positions;
  tensix::BlockingCache blockings;
  Settings settings;
};
} // namespace

LogicalResult TensixSpace::fill(const Job &job) {
  StringRef owner = job.backend.info.knobOwner;
  KnobRequest request = job.options.getKnobRequest();
  if (llvm::Error error = request.readOptions(owner))
    return job.emitError() << llvm::toString(std::move(error));
  module = job.module.clone();
  module->getContext()->loadDialect<tensix::TensixDialect>();
  if (failed(runPipeline(*module, buildTensixFrontPipeline)) ||
      (job.options.arch &&
       failed(tensix::setChip(*module, *job.options.arch))) ||
      failed(tensix::resolveCores(*module, request)))
    return failure();
  usualPlans = plans = PlanAnalysis(*module).getPlans().vec();
  for (Plan &plan : usualPlans)
    if (plan.contraction)
      plan.contraction->knobs = {};
  FailureOr<tensix::Agenda> usual = tensix::Agenda::get(
      module->lookupSymbol<func::FuncOp>(job.program.getEntry()), usualPlans);
  if (failed(usual))
    return failure();
  agenda = std::move(*usual);
  sites = listContractions(*module, plans);
  for (auto [position, site] : llvm::enumerate(sites)) {
    if (!site.plan)
      continue;
    size_t index = site.plan - plans.data();
    positions[index] = position;
    Knobs &knobs = plans[index].contraction->knobs;
    knobs = request.choose(site.getWrittenKnobs(), position).ownedBy(owner);
    // That check would leave `own` open.
    if (Knobs copy = knobs;
        failed(refuseQuantization(site.op->getLoc(), "Tensix", copy)))
      return failure();
  }
  FailureOr<Settings> all = Settings::list(plans, agenda, blockings);
  if (succeeded(all))
    settings = std::move(*all);
  return all;
}

llvm::Expected<TensixSpace> TensixSpace::get(const Program &program,
                                             const CompileOptions &options) {
  TensixSpace space;
  Description unused;
  if (llvm::Error error =
          withJob(program, options, unused,
                  [&](const Job &job) { return space.fill(job); }))
    return error;
  return space;
}

llvm::Expected<std::vector<CompileOptions>>
logos::listTensixTrials(const Program &program, const CompileOptions &options,
                        bool fixesThreads) {
  llvm::Expected<TensixSpace> space = TensixSpace::get(program, options);
  if (!space)
    return space.takeError();
  CompileOptions trial = options;
  if (!fixesThreads)
    trial.threads = countUsableCores();
  std::vector<CompileOptions> trials;
  for (const Combination &each : space->settings.uniform) {
    trial.contractions = space->place(space->settings.getKnobs(each));
    trials.push_back(trial);
  }
  if (trials.empty())
    return makeError("no setting is legal for all the contractions at once");
  return trials;
}

/// Returns the combination that was the last to meet the budget, if any did.
static llvm::Expected<std::optional<Combination>>
findFastest(const SearchJob &job, const Settings &settings,
            tensix::Sampler &sampler, Sensitivity *sensitivity,
            OrderedSearch::Confirmation confirm) {
  // The screen knows only the relative error.
  if (job.budget.minPcc)
    return searchLayers(job, settings, *sensitivity, confirm);
  OrderedSearch search(settings, sampler, job.exact, job.budget.getLimit(),
                       confirm);
  if (search.canTryAll()) {
    if (llvm::Error error = search.tryInOrder(search.listAll()))
      return error;
  } else {
    if (llvm::Error error = searchLayers(job, settings, *sensitivity, confirm)
                                .moveInto(search.best))
      return error;
    if (!search.isSmall())
      return search.best;
    if (llvm::Error error = search.tryInOrder(settings.uniform))
      return error;
    if (llvm::Error error =
            search.best ? search.improveEachLayer() : llvm::Error::success())
      return error;
  }
  if (llvm::Error error =
          search.best ? llvm::Error::success() : search.confirmClosest())
    return error;
  return search.best;
}

llvm::Error logos::searchTensix(const SearchJob &job) {
  const Program &program = job.program;
  llvm::Expected<TensixSpace> space = TensixSpace::get(program, job.options);
  if (!space)
    return space.takeError();
  const Settings &settings = space->settings;
  if (settings.layers.empty())
    return job.confirm({}).takeError();

  DenseMap<Operation *, std::optional<Kernel>> hostWork;
  auto runOnHost = [&](Operation *op, ArrayRef<void *> operands, void *result) {
    auto [known, isNew] = hostWork.try_emplace(op);
    if (isNew)
      known->second = llvm::expectedToStdOptional(compileHostWork(program, op));
    // What fails is for a whole run to report.
    if (known->second)
      llvm::consumeError(known->second->run(operands, result));
  };
  std::unique_ptr<tensix::Sampler> sampler;
  if (llvm::Error error = program.diagnose([&] {
        sampler = tensix::Sampler::create(
            space->module->lookupSymbol<func::FuncOp>(program.getEntry()),
            space->plans, space->agenda, job.arguments, space->blockings,
            runOnHost);
        return success(sampler != nullptr);
      }))
    return error;
  std::optional<Sensitivity> sensitivity;
  if (settings.layers.size() > 1 || job.budget.minPcc) {
    llvm::Expected<Sensitivity> made =
        Sensitivity::create(job, settings, *sampler);
    if (!made)
      return made.takeError();
    sensitivity.emplace(std::move(*made));
  }

  llvm::Expected<std::optional<Combination>> best = findFastest(
      job, settings, *sampler, sensitivity ? &*sensitivity : nullptr,
      [&](const Combination &candidate) {
        return job.confirm(space->place(settings.getKnobs(candidate)));
      });
  if (!best || !*best || settings.layers.size() == 1)
    return best.takeError();
  job.variances.resize(space->sites.size());
  for (size_t layer = settings.layers.size(); layer-- > 0;)
    job.variances[space->positions.at(settings.layers[layer].plan)] =
        sensitivity->predict(layer, (**best)[layer]).front();
  return llvm::Error::success();
}
