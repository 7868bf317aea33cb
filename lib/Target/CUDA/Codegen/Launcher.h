//===- Launcher.h - Kernels, and the host code that launches them ---------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_LAUNCHER_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_LAUNCHER_H

#include "ThreadBuilder.h"

#include "logos/Transforms/Definitions.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/SymbolTable.h"

namespace logos::cuda {

/// Builds host code, and keeps the kernels and constants that it needs.
class Launcher : public mlir::ImplicitLocOpBuilder {
public:
  explicit Launcher(mlir::ModuleOp module);

  /// The flat buffer that holds a tensor or a scalar of `type`.
  static mlir::MemRefType getBufferType(mlir::Type type);
  mlir::Value allocate(mlir::Type type);
  /// A buffer that holds `value`, which is dense or a resource.
  mlir::Value embed(mlir::ElementsAttr value);

  /// Given the kernel's own arguments for the target and the sources.
  using Body =
      llvm::function_ref<Grid(ThreadBuilder &, mlir::Value, mlir::ValueRange)>;
  /// Launches a kernel that writes `target` and reads `sources`, unless the
  /// target is empty. Equal kernels are shared.
  void launch(llvm::StringRef kind, mlir::Value target,
              mlir::ValueRange sources, Body body);
  /// The same, into a new buffer for `type`. If an equal kernel has already
  /// read `source`, returns what that one wrote instead.
  mlir::Value derive(llvm::StringRef kind, mlir::Type type, mlir::Value source,
                     Body body);

  /// Whether a kernel has been refused, with an error.
  bool hasFailed() const { return refused; }

private:
  mlir::gpu::GPUFuncOp define(llvm::StringRef kind, mlir::TypeRange buffers,
                              Body body);
  void call(mlir::gpu::GPUFuncOp kernel, mlir::ValueRange buffers);

  mlir::SymbolTable symbols;
  mlir::gpu::GPUModuleOp kernels;
  DefinitionSet defined;
  llvm::DenseMap<std::pair<mlir::Operation *, mlir::Value>, mlir::Value>
      derived;
  bool refused = false;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_LAUNCHER_H
