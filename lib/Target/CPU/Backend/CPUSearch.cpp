//===- CPUSearch.cpp - The fastest quantisation within a budget -----------===//
//
// Times and errors are measured on the whole program.
//
//===----------------------------------------------------------------------===//

#include "CPUSearch.h"

#include "Profile.h"

#include "logos/Dialect/Plan/Transforms/Layers.h"
#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Tuning/Allotment.h"

#include <cmath>

using namespace mlir;
using namespace logos;

/// What a layer may be given. The first is exact, and the last errs most.
static constexpr Knobs kQuantizations[] = {
    {},
    {.activations = ActivationFormat::I8},
    {.weights = WeightFormat::I8},
    {.weights = WeightFormat::I8, .activations = ActivationFormat::I8},
    {.weights = WeightFormat::I4},
    {.weights = WeightFormat::I4, .activations = ActivationFormat::I8}};
static constexpr size_t kQuantizationCount = std::size(kQuantizations);

/// Each measurement compiles the program. So beyond this many layers, those of
/// one shape are probed together; and a choice is revised only so often.
static constexpr size_t kMostProbes = 16, kMostRevisions = 6;
/// A smaller share of a layer's time may be noise, and is not worth any error.
static constexpr double kLeastSaving = 0.05;

namespace {
struct OpenLayer {
  size_t position = 0;
  Plan::Shape shape;
  /// Places in `kQuantizations`, ascending.
  SmallVector<size_t> options;
  std::array<double, kQuantizationCount> seconds{};
  /// Its part of the squared error that an option gives in every layer.
  double share = 0;
};

struct OpenLayers {
  static llvm::Expected<OpenLayers> find(const Program &program,
                                         const CompileOptions &options);

  std::vector<OpenLayer> layers;
  /// One for each contraction.
  std::vector<Knobs> given;
};
} // namespace

static SmallVector<size_t> listOptions(const plan::Layer &layer,
                                       const Knobs &fixed) {
  SmallVector<size_t> options;
  if (!layer.changesRarely || layer.isSlight)
    return options;
  for (auto [index, option] : llvm::enumerate(kQuantizations)) {
    Knobs wanted = option;
    wanted.overlay(fixed);
    bool clashes = (option.weights && fixed.weights) ||
                   (option.activations && fixed.activations) ||
                   (layer.isTied && option.weights == WeightFormat::I4);
    if (!clashes &&
        spellQuantization(layer.honour(wanted)) == spellQuantization(wanted))
      options.push_back(index);
  }
  return options;
}

llvm::Expected<OpenLayers> OpenLayers::find(const Program &program,
                                            const CompileOptions &options) {
  OpenLayers open;
  auto fill = [&](const Job &job) -> LogicalResult {
    KnobRequest request = options.getKnobRequest();
    if (llvm::Error error = request.readOptions(job.backend.info.knobOwner))
      return job.emitError() << llvm::toString(std::move(error));
    if (failed(runPipeline(job.module, buildCpuFrontPipeline)))
      return failure();
    PlanAnalysis plans(job.module);
    std::vector<ContractionSite> sites =
        listContractions(job.module, plans.getPlans());
    open.given = options.contractions;
    open.given.resize(sites.size());
    for (auto [position, site] : llvm::enumerate(sites)) {
      std::optional<plan::Layer> layer =
          site.plan ? plan::Layer::match(*site.plan) : std::nullopt;
      Knobs written = site.getWrittenKnobs();
      if (SmallVector<size_t> own =
              layer ? listOptions(*layer, request.choose(written, position))
                    : SmallVector<size_t>();
          own.size() > 1)
        open.layers.push_back(
            {position, site.plan->getShape(), std::move(own)});
    }
    return success();
  };
  Description unused;
  if (llvm::Error error = withJob(program, options, unused, fill))
    return error;
  return open;
}

llvm::Expected<std::vector<Knobs>>
logos::listQuantizations(const Program &program,
                         const CompileOptions &options) {
  llvm::Expected<OpenLayers> open = OpenLayers::find(program, options);
  if (!open)
    return open.takeError();
  std::vector<Knobs> all;
  for (size_t index : llvm::seq<size_t>(1, kQuantizationCount))
    if (llvm::any_of(open->layers, [&](const OpenLayer &layer) {
          return llvm::is_contained(layer.options, index);
        }))
      all.push_back(kQuantizations[index]);
  return all;
}

namespace {
class QuantizationSearch {
  /// An option for each layer.
  using Choice = std::vector<size_t>;

public:
  QuantizationSearch(const SearchJob &job, OpenLayers open)
      : job(job), layers(std::move(open.layers)), given(std::move(open.given)) {
  }

