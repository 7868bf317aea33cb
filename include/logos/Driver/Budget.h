//===- Budget.h - How far results may be from those in float64 ------------===//

#ifndef LOGOS_DRIVER_BUDGET_H
#define LOGOS_DRIVER_BUDGET_H

#include "llvm/Support/Error.h"

#include <optional>

namespace logos {

/// Each is that of the worst result.
struct Accuracy {
  /// The relative error, in the Frobenius norm.
  double error = 0;
  /// Pearson's correlation.
  double pcc = 1;
};

struct Budget {
  Budget() = default;
  Budget(std::optional<double> maxError, std::optional<double> minPcc)
      : maxError(maxError), minPcc(minPcc) {}
  Budget(double maxError) : maxError(maxError) {}

  explicit operator bool() const { return maxError || minPcc; }
  llvm::Error check() const;

  /// The budget is met if the distance is at most the limit. Independent errors
  /// add in the distance's square.
  double getDistance(const Accuracy &accuracy) const;
  double getLimit() const;
  bool isMetBy(const Accuracy &accuracy) const {
    return getDistance(accuracy) <= getLimit();
  }

  /// The figures that it judges, as `rel_err=E pcc=P`.
  std::string spell(const Accuracy &accuracy) const;
  /// Says that nothing meets it. `knobs` are those of `closest`.
  llvm::Error refuse(const Accuracy &closest, llvm::StringRef knobs) const;

  std::optional<double> maxError, minPcc;
};

} // namespace logos

#endif // LOGOS_DRIVER_BUDGET_H
