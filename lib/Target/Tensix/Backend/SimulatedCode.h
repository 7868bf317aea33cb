//===- SimulatedCode.h - Runs a Tensix host program on the simulator ------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_BACKEND_SIMULATEDCODE_H
#define LOGOS_LIB_TARGET_TENSIX_BACKEND_SIMULATEDCODE_H

#include "logos/Driver/Kernel.h"
#include "logos/Target/Tensix/HostProgram.h"

namespace logos {

/// A host program, with what its steps run.
struct Simulation {
  tensix::HostProgram host;
  std::vector<tensix::sim::Program> programs;
  /// One for each op of `listHostWork`.
  std::vector<std::shared_ptr<const Kernel>> work;
  int64_t threads = 1;
};

/// Compiles one of those ops of a job on `program`, as plain loops.
llvm::Expected<Kernel> compileHostWork(const Program &program,
                                       mlir::Operation *op);

/// Runs the load phase.
llvm::Expected<std::unique_ptr<Runnable>>
loadSimulatedCode(Simulation simulation);

} // namespace logos

#endif // LOGOS_LIB_TARGET_TENSIX_BACKEND_SIMULATEDCODE_H
