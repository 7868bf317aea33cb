//===- SimulatedCode.h - Runs a Tensix host program on the simulator ------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_BACKEND_SIMULATEDCODE_H
#define LOGOS_LIB_TARGET_TENSIX_BACKEND_SIMULATEDCODE_H

#include "logos/Driver/Kernel.h"
#include "logos/Target/Tensix/HostProgram.h"

namespace logos {

/// Runs the load phase of `host`, which launches `programs`.
llvm::Expected<std::unique_ptr<Runnable>>
loadSimulatedCode(tensix::HostProgram host,
                  std::vector<tensix::sim::Program> programs, int64_t threads);

} // namespace logos

#endif // LOGOS_LIB_TARGET_TENSIX_BACKEND_SIMULATEDCODE_H