  llvm::Error run() {
    Choice best = chooseAll(0);
    double limit = job.budget.getLimit();
    if (llvm::Error error = job.confirm(place(best)).moveInto(leastError))
      return error;
    if (layers.empty() || !(leastError <= limit))
      return llvm::Error::success();
    if (llvm::Error error = measureOptions())
      return error;

    double room = limit * limit - leastError * leastError;
    best = decode(allot().choose(INFINITY).first);
    llvm::Expected<double> variance = measure(best);
    if (!variance || *variance <= room)
      return variance ? job.confirm(place(best)).takeError()
                      : variance.takeError();
    if (llvm::Error error = measureShares())
      return error;
    llvm::Expected<Allotment::Choice> found = allot().revise(
        room, kMostRevisions, [&](const Allotment::Choice &choice) {
          return measure(decode(choice));
        });
    return found ? job.confirm(place(decode(*found))).takeError()
                 : found.takeError();
  }

private:
  /// For each layer, `option` or else the nearest that errs less.
  Choice chooseAll(size_t option) const {
    Choice choice;
    for (const OpenLayer &layer : layers)
      choice.push_back(
          llvm::upper_bound(ArrayRef(layer.options).drop_front(), option)[-1]);
    return choice;
  }

  std::vector<Knobs> place(const Choice &choice) const {
    std::vector<Knobs> knobs = given;
    for (auto [layer, option] : llvm::zip_equal(layers, choice))
      knobs[layer.position].overlay(kQuantizations[option]);
    return knobs;
  }

  Allotment allot() const {
    Allotment allotment{.leastSaving = kLeastSaving};
    for (const OpenLayer &layer : layers) {
      std::vector<Allotment::Option> &options = allotment.layers.emplace_back();
      for (size_t option : layer.options)
        options.push_back(
            {layer.seconds[option], layer.share * uniform[option]});
    }
    return allotment;
  }

  Choice decode(Allotment::Choice choice) const {
    for (auto [layer, position] : llvm::zip_equal(layers, choice))
      position = layer.options[position];
    return choice;
  }

  /// The squared error that `choice` adds. It is huge where the error is not
  /// finite.
  llvm::Expected<double> measure(const Choice &choice) {
    if (auto known = variances.find(choice); known != variances.end())
      return known->second;
    job.progress(double(variances.size()) /
                 (kQuantizationCount + kMostProbes + kMostRevisions));
    llvm::Expected<double> error = job.confirm(place(choice));
    if (!error)
      return error;
    return variances[choice] =
               std::isfinite(*error)
                   ? std::max(*error * *error - leastError * leastError, 0.0)
                   : 1e30;
  }

  /// Times each option that a layer has, and finds what it errs by in all of
  /// them.
  llvm::Error measureOptions() {
    variances[chooseAll(0)] = 0;
    for (size_t option : llvm::seq(kQuantizationCount)) {
      Choice choice = chooseAll(option);
      if (!llvm::is_contained(choice, option))
        continue;
      CompileOptions options = job.options;
      options.contractions = place(choice);
      std::vector<double> seconds;
      if (llvm::Error error =
              timeContractions(job.program, options, job.arguments)
                  .moveInto(seconds))
        return error;
      for (auto [layer, own] : llvm::zip_equal(layers, choice))
        if (own == option)
          layer.seconds[option] = seconds[layer.position];
    }
    return llvm::Error::success();
  }

  llvm::Error measureShares() {
    for (size_t option : llvm::seq(kQuantizationCount))
      if (llvm::Error error =
              measure(chooseAll(option)).moveInto(uniform[option]))
        return error;

    auto order = llvm::to_vector(llvm::seq(layers.size()));
    auto describe = [&](size_t i) {
      return std::pair(layers[i].shape.n, layers[i].shape.k);
    };
    std::ranges::stable_sort(order, {}, describe);
    size_t size = llvm::divideCeil(layers.size(), kMostProbes);
    double total = 0;
    for (ArrayRef<size_t> rest = order; !rest.empty();) {
      ArrayRef<size_t> part = rest.take_front(size).take_while(
          [&](size_t i) { return describe(i) == describe(rest.front()); });
      rest = rest.drop_front(part.size());
      Choice choice = chooseAll(0);
      for (size_t i : part)
        choice[i] = layers[i].options.back();
      llvm::Expected<double> variance = measure(choice);
      if (!variance)
        return variance.takeError();
      // A layer whose coarsest option is a fine one would err more with the
      // others'.
      for (size_t i : part)
        total += layers[i].share =
            *variance / double(part.size()) /
            std::max(uniform[choice[i]], std::numeric_limits<double>::min());
    }
    for (OpenLayer &layer : layers)
      layer.share /= std::max(total, 1.0);
    return llvm::Error::success();
  }

  const SearchJob &job;
  std::vector<OpenLayer> layers;
  std::vector<Knobs> given;
  double leastError = 0;
  /// The squared error that each option adds where every layer takes it.
  std::array<double, kQuantizationCount> uniform{};
  std::map<Choice, double> variances;
};
} // namespace

llvm::Error logos::searchQuantizations(const SearchJob &job) {
  llvm::Expected<OpenLayers> open = OpenLayers::find(job.program, job.options);
  return open ? QuantizationSearch(job, std::move(*open)).run()
              : open.takeError();
}
