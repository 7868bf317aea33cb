//===- Backend.h - The CPU, for the driver --------------------------------===//

#ifndef LOGOS_TARGET_CPU_BACKEND_BACKEND_H
#define LOGOS_TARGET_CPU_BACKEND_BACKEND_H

#include "logos/Driver/Backend.h"

namespace logos {

std::unique_ptr<Backend> createCpuBackend();

/// Lowers a planned module to the LLVM dialect, if this machine can run it.
mlir::LogicalResult lowerForHost(const Job &job, llvm::ArrayRef<Plan> plans);

} // namespace logos

#endif // LOGOS_TARGET_CPU_BACKEND_BACKEND_H
