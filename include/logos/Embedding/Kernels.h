//===- Kernels.h - Kernels inside another compiler's module ---------------===//
//
// Some ops of the host's are copied into a module of their own, which Logos
// compiles as it does any program. The LLVM functions that result are added to
// the host's module, where upstream's passes leave them alone:
//
//   host function --call--> private func.func     takes the host's buffers
//                 --call--> adapter, in LLVM      makes strided arrays dense
//                 --call--> the entry point       as in Transforms/ABI.h
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_EMBEDDING_KERNELS_H
#define LOGOS_EMBEDDING_KERNELS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/PassManager.h"

namespace logos {

/// A target that runs in the host's own process.
struct KernelCompiler {
  /// Adds the passes that leave linalg only where the target has no kernel.
  std::function<void(mlir::OpPassManager &)> buildFront;
  /// Adds those that lower a whole module to the LLVM dialect.
  std::function<void(mlir::OpPassManager &)> buildLowering;

  /// All that `callKernels` may load.
  void getDependentDialects(mlir::DialectRegistry &registry) const;
};

/// Replaces `ops` by calls, which it returns. An op that only holds others,
/// such as a function or a loop, stands for those within it that have a kernel.
/// It is an error if any other cannot be compiled.
mlir::FailureOr<llvm::SmallVector<mlir::func::CallOp>>
callKernels(mlir::RewriterBase &rewriter, llvm::ArrayRef<mlir::Operation *> ops,
            const KernelCompiler &compiler);

} // namespace logos

#endif // LOGOS_EMBEDDING_KERNELS_H
