//===- Sensitivity.cpp - What each layer's knobs cost the results ---------===//

#include "Sensitivity.h"

#include "logos/Driver/Arguments.h"
#include "logos/Tuning/MeasureError.h"

#include <cmath>
#include <numeric>

using namespace llvm;
using namespace logos;
using Ideal = tensix::Sampler::Ideal;

/// A layer's sample has so many rows of so many tiles.
constexpr int64_t kSampledRows = 4, kSampledTiles = 3;
/// For an error that is not finite.
constexpr double kHuge = 1e30;

static double dot(ArrayRef<double> x, ArrayRef<double> y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

Expected<Sensitivity> Sensitivity::create(const SearchJob &job,
                                          const tensix::Settings &settings,
                                          tensix::Sampler &sampler) {
  Sensitivity made(job, settings, sampler);
  for (std::vector<Array> *results : {&made.ideal, &made.disturbed})
    if (Error error = allocateArrays(job.program.getSignature().results)
                          .moveInto(*results))
      return error;
  made.idealizeAll();
  sampler.run(getPointers(made.ideal));
  return made;
}

void Sensitivity::idealizeAll() {
  for (const tensix::Settings::Layer &layer : settings.layers)
    sampler.idealize(layer.plan, Ideal::Plain);
}

std::vector<double> Sensitivity::sample(size_t layer) {
  std::vector<double> values;
  for (const tensix::Patch &patch : layers[layer].patches)
    append_range(values, sampler.compute(settings.layers[layer].plan, patch));
  for (auto [value, truth] : zip(values, layers[layer].ideal))
    value = getSquaredError(value, truth) == 0 ? 0 : value - truth;
  return values;
}

Sensitivity::Probe Sensitivity::disturb(size_t layer, Ideal how) {
  sampler.idealize(settings.layers[layer].plan, how);
  sampler.run(getPointers(disturbed));
  double distance = job.budget.getDistance(measureAccuracy(disturbed, ideal));
  return {sample(layer), std::min(distance * distance, kHuge)};
}

std::vector<double> Sensitivity::predict(size_t index,
                                         ArrayRef<unsigned> options) {
  size_t plan = settings.layers[index].plan;
  Layer &layer = layers[index];
  idealizeAll();
  if (layer.patches.empty()) {
    std::vector<tensix::Patch> tiles = sampler.listTiles(plan);
    int64_t count = std::min(kSampledTiles, ssize(tiles));
    for (int64_t i = 0; i < count; ++i) {
      tensix::Patch &patch = layer.patches.emplace_back(
          tiles[(2 * i + 1) * ssize(tiles) / (2 * count)]);
      // The first rows of a sequence are often unlike the rest.
      int64_t rows = std::min(patch.rows, kSampledRows);
      patch.row += (patch.rows - rows) / kSampledRows * kSampledRows;
      patch.rows = rows;
    }
    layer.ideal = sample(index);
    layer.scaled = disturb(index, Ideal::Scaled);
    layer.noisy = disturb(index, Ideal::Noisy);
  }

  ArrayRef<double> scaled = layer.scaled.change, noisy = layer.noisy.change;
  std::vector<double> variances;
  for (unsigned option : options) {
    sampler.setKnobs(plan, settings.layers[index].options[option].knobs);
    std::vector<double> error = sample(index);
    double along = dot(error, scaled),
           scale = along == 0 ? 0 : along / dot(scaled, scaled);
    double rest = std::max(dot(error, error) - scale * along, 0.0);
    double variance =
        layer.scaled.variance * scale * scale +
        (rest == 0 ? 0 : layer.noisy.variance * rest / dot(noisy, noisy));
    variances.push_back(variance < kHuge ? variance : kHuge);
  }
  return variances;
}
