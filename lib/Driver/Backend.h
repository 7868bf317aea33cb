//===- Backend.h - What the driver asks of a target -----------------------===//
//
// A back end reports trouble through MLIR's diagnostics: errors, and also the
// remarks and warnings that the user should see.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_DRIVER_BACKEND_H
#define LOGOS_LIB_DRIVER_BACKEND_H

#include "logos/Analysis/Plan.h"
#include "logos/Driver/Kernel.h"

namespace logos {

struct Job {
  /// The back end's own copy. The entry is its only public function, and the
  /// stationary arguments are marked.
  mlir::ModuleOp module;
  const Program &program;
  /// Its stationary arguments exist, ascend, and are not repeated.
  const CompileOptions &options;
};

/// A file that `logos-compile` writes.
struct Artifact {
  std::string name, contents;
};

struct Backend {
  /// Returns null after an error.
  std::unique_ptr<Runnable> (*load)(const Job &job, Description &description);
  /// Null for a target that has nothing to ship.
  mlir::LogicalResult (*emit)(const Job &job, Description &description,
                              std::vector<Artifact> &artifacts);
};

extern const Backend referenceBackend, cpuBackend;
extern const Backend cudaBackend, cudaEmulatedBackend;
extern const Backend tensixBackend;

/// Checks the options, and calls `action` with the back end and the job that
/// they ask for. Its remarks go to `description`.
llvm::Error withBackend(
    const Program &program, CompileOptions options, Description &description,
    llvm::function_ref<mlir::LogicalResult(const Backend &, const Job &)>
        action);

/// The contraction of `plan`, as `knobs` run it.
Contraction describeContraction(const Plan &plan, const Knobs &knobs);

/// Runs the passes that `build` adds, and verifies after each.
mlir::LogicalResult
runPipeline(mlir::ModuleOp module,
            llvm::function_ref<void(mlir::OpPassManager &)> build);

/// The same for the passes that generate code. Verifying after each would take
/// a third of the time, so only the result is verified.
mlir::LogicalResult
runCodegenPipeline(mlir::ModuleOp module,
                   llvm::function_ref<void(mlir::OpPassManager &)> build);

/// Loads the job's module, which is in the LLVM dialect and has the host's C
/// interface. Returns null after an error.
std::unique_ptr<Runnable> loadHostCode(const Job &job);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_BACKEND_H
