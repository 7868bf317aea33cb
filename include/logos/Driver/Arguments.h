//===- Arguments.h - The arrays that a program is run on ------------------===//

#ifndef LOGOS_DRIVER_ARGUMENTS_H
#define LOGOS_DRIVER_ARGUMENTS_H

#include "logos/Driver/Options.h"
#include "logos/Driver/Program.h"

namespace logos {

/// `makeRandomArrays`, without the values that the target lacks.
llvm::Expected<std::vector<Array>> seedArguments(const Program &program,
                                                 Target target, uint64_t seed);

/// Fails unless there is a file for each argument, or none at all.
llvm::Error checkInputCount(const Program &program,
                            llvm::ArrayRef<std::string> files);

/// Returns the static program for `extents`, or without them for the shapes of
/// the .npy files. A program that has no `?` takes no extents, and is copied.
llvm::Expected<Program> specializeToRequest(const Program &program,
                                            llvm::ArrayRef<int64_t> extents,
                                            llvm::ArrayRef<std::string> files);

/// Fails if the arguments and results of a static program cannot fit in memory.
/// The system would grant them, and kill the process as it filled them.
llvm::Error checkMemory(const Program &program, bool withReference = false);

/// Reads the .npy files, or seeds the arguments if there are none.
llvm::Expected<std::vector<Array>>
loadArguments(const Program &program, Target target,
              llvm::ArrayRef<std::string> files, uint64_t seed,
              llvm::raw_ostream &notes);

} // namespace logos

#endif // LOGOS_DRIVER_ARGUMENTS_H
