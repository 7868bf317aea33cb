//===- Launcher.h - Kernels, and the host code that launches them ---------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_LAUNCHER_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_LAUNCHER_H

#include "ThreadBuilder.h"

#include "logos/Transforms/Definitions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

#include <map>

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

  using Body = llvm::function_ref<Grid(ThreadBuilder &)>;
  /// Launches a kernel on the buffers that `body` takes, unless it has no
  /// workgroups. Equal kernels are shared.
  mlir::gpu::LaunchFuncOp launch(llvm::StringRef kind, Body body);
  /// The same for one that fills a new buffer for `type`, which `body` is
  /// given. If an equal kernel has read the same data, returns what that wrote
  /// instead.
  mlir::Value
  derive(llvm::StringRef kind, mlir::Type type,
         llvm::function_ref<Grid(ThreadBuilder &, mlir::Value)> body);

  /// Those of a function that was generated, and otherwise none.
  llvm::SmallVector<mlir::gpu::LaunchFuncOp>
  listLaunches(mlir::func::FuncOp function);
  /// The kernel of `launch`, and whether it may write its buffer `number`.
  mlir::gpu::GPUFuncOp getKernel(mlir::gpu::LaunchFuncOp launch);
  bool writes(mlir::gpu::LaunchFuncOp launch, unsigned number);
  /// Whether it has an assertion, or a division that needs one.
  bool canFail(mlir::gpu::LaunchFuncOp launch);
  /// Repeats that kernel's body in `b`'s, on the same buffers of the host. Its
  /// workgroups count from `first`.
  void inlineKernel(ThreadBuilder &b, mlir::gpu::LaunchFuncOp launch,
                    int64_t first = 0);
  Grid getGrid(mlir::gpu::LaunchFuncOp launch);
  /// What it was launched as.
  llvm::StringRef getKind(mlir::gpu::LaunchFuncOp launch);
  /// Last of all: erases the kernels that nothing launches, and numbers the
  /// rest in their order.
  void tidyKernels();

  /// Whether a kernel has been refused, with an error.
  bool hasFailed() const { return refused; }

private:
  mlir::SymbolTable symbols;
  mlir::gpu::GPUModuleOp kernels;
  llvm::DenseMap<mlir::StringAttr, mlir::gpu::GPUFuncOp> kernelsByName;
  DefinitionSet defined;
  /// How often each buffer has been written.
  llvm::DenseMap<mlir::Value, unsigned> versions;
  /// By the kernel, and then each buffer that it read with its version.
  std::map<std::vector<std::pair<const void *, unsigned>>, mlir::Value> derived;
  bool refused = false;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_LAUNCHER_H
