//===- Settings.cpp - Every way to set a program's Tensix knobs -----------===//

#include "logos/Target/Tensix/Settings.h"

#include "Tiler.h"
#include "logos/Target/Tensix/Passes.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/InterleavedRange.h"

#include <set>

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// Every value of every knob, with K blocks of so many `tiles`.
static std::vector<Knobs> listKnobValues(const std::set<int64_t> &tiles) {
  std::vector<Knobs> all(1);
  auto vary = [&](auto member, const auto &values) {
    std::vector<Knobs> varied;
    for (const Knobs &knobs : all)
      for (auto value : values)
        varied.emplace_back(knobs).*member = value;
    all = std::move(varied);
  };
  constexpr std::array kSums = {SumFormat::F32, SumFormat::BF16};
  vary(&Knobs::fidelity, std::array{Fidelity::LoFi, Fidelity::HiFi2,
                                    Fidelity::HiFi3, Fidelity::HiFi4});
  vary(&Knobs::weights, std::array{WeightFormat::F32, WeightFormat::BF16,
                                   WeightFormat::Bfp8B, WeightFormat::Bfp4B});
  vary(&Knobs::activations,
       std::array<std::optional<ActivationFormat>, 3>{
           std::nullopt, ActivationFormat::BF16, ActivationFormat::Bfp8B});
  vary(&Knobs::dst, kSums);
  vary(&Knobs::partial, kSums);
  vary(&Knobs::reload, std::array{Reload::Exact, Reload::Tf32});
  vary(&Knobs::packer,
       std::array{Packer::IntoTheOutput, Packer::InLocalMemory, Packer::No});
  vary(&Knobs::kBlock,
       llvm::map_range(tiles, [](int64_t count) { return count * kTileSide; }));
  return all;
}

/// All that a contraction's options depend on.
static std::string describe(const Plan &plan, const Surroundings &around) {
  std::string text;
  llvm::raw_string_ostream os(text);
  plan.print(os);
  printKnobs(os, plan.contraction->knobs);
  const Arrangement &arrangement = around.arrangement;
  os << " " << roundsToF16(plan) << " " << arrangement.transposed << " "
     << arrangement.scratchBytes << " "
     << llvm::interleaved(arrangement.readCycles);
  for (auto [supply, stored] : around.sources)
    os << " " << llvm::to_underlying(supply) << stringifyEnum(stored);
  return text;
}

static bool reloadsF32(const Workload &workload) {
  return workload.dst == Format::F32 && workload.partial == Format::F32 &&
         (workload.product.keepsPartials || workload.product.holdsSums);
}

namespace {
/// Gathers the distinct options of one contraction.
class OptionCollector {
public:
  OptionCollector(const Plan &plan, const Surroundings &around,
                  BlockingCache &blockings)
      : plan(plan), around(around),
        fixed(plan.contraction->knobs.ownedBy(kKnobOwner)),
        blockings(blockings), tiles(countTiles(plan.getShape().k)) {}

  /// The option that takes from `wanted` what is not fixed, if that is legal.
  std::optional<unsigned> find(Knobs wanted) {
    Type weights = plan.contraction->weights.storedType;
    wanted.kBlock = evenPart(tiles, *wanted.kBlock / kTileSide) * kTileSide;
    if (plan.input.storedType.isBF16() &&
        wanted.activations == ActivationFormat::BF16)
      wanted.activations.reset();
    if (weights.isBF16() && wanted.weights == WeightFormat::F32)
      wanted.weights = WeightFormat::BF16;
    if (weights.isInteger())
      wanted = {.fidelity = wanted.fidelity,
                .packer = wanted.packer,
                .kBlock = wanted.kBlock};
    wanted.overlay(fixed);
    auto [known, isNew] = positions.try_emplace(wanted.list());
    if (isNew)
      known->second = add(wanted);
    return known->second;
  }

  /// The option in which all that is open has its default.
  std::optional<unsigned> findUsual() {
    plan.contraction->knobs = fixed;
    FailureOr<Workload> workload =
        Workload::get(plan, &blockings, around.arrangement);
    return succeeded(workload) ? find(workload->knobs) : std::nullopt;
  }

