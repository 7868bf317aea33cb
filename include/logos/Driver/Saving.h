//===- Saving.h - A program with the knobs that ran written in ------------===//

#ifndef LOGOS_DRIVER_SAVING_H
#define LOGOS_DRIVER_SAVING_H

#include "logos/Driver/Kernel.h"

namespace logos {

/// Returns the program in the logos dialect, with the stationary arguments of
/// `options`, and with the chip and the knobs that compiling it with those
/// options `resolved`. It compiles for the target alone to the same kernels.
llvm::Expected<Program> saveProgram(const Program &program,
                                    const CompileOptions &options,
                                    const Description &resolved);

} // namespace logos

#endif // LOGOS_DRIVER_SAVING_H
