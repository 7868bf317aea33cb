//===- Search.h - Chooses the knobs from an error budget ------------------===//
//
// docs/error-budget.md says what is searched, and how.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DRIVER_SEARCH_H
#define LOGOS_DRIVER_SEARCH_H

#include "logos/Driver/Budget.h"
#include "logos/Driver/Kernel.h"

namespace logos {

struct Choice {
  /// The program with the chip, the stationary arguments and every knob in its
  /// IR. It compiles with the search's options, or with the target alone, to
  /// the bits whose error was measured. `Program::print` saves it.
  Program program;
  /// Its contractions with their knobs, and its modelled time.
  Description description;
  /// The relative Frobenius error of the worst result, against float64.
  double error = 0;
  /// The least correlation of a result with that in float64.
  double pcc = 1;
};

/// Finds the knobs of least modelled time that meet `budget`, for which a
/// number is the most error. Those that `options` or the IR set stay fixed. On
/// a target that trades no error for time, the one candidate is the program as
/// it is.
///
/// `inputs` is empty, or has a pointer for each argument. What is missing or
/// null is seeded. If nothing meets the budget, the error says what came
/// closest.
llvm::Expected<Choice> searchKnobs(const Program &program,
                                   const CompileOptions &options,
                                   const Budget &budget,
                                   llvm::ArrayRef<void *> inputs = {},
                                   uint64_t seed = 0);

} // namespace logos

#endif // LOGOS_DRIVER_SEARCH_H