  std::shared_ptr<std::vector<Settings::Option>> options =
      std::make_shared<std::vector<Settings::Option>>();

private:
  std::optional<unsigned> add(Knobs knobs) {
    plan.contraction->knobs = knobs;
    FailureOr<Workload> workload =
        Workload::get(plan, &blockings, around.arrangement);
    if (failed(workload))
      return std::nullopt;
    // Such a reload is what unpack=Halves is there to avoid.
    if (workload->unpack == Unpack::Halves && workload->product.keepsPartials &&
        workload->reloadsExactly() && !(fixed.reload && fixed.packer))
      return std::nullopt;
    if (!fixed.reload && knobs.reload == Reload::Tf32 &&
        !reloadsF32(*workload)) {
      knobs.reload = Reload::Exact;
      return find(knobs);
    }
    options->push_back({workload->knobs, around.getModelledSeconds(*workload),
                        workload->product.phases});
    return options->size() - 1;
  }

  Plan plan;
  const Surroundings &around;
  Knobs fixed;
  BlockingCache &blockings;
  int64_t tiles;
  std::map<decltype(Knobs().list()), std::optional<unsigned>> positions;
};
} // namespace

FailureOr<Settings> Settings::list(ArrayRef<Plan> plans, const Agenda &agenda,
                                   BlockingCache &blockings) {
  Settings settings;
  std::vector<OptionCollector> collectors;
  // Layers that are alike share a collector.
  llvm::StringMap<size_t> known;
  std::vector<size_t> kinds;
  std::set<int64_t> blocks;
  for (auto [index, plan] : llvm::enumerate(plans)) {
    if (!plan.contraction)
      continue;
    settings.layers.push_back({index});
    const Surroundings &around = agenda.surroundings.at(plan.anchor);
    kinds.push_back(known.try_emplace(describe(plan, around), collectors.size())
                        .first->second);
    if (kinds.back() < collectors.size())
      continue;
    collectors.emplace_back(plan, around, blockings);
    // No block is longer than L1 holds in the smallest format.
    int64_t most =
        getChip(plan.anchor).l1Bytes / (2 * getPageBytes(Format::Bfp4B));
    int64_t tiles = countTiles(plan.getShape().k);
    for (int64_t wanted = std::min(most, tiles); wanted > 0; --wanted)
      blocks.insert(evenPart(tiles, wanted));
  }
  if (collectors.empty())
    return Settings{.uniform = {{}}};

  {
    ScopedDiagnosticHandler ignoreIllegal(plans.front().anchor->getContext(),
                                          [](Diagnostic &) {});
    std::set<Combination> seen;
    for (const Knobs &wanted : listKnobValues(blocks)) {
      Combination ofKinds;
      for (OptionCollector &collector : collectors)
        if (std::optional<unsigned> option = collector.find(wanted))
          ofKinds.push_back(*option);
      if (ofKinds.size() != collectors.size() || !seen.insert(ofKinds).second)
        continue;
      Combination &combination = settings.uniform.emplace_back();
      for (size_t kind : kinds)
        combination.push_back(ofKinds[kind]);
    }
    for (auto [layer, kind] : llvm::zip_equal(settings.layers, kinds))
      layer.usual = collectors[kind].findUsual();
  }
  for (const OptionCollector &collector : collectors)
    settings.storage.emplace_back(collector.options);
  for (auto [layer, kind] : llvm::zip_equal(settings.layers, kinds)) {
    layer.options = *settings.storage[kind];
    if (!layer.options.empty())
      continue;
    // The defaults are among what failed, and say why.
    if (succeeded(Workload::get(plans[layer.plan])))
      plans[layer.plan].anchor->emitError(
          "with unpack=Halves, no setting suits the knobs that are given");
    return failure();
  }
  return settings;
}

std::vector<Knobs> Settings::getKnobs(const Combination &combination) const {
  std::vector<Knobs> knobs;
  for (auto [layer, option] : llvm::zip_equal(layers, combination))
    knobs.push_back(layer.options[option].knobs);
  return knobs;
}

std::pair<double, int64_t>
Settings::getCost(const Combination &combination) const {
  double seconds = 0;
  int64_t passes = 0;
  for (auto [layer, option] : llvm::zip_equal(layers, combination)) {
    seconds += layer.options[option].seconds;
    passes += layer.options[option].passes;
  }
  return {seconds, passes};
}
