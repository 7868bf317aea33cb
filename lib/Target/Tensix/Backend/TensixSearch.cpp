//===- TensixSearch.cpp - The fastest Tensix knobs within a budget --------===//
//
// Time is known from the cycle model, so candidates are tried fastest first,
// and the first to meet the budget is the answer. Only where several
// contractions have too many combinations is that list a selection.
//
//===----------------------------------------------------------------------===//

#include "TensixSearch.h"

#include "ErrorEstimator.h"
#include "logos/Pipelines/TensixPipeline.h"
#include "logos/Support/Errors.h"
#include "logos/Target/Common/ResolveKnobs.h"
#include "logos/Target/Tensix/Settings.h"
#include "logos/Tuning/MeasureError.h"

#include "llvm/Support/Threading.h"

#include <cmath>
#include <set>

using namespace mlir;
using namespace logos;
using tensix::Settings;
using Combination = Settings::Combination;

/// In tile products, of some 20 microseconds each: what may be spent on trying
/// candidates whole, and what it costs to set one up.
constexpr double kAffordableWork = 6e5, kWorkPerCandidate = 8;
/// So few combinations are all tried, however large the program.
constexpr double kFewCombinations = 256;
/// Where nothing meets the budget in a large program, this many of the best
/// estimates are looked into.
constexpr size_t kClosestCandidates = 24;
/// A slower option is kept only if its squared error is less by this factor.
constexpr double kWorthwhileGain = 0.97;

using Confirmation = decltype(SearchJob::confirm);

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
  /// Each has the knobs that are fixed.
  std::vector<Plan> plans;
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
      (job.options.arch && failed(tensix::setChip(*module, *job.options.arch))))
    return failure();
  plans = PlanAnalysis(*module).getPlans().vec();
  sites = listContractions(*module, plans);
  Knobs ofModule;
  ofModule.readFrom(*module);
  for (auto [position, site] : llvm::enumerate(sites)) {
    if (!site.plan)
      continue;
    size_t index = site.plan - plans.data();
    positions[index] = position;
    Knobs &knobs = plans[index].contraction->knobs;
    knobs = ofModule;
    knobs.overlay(site.contraction);
    knobs = request.choose(knobs, position).ownedBy(owner);
    if (failed(refuseQuantization(site.op->getLoc(), "Tensix", knobs)))
      return failure();
  }
  FailureOr<Settings> all = Settings::list(plans, blockings);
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
    trial.threads = llvm::hardware_concurrency().compute_thread_count();
  std::vector<CompileOptions> trials;
  for (const Combination &each : space->settings.uniform) {
    trial.contractions = space->place(space->settings.getKnobs(each));
    trials.push_back(trial);
  }
  if (trials.empty())
    return makeError("no setting is legal for all the contractions at once");
  return trials;
}

namespace {
/// Options for the first few layers, with the error that each adds on its own.
struct Tradeoff {
  Combination options;
  double seconds = 0, squaredError = 0;
};

class TensixSearch {
public:
  TensixSearch(const Settings &settings, tensix::Sampler &sampler,
               ArrayRef<Array> exact, double budget, Confirmation confirm)
      : settings(settings), sampler(sampler), budget(budget), confirm(confirm),
        work(sampler.countWork() + kWorkPerCandidate) {
    double options = 0;
    for (const Settings::Layer &layer : settings.layers) {
      combinations *= layer.options.size();
      options += layer.options.size();
    }
    isSmall = options * work <= kAffordableWork;
    estimator.emplace(sampler, exact, isSmall);
  }

  llvm::Error run();

private:
  std::vector<Combination> listAll() const;
  std::vector<Tradeoff> findFront(const Settings::Layer &layer);
  std::vector<Combination> listPromising();

  void select(const Combination &candidate);
  ErrorEstimator::Outcome judge(const Combination &candidate, double limit);
  llvm::Expected<double> runWhole(const Combination &candidate);
  /// Makes the fastest of them that meets the budget the best.
  llvm::Error tryInOrder(std::vector<Combination> candidates);
  llvm::Error improveEachLayer();
  llvm::Error confirmClosest();

  const Settings &settings;
  tensix::Sampler &sampler;
  double budget;
  Confirmation confirm;
  double work, combinations = 1;
  bool isSmall = false;
  std::optional<ErrorEstimator> estimator;

  /// Each layer's options that are worth a try on their own.
  std::vector<std::vector<unsigned>> shortlists;
  /// The error of each candidate that was ruled out, mostly as estimated.
  std::map<Combination, double> rejected;
  double leastConfirmed = INFINITY;
  std::optional<Combination> best;
};
} // namespace

