//===- OrderedSearch.h - Tries Tensix candidates, the fastest first -------===//
//
// Time is known from the cycle model, so the first candidate to meet the budget
// is the answer. Each is screened on a sample, by its relative error.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_BACKEND_ORDEREDSEARCH_H
#define LOGOS_LIB_TARGET_TENSIX_BACKEND_ORDEREDSEARCH_H

#include "ErrorEstimator.h"
#include "logos/Target/Tensix/Settings.h"

namespace logos {

class OrderedSearch {
public:
  using Combination = tensix::Settings::Combination;
  /// Runs the whole program, and returns its distance from the exact results.
  using Confirmation =
      llvm::function_ref<llvm::Expected<double>(const Combination &)>;

  OrderedSearch(const tensix::Settings &settings, tensix::Sampler &sampler,
                llvm::ArrayRef<Array> exact, double budget,
                Confirmation confirm);

  /// Whether every combination of options can be considered, and whether every
  /// option can be run whole.
  bool canTryAll() const;
  bool isSmall() const { return isStrict; }
  std::vector<Combination> listAll() const;

  /// Makes the fastest of them that meets the budget the best, if it is faster.
  llvm::Error tryInOrder(std::vector<Combination> candidates);
  /// Speeds up one layer of the best at a time.
  llvm::Error improveEachLayer();
  /// Where none has met the budget, confirms the one of least error.
  llvm::Error confirmClosest();

  std::optional<Combination> best;

private:
  void select(const Combination &candidate);
  ErrorEstimator::Outcome judge(const Combination &candidate, double limit);
  llvm::Expected<double> runWhole(const Combination &candidate);

  const tensix::Settings &settings;
  tensix::Sampler &sampler;
  double budget;
  Confirmation confirm;
  double work;
  bool isStrict;
  ErrorEstimator estimator;

  /// The error of each candidate that was ruled out, mostly as estimated.
  std::map<Combination, double> rejected;
  double leastConfirmed = INFINITY;
};

} // namespace logos

#endif // LOGOS_LIB_TARGET_TENSIX_BACKEND_ORDEREDSEARCH_H
