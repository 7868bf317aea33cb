//===- Choose.h - The search of --max-error, without its saved program ----===//

#ifndef LOGOS_TUNING_CHOOSE_H
#define LOGOS_TUNING_CHOOSE_H

#include "logos/Driver/Kernel.h"

namespace logos {

struct ChosenKnobs {
  /// Those of the search, with the knobs that it chose for each contraction.
  /// They compile the program to the bits whose error was measured.
  CompileOptions options;
  /// Its contractions with their knobs, and its modelled time.
  Description description;
  /// The relative Frobenius error of the worst result, against float64.
  double error = 0;
};

/// As `searchKnobs`, which describes the arguments.
llvm::Expected<ChosenKnobs> chooseKnobs(const Program &program,
                                        const CompileOptions &options,
                                        double maxError,
                                        llvm::ArrayRef<void *> inputs = {},
                                        uint64_t seed = 0);

/// Prints a line for each contraction, and one for the error and the time.
void printChoice(llvm::raw_ostream &out, const ChosenKnobs &choice,
                 double maxError);

} // namespace logos

#endif // LOGOS_TUNING_CHOOSE_H
