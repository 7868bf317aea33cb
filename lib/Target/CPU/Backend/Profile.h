//===- Profile.h - Where a program's time goes on the CPU -----------------===//

#ifndef LOGOS_LIB_TARGET_CPU_BACKEND_PROFILE_H
#define LOGOS_LIB_TARGET_CPU_BACKEND_PROFILE_H

#include "logos/Driver/Options.h"
#include "logos/Driver/Program.h"

namespace logos {

/// Compiles `program` for the CPU with a reading of the clock around each
/// kernel, and runs it for about `seconds`. Prints each kind of kernel's least
/// time in a run, the longest first.
llvm::Error profileKernels(const Program &program,
                           const CompileOptions &options,
                           llvm::ArrayRef<void *> arguments,
                           llvm::ArrayRef<void *> results, double seconds,
                           llvm::raw_ostream &out);

/// The seconds of each contraction in a run, which includes preparing its rows.
llvm::Expected<std::vector<double>>
timeContractions(const Program &program, const CompileOptions &options,
                 llvm::ArrayRef<void *> arguments);

} // namespace logos

#endif // LOGOS_LIB_TARGET_CPU_BACKEND_PROFILE_H
