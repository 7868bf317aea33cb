//===- Nibbles.h - Arguments of i4 that kernels read as bytes -------------===//

#ifndef LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_NIBBLES_H
#define LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_NIBBLES_H

#include "logos/Analysis/Plan.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"

namespace logos::cpu {

/// C passes an i4 tensor as pairs in bytes. If its rows have no padding, and
/// only C calls the function, kernels can read those bytes where they are.
class NibbleArguments {
public:
  using Lower = llvm::function_ref<mlir::LogicalResult(const Plan &)>;

  explicit NibbleArguments(mlir::ModuleOp module) : module(module) {}

  /// What stands for the bytes of `tensor`, or null if it is no such argument.
  mlir::Value findBytesOf(mlir::Value tensor);

  /// Gives each of those arguments the type of its bytes, once no Plan refers
  /// to it. Whatever else reads it gets a copy with the old type, by `lower`.
  mlir::LogicalResult retype(Lower lower);

private:
  bool isCalledOnlyByC(mlir::func::FuncOp function);

  mlir::ModuleOp module;
  llvm::MapVector<mlir::BlockArgument, mlir::Value> placeholders;
  /// Each answer takes a walk over the module.
  llvm::DenseMap<mlir::func::FuncOp, bool> calledOnlyByC;
};

} // namespace logos::cpu

#endif // LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_NIBBLES_H
