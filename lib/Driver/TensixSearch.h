//===- TensixSearch.h - The fastest Tensix knobs within a budget ----------===//

#ifndef LOGOS_LIB_DRIVER_TENSIXSEARCH_H
#define LOGOS_LIB_DRIVER_TENSIXSEARCH_H

#include "logos/Driver/Options.h"
#include "logos/Driver/Program.h"
#include "logos/Target/Tensix/Settings.h"

namespace logos {

/// A program's Plans, and every way to set the knobs that are still open.
struct TensixSpace {
  /// It must not outlive `program`.
  static llvm::Expected<TensixSpace> get(const Program &program,
                                         const CompileOptions &options);

  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::vector<Plan> plans;
  tensix::BlockingCache blockings;
  tensix::Settings settings;
};

/// Runs the whole program with knobs for each contraction, and returns its
/// error.
using Confirmation =
    llvm::function_ref<llvm::Expected<double>(llvm::ArrayRef<Knobs>)>;

/// Calls `confirm` on what its screen lets through. The last knobs to meet the
/// budget are the fastest. If none do, the least error is among those
/// confirmed.
llvm::Error searchTensix(const Program &program, const CompileOptions &options,
                         llvm::ArrayRef<void *> arguments,
                         llvm::ArrayRef<Array> exact, double budget,
                         Confirmation confirm);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_TENSIXSEARCH_H
