//===- LayerSearch.cpp - Tensix knobs for each layer of a model -----------===//

#include "LayerSearch.h"

#include "logos/Tuning/Allotment.h"

#include <cmath>
#include <set>

using namespace llvm;
using namespace logos;
using tensix::Settings;
using Combination = Settings::Combination;

/// A slower option is kept only if its squared error is less by this factor.
constexpr double kWorthwhileGain = 0.97;
/// Whole runs after the first.
constexpr size_t kRevisions = 7;
/// The part of the progress bar that the layers' probes take.
constexpr double kProbingShare = 0.6;

/// The fastest of each group of options that err alike, fastest first. Among
/// equals, that is the one with fewest K blocks, and so fewest roundings.
static std::vector<unsigned> listDistinct(ArrayRef<Settings::Option> options) {
  auto order = to_vector(seq<unsigned>(options.size()));
  sort(order, [&](unsigned x, unsigned y) {
    const Settings::Option &a = options[x], &b = options[y];
    return std::tie(a.seconds, a.passes, b.knobs.kBlock, x) <
           std::tie(b.seconds, b.passes, a.knobs.kBlock, y);
  });
  std::set<decltype(Knobs().list())> seen;
  std::vector<unsigned> distinct;
  for (unsigned option : order) {
    Knobs group = options[option].knobs;
    group.kBlock.reset();
    if (group.dst != SumFormat::BF16 || group.packer != Packer::No)
      group.packer.reset();
    if (seen.insert(group.list()).second)
      distinct.push_back(option);
  }
  return distinct;
}

Expected<std::optional<Combination>>
logos::searchLayers(const SearchJob &job, const Settings &settings,
                    Sensitivity &sensitivity,
                    OrderedSearch::Confirmation confirm) {
  size_t count = settings.layers.size();
  // For each layer, the options that err clearly less than all faster ones.
  std::vector<std::vector<unsigned>> fronts(count);
  Allotment allotment{.layers = decltype(Allotment::layers)(count)};
  for (size_t layer = count; layer-- > 0;) {
    ArrayRef<Settings::Option> options = settings.layers[layer].options;
    std::vector<unsigned> distinct = listDistinct(options);
    std::vector<Allotment::Option> &front = allotment.layers[layer];
    for (auto [option, variance] :
         zip_equal(distinct, sensitivity.predict(layer, distinct))) {
      if (!front.empty() &&
          variance >= kWorthwhileGain * front.front().variance)
        continue;
      front.insert(front.begin(), {options[option].seconds, variance});
      fronts[layer].insert(fronts[layer].begin(), option);
    }
    // A sample can miss what tells options apart, so it starts from the
    // defaults.
    if (std::optional<unsigned> usual = settings.layers[layer].usual;
        usual && *usual != fronts[layer].front() &&
        options[*usual].seconds >= front.front().seconds) {
      front.insert(front.begin(),
                   {options[*usual].seconds, front.front().variance});
      fronts[layer].insert(fronts[layer].begin(), *usual);
    }
    job.progress(kProbingShare * double(count - layer) / double(count));
  }

  auto combine = [&](const Allotment::Choice &choice) {
    Combination combination;
    for (auto [front, position] : zip_equal(fronts, choice))
      combination.push_back(front[position]);
    return combination;
  };
  double runs = 0, least = 0, limit = job.budget.getLimit();
  auto run = [&](const Allotment::Choice &choice) {
    Expected<double> distance = confirm(combine(choice));
    job.progress(kProbingShare +
                 (1 - kProbingShare) * ++runs / (kRevisions + 1));
    return distance;
  };
  if (Error error = run(Allotment::Choice(count)).moveInto(least))
    return error;
  if (!(least <= limit))
    return std::nullopt;
  double room = limit * limit - least * least;
  Expected<Allotment::Choice> best = allotment.revise(
      room, kRevisions,
      [&](const Allotment::Choice &choice) -> Expected<double> {
        Expected<double> distance = run(choice);
        if (!distance)
          return distance;
        double variance = std::max(*distance * *distance - least * least, 0.0);
        // Rounding must not put it on the other side of the budget.
        return *distance <= limit
                   ? std::min(variance, room)
                   : std::fmax(variance, std::nextafter(room, INFINITY));
      });
  if (!best)
    return best.takeError();
  return combine(*best);
}
