//===- Emitter.h - Kernels and a launcher for TT-Metalium -----------------===//
//
// A data-movement kernel's compile-time arguments describe the program's
// tensors. Its common arguments are their addresses, then the NoC's x for each
// column of the grid, and its y for each row. Every kernel's own arguments are
// its core's column and row.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_EMITTER_H
#define LOGOS_TARGET_TENSIX_EMITTER_H

#include "logos/Dialect/Tensix/IR/TensixOps.h"
#include "logos/Target/Tensix/HostProgram.h"

#include <map>

namespace logos::tensix {

/// The C++ of one kernel, by way of EmitC.
mlir::FailureOr<std::string> emitKernel(KernelOp kernel);

/// What the launcher says of a run, and how it judges one.
struct LauncherCheck {
  /// Follows LOGOS_MM_PASS on its line.
  std::string configuration;
  /// The relative error of a product against exact arithmetic.
  double tolerance = 0;
};

/// The files that run `function` through ttnn, by name: three kernels for each
/// program, a launcher, and the constants. The function's name must be an
/// identifier.
mlir::FailureOr<std::map<std::string, std::string>>
emitFiles(mlir::func::FuncOp function, const LauncherCheck &check);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_EMITTER_H
