//===- Variants.h - Lowers a library for each tier and rank ---------------===//

#ifndef LOGOS_LIB_TARGET_CPU_BACKEND_VARIANTS_H
#define LOGOS_LIB_TARGET_CPU_BACKEND_VARIANTS_H

#include "logos/Driver/Backend.h"

namespace logos {

/// Adds the static library of a job that has not been planned, and its header.
mlir::LogicalResult writeLibrary(const Job &job, Description &description,
                                 std::vector<OutputFile> &files);

} // namespace logos

#endif // LOGOS_LIB_TARGET_CPU_BACKEND_VARIANTS_H
