//===- OrderedSearch.cpp - Tries Tensix candidates, the fastest first -----===//

#include "OrderedSearch.h"

#include <cmath>
#include <set>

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

static double countOptions(const Settings &settings) {
  double options = 0;
  for (const Settings::Layer &layer : settings.layers)
    options += layer.options.size();
  return options;
}

OrderedSearch::OrderedSearch(const Settings &settings, tensix::Sampler &sampler,
                             llvm::ArrayRef<Array> exact, double budget,
                             Confirmation confirm)
    : settings(settings), sampler(sampler), budget(budget), confirm(confirm),
      work(sampler.countWork() + kWorkPerCandidate),
      isStrict(countOptions(settings) * work <= kAffordableWork),
      estimator(sampler, exact, isStrict) {}

bool OrderedSearch::canTryAll() const {
  double combinations = 1;
  for (const Settings::Layer &layer : settings.layers)
    combinations *= layer.options.size();
  return settings.layers.size() <= 1 || combinations <= kFewCombinations ||
         combinations * work <= kAffordableWork;
}

std::vector<Combination> OrderedSearch::listAll() const {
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

void OrderedSearch::select(const Combination &candidate) {
  for (auto [layer, option] : llvm::zip_equal(settings.layers, candidate))
    sampler.setKnobs(layer.plan, layer.options[option].knobs);
}

ErrorEstimator::Outcome OrderedSearch::judge(const Combination &candidate,
                                             double limit) {
  select(candidate);
  return estimator.judge(limit);
}

llvm::Expected<double> OrderedSearch::runWhole(const Combination &candidate) {
  llvm::Expected<double> error = confirm(candidate);
  if (error && *error > budget) {
    leastConfirmed = std::min(leastConfirmed, *error);
    select(candidate);
    estimator.learn(*error);
  }
  return error;
}

llvm::Error OrderedSearch::tryInOrder(std::vector<Combination> candidates) {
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

llvm::Error OrderedSearch::improveEachLayer() {
  for (std::optional<Combination> before; before != best;) {
    before = best;
    for (auto [index, layer] : llvm::enumerate(settings.layers)) {
      std::vector<Combination> candidates;
      for (unsigned option : llvm::seq(layer.options.size()))
        candidates.emplace_back(*best)[index] = option;
      if (llvm::Error error = tryInOrder(std::move(candidates)))
        return error;
    }
  }
  return llvm::Error::success();
}

llvm::Error OrderedSearch::confirmClosest() {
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
  if (!isStrict) {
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
      error = estimator.estimate();
    }
    sortClosest();
  }
  for (auto [rank, candidate] :
       llvm::enumerate(llvm::make_first_range(closest))) {
    double limit = leastConfirmed * (isStrict ? 1 - 1e-6 : 1 - 1e-2);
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
