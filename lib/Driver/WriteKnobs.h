//===- WriteKnobs.h - Puts a choice of knobs into a program ---------------===//

#ifndef LOGOS_LIB_DRIVER_WRITEKNOBS_H
#define LOGOS_LIB_DRIVER_WRITEKNOBS_H

#include "logos/Driver/Kernel.h"

namespace logos {

/// Returns the program in the logos dialect, with the chip, the stationary
/// arguments and the target's knobs in its IR. A contraction's entry in
/// `contractions`, unless that is empty, beats `options`, which beat the IR,
/// which beats `fallback`.
llvm::Expected<Program> writeKnobs(const Program &program,
                                   const CompileOptions &options,
                                   llvm::ArrayRef<Knobs> contractions = {},
                                   const Knobs &fallback = {});

/// The same, with the chip and the knobs that a compilation resolved.
llvm::Expected<Program> writeKnobs(const Program &program,
                                   CompileOptions options,
                                   const Description &resolved);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_WRITEKNOBS_H
