//===- Settings.h - Every way to set a program's Tensix knobs -------------===//

#ifndef LOGOS_TARGET_TENSIX_SETTINGS_H
#define LOGOS_TARGET_TENSIX_SETTINGS_H

#include "logos/Target/Tensix/Agenda.h"

namespace logos::tensix {

/// The legal values of the knobs that a program's Plans leave unset. A knob
/// with nothing to govern is not varied, and neither are weights widened.
struct Settings {
  struct Option {
    /// All of them, resolved.
    Knobs knobs;
    /// By the cycle model, with what it takes to bring the inputs.
    double seconds = 0;
    int64_t passes = 0;
  };
  struct Layer {
    /// The position of the contraction's Plan.
    size_t plan = 0;
    /// The more precise formats first.
    llvm::ArrayRef<Option> options;
    /// The position of the option that it has without a search, if that is
    /// legal.
    std::optional<unsigned> usual;
  };
  /// For each layer, the position of one of its options.
  using Combination = std::vector<unsigned>;

  /// Reports why, if some contraction has no legal setting.
  static mlir::FailureOr<Settings> list(llvm::ArrayRef<Plan> plans,
                                        const Agenda &agenda,
                                        BlockingCache &blockings);

  std::vector<Knobs> getKnobs(const Combination &combination) const;
  /// The modelled time, and then the fidelity passes. Less is better.
  std::pair<double, int64_t> getCost(const Combination &combination) const;

  std::vector<Layer> layers;
  /// Those in which the layers agree on every knob that was theirs to choose.
  std::vector<Combination> uniform;
  /// The options of each kind of layer.
  std::vector<std::shared_ptr<const std::vector<Option>>> storage;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_SETTINGS_H
