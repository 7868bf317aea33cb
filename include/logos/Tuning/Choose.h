//===- Choose.h - The search for a budget, without its saved program ------===//

#ifndef LOGOS_TUNING_CHOOSE_H
#define LOGOS_TUNING_CHOOSE_H

#include "logos/Driver/Budget.h"
#include "logos/Driver/Kernel.h"

namespace logos {

struct ChosenKnobs {
  /// Those of the search, with the knobs that it chose for each contraction.
  /// They compile the program to the bits whose error was measured.
  CompileOptions options;
  /// Its contractions with their knobs, and its modelled time.
  Description description;
  /// Against float64.
  Accuracy accuracy;
  /// Each contraction's estimated share of the squared error, or nothing.
  std::vector<double> shares;
};

/// As `searchKnobs`, which describes the arguments. A `terminal` shows a
/// progress bar.
llvm::Expected<ChosenKnobs>
chooseKnobs(const Program &program, const CompileOptions &options,
            const Budget &budget, llvm::ArrayRef<void *> inputs = {},
            uint64_t seed = 0, llvm::raw_ostream &terminal = llvm::nulls());

/// Prints a line for each contraction, a table of their shares, and a line for
/// the error and the time.
void printChoice(llvm::raw_ostream &out, const ChosenKnobs &choice,
                 const Budget &budget);

} // namespace logos

#endif // LOGOS_TUNING_CHOOSE_H
