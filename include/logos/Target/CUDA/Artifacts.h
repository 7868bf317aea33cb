//===- Artifacts.h - What the CUDA pipeline's IR is translated to ---------===//

#ifndef LOGOS_TARGET_CUDA_ARTIFACTS_H
#define LOGOS_TARGET_CUDA_ARTIFACTS_H

#include "logos/Runtime/CUDA/LaunchPlan.h"
#include "logos/Support/Array.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace logos::cuda {

/// Reads a function that only allocates buffers and launches kernels on them,
/// with the phases and places that `buildCudaLaunchPipeline` has marked. A
/// kernel is taken to write every argument that is not `llvm.readonly`.
mlir::FailureOr<LaunchPlan> readLaunchPlan(mlir::func::FuncOp function);

/// The PTX or the bitcode of a lowered module; "" if it has no kernels.
llvm::StringRef getKernelCode(mlir::ModuleOp module);

/// What the text of a launcher is made from.
struct LauncherSource {
  /// Must be a C identifier.
  llvm::StringRef entry;
  const LaunchPlan &plan;
  /// For each argument and result, its type and its name, which may be any
  /// text.
  llvm::ArrayRef<ArrayType> types;
  llvm::ArrayRef<llvm::StringRef> names;
  llvm::StringRef ptx;

  /// `ENTRY.h`, and `ENTRY.c`, which needs only CUDA's driver API.
  std::string printHeader() const;
  std::string printSource() const;
};

} // namespace logos::cuda

#endif // LOGOS_TARGET_CUDA_ARTIFACTS_H
