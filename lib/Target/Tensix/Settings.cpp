//===- Settings.cpp - Every way to set a program's Tensix knobs -----------===//

#include "logos/Target/Tensix/Settings.h"

#include "logos/Target/Tensix/Passes.h"

#include "mlir/IR/Diagnostics.h"

#include <set>

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// Every value of every knob, with K blocks of up to `tiles`.
static std::vector<Knobs> listKnobValues(int64_t tiles) {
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
  vary(&Knobs::weights,
       std::array{WeightFormat::F32, WeightFormat::BF16, WeightFormat::Bfp8B});
  vary(&Knobs::dst, kSums);
  vary(&Knobs::partial, kSums);
  vary(&Knobs::reload, std::array{Reload::Exact, Reload::Tf32});
  vary(&Knobs::packer,
       std::array{Packer::IntoTheOutput, Packer::InLocalMemory, Packer::No});
  vary(&Knobs::kBlock,
       llvm::map_range(llvm::seq_inclusive<int64_t>(1, tiles),
                       [](int64_t count) { return count * kTileSide; }));
  return all;
}

static bool reloadsF32(const Workload &workload) {
  return workload.dst == Format::F32 && workload.partial == Format::F32 &&
         workload.product.keepsPartials;
}

namespace {
/// Gathers the distinct options of one contraction.
class OptionCollector {
public:
  OptionCollector(const Plan &plan, BlockingCache &blockings)
      : plan(plan), fixed(plan.contraction->knobs.ownedBy(kKnobOwner)),
        blockings(blockings), tiles(countTiles(plan.getShape().k)) {}

  /// The option that takes from `wanted` what is not fixed, if that is legal.
  std::optional<unsigned> find(Knobs wanted) {
    Type weights = plan.contraction->weights.storedType;
    wanted.kBlock = std::min(*wanted.kBlock, tiles * kTileSide);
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

  std::vector<Settings::Option> options;

private:
  std::optional<unsigned> add(Knobs knobs) {
    plan.contraction->knobs = knobs;
    FailureOr<Workload> workload = Workload::get(plan, &blockings);
    if (failed(workload))
      return std::nullopt;
    if (!fixed.reload && knobs.reload == Reload::Tf32 &&
        !reloadsF32(*workload)) {
      knobs.reload = Reload::Exact;
      return find(knobs);
    }
    options.push_back({workload->knobs, workload->getModelledSeconds(),
                       workload->product.phases});
    return options.size() - 1;
  }

  Plan plan;
  Knobs fixed;
  BlockingCache &blockings;
  int64_t tiles;
  std::map<decltype(Knobs().list()), std::optional<unsigned>> positions;
};
} // namespace

FailureOr<Settings> Settings::list(ArrayRef<Plan> plans,
                                   BlockingCache &blockings) {
  Settings settings;
  std::vector<OptionCollector> collectors;
  int64_t tiles = 0;
  for (auto [index, plan] : llvm::enumerate(plans)) {
    if (!plan.contraction)
      continue;
    settings.layers.push_back({index});
    collectors.emplace_back(plan, blockings);
    // No block is longer than L1 holds in the smallest format.
    int64_t most =
        getChip(plan.anchor).l1Bytes / (2 * getPageBytes(Format::I8));
    tiles = std::max(tiles, std::min(most, countTiles(plan.getShape().k)));
  }
  if (collectors.empty())
    return Settings{.uniform = {{}}};

  {
    ScopedDiagnosticHandler ignoreIllegal(plans.front().anchor->getContext(),
                                          [](Diagnostic &) {});
    std::set<Combination> seen;
    for (const Knobs &wanted : listKnobValues(tiles)) {
      Combination combination;
      for (OptionCollector &collector : collectors)
        if (std::optional<unsigned> option = collector.find(wanted))
          combination.push_back(*option);
      if (combination.size() == collectors.size() &&
          seen.insert(combination).second)
        settings.uniform.push_back(combination);
    }
  }
  for (auto [layer, collector] : llvm::zip_equal(settings.layers, collectors)) {
    layer.options = std::move(collector.options);
    // The defaults are among what failed, and say why.
    if (layer.options.empty()) {
      (void)Workload::get(plans[layer.plan]);
      return failure();
    }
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
