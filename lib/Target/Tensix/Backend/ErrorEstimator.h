//===- ErrorEstimator.h - Rules out Tensix knobs on a sample of outputs ---===//
//
// The sample grows fourfold until it decides. docs/error-budget.md has the
// rules; what passes here is still to be confirmed by a whole run.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_BACKEND_ERRORESTIMATOR_H
#define LOGOS_LIB_TARGET_TENSIX_BACKEND_ERRORESTIMATOR_H

#include "logos/Support/Array.h"
#include "logos/Target/Tensix/Sampler.h"

namespace logos {

class ErrorEstimator {
public:
  /// With `isStrict`, knobs are ruled out only by errors that add up to more
  /// than the budget, and never by an estimate.
  ErrorEstimator(tensix::Sampler &sampler, llvm::ArrayRef<Array> exact,
                 bool isStrict);

  struct Outcome {
    bool passes = true;
    /// Of the relative error.
    double estimate = 0;
  };
  /// Judges the sampler's current knobs.
  Outcome judge(double budget);

  /// Their error on a sample of middling size.
  double estimate();
  /// Takes note that a whole run with them had `error`, and missed the budget.
  void learn(double error);

private:
  struct Piece {
    tensix::Patch patch;
    std::vector<double> exact;
    /// The larger of its own squared norm and its share of its tile's.
    double norm = 0;
  };
  /// Knobs whose error is known well. A small sample tells how much others
  /// differ from them far better than it tells the others' own error.
  struct Witness {
    /// Those of each of the smaller samples.
    std::vector<std::vector<double>> squaredErrors;
    double leastError = 0;
  };
  /// A result that a Plan computes.
  struct Output {
    size_t plan = 0, count = 0;
    double norm = 0;
    /// Ever larger samples. The last is the whole result.
    std::vector<std::vector<Piece>> samples;
    std::vector<Witness> witnesses;
  };

  struct Sums;

  void addOutput(size_t plan, const Array &exact);
  Sums measure(const Output &output, size_t level);
  Outcome judge(Output &output, double budget);

  tensix::Sampler &sampler;
  std::vector<Output> outputs;
  bool isStrict;
  /// The tile products that may still go into close calls.
  double patience;
  /// Each error that `learn` was given, over its estimate; ascending.
  std::vector<double> surprises = {1};
};

} // namespace logos

#endif // LOGOS_LIB_TARGET_TENSIX_BACKEND_ERRORESTIMATOR_H