/// Keeps each point whose error is clearly less than that of all faster ones.
static void keepFront(std::vector<Tradeoff> &points) {
  llvm::sort(points, [](const Tradeoff &x, const Tradeoff &y) {
    return std::tie(x.seconds, x.squaredError) <
           std::tie(y.seconds, y.squaredError);
  });
  std::vector<Tradeoff> front;
  for (Tradeoff &point : points)
    if (front.empty() ||
        point.squaredError < kWorthwhileGain * front.back().squaredError)
      front.push_back(std::move(point));
  points = std::move(front);
}

std::vector<Combination> TensixSearch::listAll() const {
  std::vector<Combination> all(1);
  for (const Settings::Layer &layer : settings.layers) {
    std::vector<Combination> longer;
    for (const Combination &start : all)
      for (unsigned option : llvm::seq(layer.options.size()))
        longer.emplace_back(start).push_back(option);
    all = std::move(longer);
  }
  return all;
}

/// A layer's own error is how far it strays from its default knobs, which are
/// the most precise, on two rows of its first tile and of its last.
std::vector<Tradeoff> TensixSearch::findFront(const Settings::Layer &layer) {
  std::vector<tensix::Patch> tiles = sampler.listTiles(layer.plan);
  auto sample = [&](const Knobs &knobs) {
    sampler.setKnobs(layer.plan, knobs);
    std::vector<double> values;
    for (tensix::Patch patch : {tiles.front(), tiles.back()}) {
      patch.rows = std::min<int64_t>(patch.rows, 2);
      llvm::append_range(values, sampler.compute(layer.plan, patch));
    }
    return values;
  };

  auto order = llvm::to_vector(llvm::seq<unsigned>(layer.options.size()));
  llvm::sort(order, [&](unsigned x, unsigned y) {
    return std::tie(layer.options[x].seconds, x) <
           std::tie(layer.options[y].seconds, y);
  });
  std::vector<double> precise = sample({});
  std::vector<Tradeoff> points;
  for (unsigned option : order) {
    double error = 0, norm = 0;
    for (auto [value, truth] :
         llvm::zip_equal(sample(layer.options[option].knobs), precise)) {
      error += getSquaredError(value, truth);
      norm += getSquaredNorm(truth);
    }
    double ratio = getErrorRatio(error, norm);
    points.push_back({{option}, layer.options[option].seconds, ratio * ratio});
    // Only the order of an f32 sum differs, so slower ones are no better.
    if (ratio < 1e-6 && norm > 0)
      break;
  }
  sampler.setKnobs(layer.plan, {});
  keepFront(points);
  return points;
}

/// Those that would be best if the layers' errors added up in quadrature.
std::vector<Combination> TensixSearch::listPromising() {
  std::vector<Tradeoff> joint(1);
  for (const Settings::Layer &layer : settings.layers) {
    std::vector<unsigned> &shortlist = shortlists.emplace_back();
    std::vector<Tradeoff> longer;
    for (const Tradeoff &own : findFront(layer)) {
      shortlist.push_back(own.options.front());
      for (const Tradeoff &start : joint) {
        Tradeoff &both = longer.emplace_back(start);
        both.options.push_back(own.options.front());
        both.seconds += own.seconds;
        both.squaredError += own.squaredError;
      }
    }
    if (isSmall)
      shortlist.assign(llvm::seq<unsigned>(layer.options.size()).begin(),
                       llvm::seq<unsigned>(layer.options.size()).end());
    keepFront(longer);
    joint = std::move(longer);
  }

  std::vector<Combination> candidates;
  candidates.reserve(joint.size());
  for (Tradeoff &point : joint)
    candidates.push_back(std::move(point.options));
  // A sample can miss what tells options apart, so those with full-precision
  // formats are tried regardless.
  for (const Combination &uniform : settings.uniform) {
    auto isPrecise = [](const Knobs &knobs) {
      return knobs.fidelity >= Fidelity::HiFi3 &&
             knobs.dst != SumFormat::BF16 && knobs.partial != SumFormat::BF16 &&
             knobs.reload != Reload::Tf32 &&
             knobs.weights != WeightFormat::Bfp8B;
    };
    if (isSmall || llvm::all_of(settings.getKnobs(uniform), isPrecise))
      candidates.push_back(uniform);
  }
  return candidates;
}

void TensixSearch::select(const Combination &candidate) {
  for (auto [layer, option] : llvm::zip_equal(settings.layers, candidate))
    sampler.setKnobs(layer.plan, layer.options[option].knobs);
}

