//===- Outline.h - Some ops as a module of their own ----------------------===//

#ifndef LOGOS_LIB_EMBEDDING_OUTLINE_H
#define LOGOS_LIB_EMBEDDING_OUTLINE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace logos::embedding {

constexpr llvm::StringLiteral kKernelName = "kernel";

/// A copy of some ops, as the one function of a module. It takes and returns
/// tensors, even for memrefs.
struct Outline {
  /// `ops` are of one block, in order. The error says what cannot cross to a
  /// kernel. A trial is of an op as the host wrote it: its operands get the
  /// bounds that tiling would give, so the module is only for asking about.
  static llvm::Expected<Outline> of(llvm::ArrayRef<mlir::Operation *> ops,
                                    bool isTrial = false);

  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// The host's value for each argument.
  llvm::SmallVector<mlir::Value> inputs;
  /// For each result, the tensor that it replaces or the memref that it is
  /// written to.
  llvm::SmallVector<mlir::Value> outputs;
  /// The other ops that were copied, each before its users.
  llvm::SmallVector<mlir::Operation *> absorbed;
};

/// Whether a kernel that uses `op` gets a copy of it. So it knows its
/// constants, and has whole chains.
bool isAbsorbed(mlir::Operation *op);

/// Whether all that `op` takes and makes is static, and none of it a memref.
/// Only such ops share a kernel.
bool isOnStaticTensors(mlir::Operation *op);

} // namespace logos::embedding

#endif // LOGOS_LIB_EMBEDDING_OUTLINE_H
