//===- Allotment.h - Shares an error budget among layers ------------------===//
//
// The layers' errors are taken to be independent, so that their squares add.
// That only proposes candidates: each is run before it counts.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TUNING_ALLOTMENT_H
#define LOGOS_TUNING_ALLOTMENT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace logos {

struct Allotment {
  struct Option {
    double seconds = 0;
    /// What it is expected to add to the squared error of the results.
    double variance = 0;
  };
  /// The position of an option for each layer.
  using Choice = std::vector<size_t>;

  /// Takes the step that saves most time for its error, for as long as one
  /// fits. Also returns the squared error to expect beyond the first options'.
  std::pair<Choice, double> choose(double allowance) const;

  /// The fastest choice found for which `measure` is at most `room`. The first
  /// options are known to fit. Only what is faster than the best so far is
  /// measured.
  llvm::Expected<Choice> revise(
      double room, size_t revisions,
      llvm::function_ref<llvm::Expected<double>(const Choice &)> measure) const;

  double addSeconds(const Choice &choice) const;

  /// The options of each layer, the most precise first.
  std::vector<std::vector<Option>> layers;
  /// A smaller share of a layer's time is not worth any error.
  double leastSaving = 0;
};

} // namespace logos

#endif // LOGOS_TUNING_ALLOTMENT_H