ErrorEstimator::Outcome TensixSearch::judge(const Combination &candidate,
                                            double limit) {
  select(candidate);
  return estimator->judge(limit);
}

llvm::Expected<double> TensixSearch::runWhole(const Combination &candidate) {
  llvm::Expected<double> error = confirm(settings.getKnobs(candidate));
  if (error && *error > budget) {
    leastConfirmed = std::min(leastConfirmed, *error);
    select(candidate);
    estimator->learn(*error);
  }
  return error;
}

llvm::Error TensixSearch::tryInOrder(std::vector<Combination> candidates) {
  // Among equals, the earlier options have the more precise formats.
  llvm::sort(candidates, [&](const Combination &x, const Combination &y) {
    auto first = settings.getCost(x), second = settings.getCost(y);
    return std::tie(first, x) < std::tie(second, y);
  });
  for (const Combination &candidate : candidates) {
    if (best && settings.getCost(candidate) >= settings.getCost(*best))
      break;
    if (rejected.contains(candidate))
      continue;
    auto [passes, error] = judge(candidate, budget);
    if (passes) {
      if (llvm::Error failure = runWhole(candidate).moveInto(error))
        return failure;
      if (error <= budget) {
        best = candidate;
        break;
      }
    }
    rejected[candidate] = error;
  }
  return llvm::Error::success();
}

llvm::Error TensixSearch::improveEachLayer() {
  for (std::optional<Combination> before; before != best;) {
    before = best;
    for (auto [layer, shortlist] : llvm::enumerate(shortlists)) {
      std::vector<Combination> candidates;
      for (unsigned option : shortlist)
        candidates.emplace_back(*best)[layer] = option;
      if (llvm::Error error = tryInOrder(std::move(candidates)))
        return error;
    }
  }
  return llvm::Error::success();
}

llvm::Error TensixSearch::confirmClosest() {
  auto closest = llvm::to_vector_of<std::pair<Combination, double>>(rejected);
  // Of those within about a percent of each other, the faster comes first.
  auto sortClosest = [&] {
    auto rank = [&](const std::pair<Combination, double> &entry) {
      return std::pair(std::round(100 * std::log(entry.second)),
                       settings.getCost(entry.first));
    };
    llvm::sort(closest,
               [&](const auto &x, const auto &y) { return rank(x) < rank(y); });
  };
  sortClosest();
  if (!isSmall) {
    // Those that differ only in their K blocks would crowd out the rest.
    std::set<std::string> kinds;
    llvm::erase_if(closest, [&](const auto &entry) {
      std::string kind;
      llvm::raw_string_ostream os(kind);
      for (Knobs &knobs : settings.getKnobs(entry.first)) {
        knobs.kBlock.reset();
        printKnobs(os, knobs);
      }
      return kinds.size() == kClosestCandidates || !kinds.insert(kind).second;
    });
    for (auto &[candidate, error] : closest) {
      select(candidate);
      error = estimator->estimate();
    }
    sortClosest();
  }
  for (auto [rank, candidate] :
       llvm::enumerate(llvm::make_first_range(closest))) {
    double limit = leastConfirmed * (isSmall ? 1 - 1e-6 : 1 - 1e-2);
    if (rank > 0 && (std::isinf(limit) ? std::isinf(closest[rank].second)
                                       : !judge(candidate, limit).passes))
      continue;
    llvm::Expected<double> error = runWhole(candidate);
    if (!error)
      return error.takeError();
    if (*error <= budget)
      break;
  }
  return llvm::Error::success();
}

llvm::Error TensixSearch::run() {
  bool triesAll = settings.layers.size() <= 1 ||
                  combinations <= kFewCombinations ||
                  combinations * work <= kAffordableWork;
  if (llvm::Error error = tryInOrder(triesAll ? listAll() : listPromising()))
    return error;
  return best ? improveEachLayer() : confirmClosest();
}

llvm::Error logos::searchTensix(const SearchJob &job) {
  const Program &program = job.program;
  llvm::Expected<TensixSpace> space = TensixSpace::get(program, job.options);
  if (!space)
    return space.takeError();
  std::unique_ptr<tensix::Sampler> sampler;
  if (llvm::Error error = program.diagnose([&] {
        sampler = tensix::Sampler::create(
            space->module->lookupSymbol<func::FuncOp>(program.getEntry()),
            space->plans, job.arguments, space->blockings);
        return success(sampler != nullptr);
      }))
    return error;
  auto confirm = [&](ArrayRef<Knobs> ofLayers) {
    return job.confirm(space->place(ofLayers));
  };
  return TensixSearch(space->settings, *sampler, job.exact, job.budget, confirm)
      .run();
}
